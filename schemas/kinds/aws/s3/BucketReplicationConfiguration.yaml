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
rules: s3.BucketReplicationConfiguration
stakes: {guards: the bucket's replication, partOf: bucket}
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
    aws: {member: ReplicationConfiguration.Rules, names: {id: ID, replicaKmsKeyId: ReplicaKmsKeyID, tags: {pairs: true}}}
  tokenSecretRef: {secretRef: true, writeOnly: true, update: replication, aws: Token}
calls:
  hooks: s3.BucketReplicationConfiguration
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  create: {call: PutBucketReplication, overwrites: true}
  read: {call: GetBucketReplication}
  updates:
    replication: {call: PutBucketReplication, keepFields: true}
  delete: {call: DeleteBucketReplication}
