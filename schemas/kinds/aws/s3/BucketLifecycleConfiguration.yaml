kind: BucketLifecycleConfiguration
group: s3.aws.upbound.io
plural: bucketlifecycleconfigurations
versions: [v1beta1, v1beta2]
about: The rules by which a bucket's objects expire or move to other storage.
naming: key
repeat: key
key: [bucket]
visibility: 2m
showsWithin: 3m
disposable: true
rules: s3.BucketLifecycleConfiguration
stakes: {partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  expectedBucketOwner: {local: true}
  transitionDefaultMinimumObjectSize: {update: rules, reset: all_storage_classes_128K, aws: {otherwise: all_storage_classes_128K}}
  # Some counts have the type string here, because upstream's older CRDs make them strings. Newer ones use numbers.
  rule:
    type: list
    required: true
    unordered: true
    update: rules
    retains: objects that it now keeps
    weak: [expiration, noncurrentVersionExpiration]
    of:
      type: object
      fields:
        id: {}
        status: {required: true, choices: [Enabled, Disabled]}
        prefix: {}
        filter:
          type: object
          fields:
            prefix: {}
            tag: {type: object, fields: {key: {}, value: {}}}
            objectSizeGreaterThan: {}
            objectSizeLessThan: {}
            and:
              type: object
              fields:
                prefix: {}
                tags: {type: map, of: string}
                objectSizeGreaterThan: {}
                objectSizeLessThan: {type: integer}
        expiration:
          type: object
          fields: {date: {}, days: {type: integer}, expiredObjectDeleteMarker: {type: boolean}}
        transition:
          type: list
          unordered: true
          of: {type: object, fields: {date: {}, days: {type: integer}, storageClass: {}}}
        noncurrentVersionExpiration:
          type: object
          fields: {noncurrentDays: {type: integer}, newerNoncurrentVersions: {}}
        noncurrentVersionTransition:
          type: list
          unordered: true
          of:
            type: object
            fields: {noncurrentDays: {type: integer}, newerNoncurrentVersions: {}, storageClass: {}}
        abortIncompleteMultipartUpload: {type: object, fields: {daysAfterInitiation: {type: integer}}}
    aws:
      member: LifecycleConfiguration.Rules
      read: Rules
      names: {id: ID, transition: Transitions, noncurrentVersionTransition: NoncurrentVersionTransitions}
discover:
  terraform: aws_s3_bucket_lifecycle_configuration
  in: bucket
  inline: true
  keep: [rule.transition.days, rule.noncurrentVersionTransition.noncurrentDays]
calls:
  hooks: s3.BucketLifecycleConfiguration
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  create: {call: PutBucketLifecycleConfiguration, overwrites: true}
  read: {call: GetBucketLifecycleConfiguration}
  updates:
    rules: {call: PutBucketLifecycleConfiguration, keep: [TransitionDefaultMinimumObjectSize]}
  delete: {call: DeleteBucketLifecycle}
