kind: BucketCorsConfiguration
group: s3.aws.upbound.io
plural: bucketcorsconfigurations
versions: [v1beta1]
about: Which other sites' pages may call a bucket from a browser.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  expectedBucketOwner: {local: true}
  corsRule: # S3 takes the first rule that matches, so the order counts
    type: list
    required: true
    whole: true
    update: rules
    of:
      type: object
      fields:
        id: {}
        allowedMethods: {type: list, required: true, unordered: true, of: {choices: [DELETE, GET, HEAD, POST, PUT]}}
        allowedOrigins: {type: list, required: true, unordered: true, of: string}
        allowedHeaders: {type: list, unordered: true, of: string}
        exposeHeaders: {type: list, unordered: true, of: string}
        maxAgeSeconds: {type: integer}
    aws: {member: CORSConfiguration.CORSRules, read: CORSRules, names: {id: ID}}
discover:
  terraform: aws_s3_bucket_cors_configuration
  in: bucket
  inline: true
calls:
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  create: {call: PutBucketCors, overwrites: true}
  read: {call: GetBucketCors}
  updates:
    rules: {call: PutBucketCors}
  delete: {call: DeleteBucketCors}
