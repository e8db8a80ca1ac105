kind: BucketPublicAccessBlock
group: s3.aws.upbound.io
plural: bucketpublicaccessblocks
versions: [v1beta1]
about: Keeps ACLs and policies from making a bucket public.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's public access block, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  blockPublicAcls:
    {guards: its block on public access, type: boolean, default: true, reset: true, update: block, aws: PublicAccessBlockConfiguration.BlockPublicAcls}
  blockPublicPolicy:
    {guards: its block on public access, type: boolean, default: true, reset: true, update: block, aws: PublicAccessBlockConfiguration.BlockPublicPolicy}
  ignorePublicAcls:
    {guards: its block on public access, type: boolean, default: true, reset: true, update: block, aws: PublicAccessBlockConfiguration.IgnorePublicAcls}
  restrictPublicBuckets:
    {guards: its block on public access, type: boolean, default: true, reset: true, update: block, aws: PublicAccessBlockConfiguration.RestrictPublicBuckets}
  skipDestroy: {type: boolean, local: true}
discover:
  terraform: aws_s3_bucket_public_access_block
  in: bucket
  keep: [blockPublicAcls, blockPublicPolicy, ignorePublicAcls, restrictPublicBuckets]
calls:
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  setting:
    stock:
      PublicAccessBlockConfiguration.BlockPublicAcls: true
      PublicAccessBlockConfiguration.BlockPublicPolicy: true
      PublicAccessBlockConfiguration.IgnorePublicAcls: true
      PublicAccessBlockConfiguration.RestrictPublicBuckets: true
    keep: # S3 turns off whatever it isn't given
      - PublicAccessBlockConfiguration.BlockPublicAcls
      - PublicAccessBlockConfiguration.BlockPublicPolicy
      - PublicAccessBlockConfiguration.IgnorePublicAcls
      - PublicAccessBlockConfiguration.RestrictPublicBuckets
  create: {call: PutPublicAccessBlock, overwrites: true}
  read: {call: GetPublicAccessBlock}
  updates:
    block: {call: PutPublicAccessBlock}
  # A delete turns all four blocks on, as in a new bucket.
  delete:
    keptBy: [skipDestroy]
    call: PutPublicAccessBlock
    with:
      Bucket: $bucket
      ExpectedBucketOwner: $account
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
