kind: BucketVersioning
group: s3.aws.upbound.io
plural: bucketversionings
versions: [v1beta1, v1beta2]
about: Whether a bucket keeps the old versions of its objects.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's versioning, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  expectedBucketOwner: {local: true}
  versioningConfiguration:
    guards: its versioning
    weak: [Suspended, Disabled]
    type: object
    required: true
    update: versioning
    fields:
      status: {choices: [Enabled, Suspended, Disabled]}
      mfaDelete: {choices: [Enabled, Disabled]}
    aws: {read: ., names: {status: {otherwise: Disabled}, mfaDelete: {member: MFADelete, otherwise: Disabled}}}
unsupported: [mfa]
discover:
  terraform: aws_s3_bucket_versioning
  in: bucket
  inline: true
calls:
  hooks: s3.BucketVersioning
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  setting: {} # the `fetch` hook decides whether versioning is still as in a new bucket
  read: {call: GetBucketVersioning}
