kind: BucketPolicy
group: s3.aws.upbound.io
plural: bucketpolicies
versions: [v1beta1]
about: Who may do what with a bucket and its objects.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's policy, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  policy: {guards: its Deny statements, required: true, means: policy, update: policy}
discover:
  terraform: aws_s3_bucket_policy
  in: bucket
  inline: true
calls:
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  create: {call: PutBucketPolicy, overwrites: true}
  read: {call: GetBucketPolicy}
  updates:
    policy: {call: PutBucketPolicy}
  delete: {call: DeleteBucketPolicy}
