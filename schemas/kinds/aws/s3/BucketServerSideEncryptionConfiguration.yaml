kind: BucketServerSideEncryptionConfiguration
group: s3.aws.upbound.io
plural: bucketserversideencryptionconfigurations
versions: [v1beta1, v1beta2]
about: How a bucket encrypts new objects.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
rules: s3.BucketServerSideEncryptionConfiguration
stakes: {guards: the bucket's encryption, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  expectedBucketOwner: {local: true}
  rule:
    guards: its encryption
    weak: [AES256]
    shared: true
    type: list
    required: true
    update: rule
    of:
      type: object
      fields:
        applyServerSideEncryptionByDefault:
          type: object
          fields: {sseAlgorithm: {reset: AES256}, kmsMasterKeyId: {ref: {to: kms.Key, path: arn}}}
        bucketKeyEnabled: {type: boolean}
        blockedEncryptionTypes: {type: list, reset: [SSE-C], of: string, unordered: true}
    aws:
      member: ServerSideEncryptionConfiguration.Rules
      names:
        sseAlgorithm: SSEAlgorithm
        kmsMasterKeyId: KMSMasterKeyID
        blockedEncryptionTypes: BlockedEncryptionTypes.EncryptionType
discover:
  terraform: aws_s3_bucket_server_side_encryption_configuration
  in: bucket
  inline: true
calls:
  hooks: s3.BucketServerSideEncryptionConfiguration
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  setting:
    stock: {"ServerSideEncryptionConfiguration.Rules[0].ApplyServerSideEncryptionByDefault.SSEAlgorithm": [AES256, null]}
    keep: ["ServerSideEncryptionConfiguration.Rules[0].BlockedEncryptionTypes"]
  create: {call: PutBucketEncryption, overwrites: true}
  read: {call: GetBucketEncryption}
  updates:
    rule: {call: PutBucketEncryption}
  # A delete goes back to keys that S3 manages, as in a new bucket.
  delete:
    call: PutBucketEncryption
    with:
      Bucket: $bucket
      ExpectedBucketOwner: $owner
      ServerSideEncryptionConfiguration: {Rules: [{ApplyServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]}
    optional: {"ServerSideEncryptionConfiguration.Rules[0].BlockedEncryptionTypes": $blockedTypes}
