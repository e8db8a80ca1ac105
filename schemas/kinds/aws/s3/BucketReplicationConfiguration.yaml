kind: BucketReplicationConfiguration
group: s3.aws.upbound.io
plural: bucketreplicationconfigurations
versions: [v1beta1, v1beta2]
about: The rules by which a bucket's new objects are copied to other buckets.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {guards: the bucket's replication, partOf: bucket}
checks: # S3 takes one condition, and dropping the others would copy more objects than was meant
  - in: rule
    atMostOne: [filter.prefix, filter.tag, filter.and]
    message: "has several conditions in its filter: put them all under filter.and"
  - {in: rule, atMostOne: [prefix, filter], message: "has both prefix and filter: move the prefix into the filter"}
  - in: rule
    when: {priority: "*"}
    require: [filter]
    message: "has a priority, which needs a filter: add `filter: {}` to copy every object"
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  role:
    required: true
    update: replication
    ref: {to: iam.Role, path: arn}
    aws: ReplicationConfiguration.Role
  rule:
    type: list
    required: true
    unordered: true
    whole: true
    update: replication
    of:
      type: object
      fields:
        id: {}
        status: &status {required: true, choices: [Enabled, Disabled]}
        priority: {type: integer}
        prefix: {}
        filter:
          type: object
          byPresence: true
          fields:
            prefix: {}
            tag: {type: object, fields: {key: {required: true}, value: {required: true}}}
            and: {type: object, fields: {prefix: {}, tags: {type: map, of: string}}}
        deleteMarkerReplication: &switch {type: object, fields: {status: *status}}
        existingObjectReplication: *switch
        sourceSelectionCriteria: {type: object, fields: {replicaModifications: *switch, sseKmsEncryptedObjects: *switch}}
        destination:
          type: object
          required: true
          fields:
            bucket: {required: true, ref: {to: s3.Bucket, path: arn}}
            account: {}
            storageClass: {}
            accessControlTranslation: {type: object, fields: {owner: {required: true, choices: [Destination]}}}
            # S3 takes only a key's ARN here.
            encryptionConfiguration: {type: object, fields: {replicaKmsKeyId: {required: true, ref: {to: kms.Key, path: arn}}}}
            metrics:
              type: object
              fields: {status: *status, eventThreshold: &minutes {type: object, fields: {minutes: {type: integer, required: true}}}}
            replicationTime: {type: object, fields: {status: *status, time: *minutes}}
    aws:
      member: ReplicationConfiguration.Rules
      omitZero: true
      names: {id: ID, replicaKmsKeyId: ReplicaKmsKeyID, tags: {pairs: true}}
  tokenSecretRef: {secretRef: true, writeOnly: true, update: replication, aws: Token}
discover:
  terraform: aws_s3_bucket_replication_configuration
  in: bucket
  inline: true
  keep: [rule.priority]
calls:
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  create: # S3 has two forms of rule: the first has a prefix, and the second a filter and a priority
    call: PutBucketReplication
    overwrites: true
    inEach: ReplicationConfiguration.Rules
    alongWith: &needed {Status: {Prefix: ""}, Filter: {Priority: 0}, Filter.Tag: {Filter.Tag.Value: ""}}
    onlyIf: &first {Prefix: {parameter: Filter, is: [null]}}
    instead: &everything {Filter: {is: {}, send: {Filter.Prefix: ""}}}
  read: {call: GetBucketReplication}
  updates:
    replication:
      call: PutBucketReplication
      keepFields: true
      inEach: ReplicationConfiguration.Rules
      alongWith: *needed
      onlyIf: *first
      instead: *everything
  delete: {call: DeleteBucketReplication}
