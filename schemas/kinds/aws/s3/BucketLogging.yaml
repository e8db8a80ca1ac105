kind: BucketLogging
group: s3.aws.upbound.io
plural: bucketloggings
versions: [v1beta1, v1beta2]
about: Where S3 writes the log of a bucket's requests.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's access log, partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {member: false, read: $bucket}}
  expectedBucketOwner: {local: true}
  targetBucket: {required: true, update: logging, ref: {to: s3.Bucket}}
  targetPrefix: {update: logging, reset: ""}
  targetGrant:
    type: list
    unordered: true
    whole: true
    update: logging
    reset: []
    of:
      type: object
      fields:
        grantee:
          type: object
          required: true
          fields: {type: {required: true, choices: [CanonicalUser, Group]}, id: {}, uri: {}, emailAddress: {unsupported: true}}
        permission: {required: true, choices: [FULL_CONTROL, READ, WRITE]}
    aws: {member: TargetGrants, names: {id: ID, uri: URI}}
  targetObjectKeyFormat:
    type: object
    whole: true
    update: logging
    reset: {}
    fields:
      partitionedPrefix: {type: object, byPresence: true, fields: {partitionDateSource: {choices: [DeliveryTime, EventTime]}}}
      simplePrefix: {type: object, byPresence: true, fields: {}}
discover:
  terraform: aws_s3_bucket_logging
  in: bucket
  inline: true
calls:
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  setting:
    stock: {LoggingEnabled: null}
  create:
    call: PutBucketLogging
    into: BucketLoggingStatus.LoggingEnabled
    overwrites: true
    # S3 wants a prefix, even an empty one.
    alongWith: &prefix {Bucket: {BucketLoggingStatus.LoggingEnabled.TargetPrefix: ""}}
  read: {call: GetBucketLogging, lift: LoggingEnabled}
  updates:
    logging:
      call: PutBucketLogging
      into: BucketLoggingStatus.LoggingEnabled
      keepFields: true
      alongWith: *prefix
  delete: {call: PutBucketLogging, with: {Bucket: $bucket, ExpectedBucketOwner: $owner, BucketLoggingStatus: {}}}
