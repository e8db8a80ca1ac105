kind: BucketOwnershipControls
group: s3.aws.upbound.io
plural: bucketownershipcontrols
versions: [v1beta1, v1beta2]
about: Who owns a bucket's new objects, and whether ACLs count.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's ownership controls, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  rule:
    guards: its ban on ACLs
    weak: [ObjectWriter, BucketOwnerPreferred]
    type: object
    required: true
    update: rule
    fields:
      objectOwnership: {required: true, choices: [BucketOwnerEnforced, BucketOwnerPreferred, ObjectWriter]}
    aws: "OwnershipControls.Rules[0]"
discover:
  terraform: aws_s3_bucket_ownership_controls
  in: bucket
calls:
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  setting:
    stock: {"OwnershipControls.Rules[0].ObjectOwnership": BucketOwnerEnforced}
  create: {call: PutBucketOwnershipControls, overwrites: true}
  read: {call: GetBucketOwnershipControls}
  updates:
    rule: {call: PutBucketOwnershipControls}
  # A delete turns ACLs off, as in a new bucket.
  delete:
    call: PutBucketOwnershipControls
    with:
      {Bucket: $bucket, ExpectedBucketOwner: $account, OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerEnforced}]}}
    blocked:
      code: InvalidBucketAclWithObjectOwnership
      passes: true # a BucketACL may be going too
      advice: "the bucket's ACL gives others access: if this lasts, make it private, or use deletionPolicy: Orphan"
