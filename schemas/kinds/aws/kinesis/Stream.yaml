kind: Stream
group: kinesis.aws.upbound.io
plural: streams
versions: [v1beta1, v1beta2]
about: An ordered, sharded stream of records.
naming: user
repeat: key
key: [_name]
tagging: always
stakes: {holds: its records, forcedBy: enforceConsumerDeletion}
normalize:
  shardCount: {omitIfZero: true}
checks:
  - when: {encryptionType: KMS}
    require: [kmsKeyId]
  - unless: {encryptionType: KMS}
    forbid: [kmsKeyId]
    message: "has no effect without encryptionType: KMS"
fields:
  encryptionType: {guards: its encryption, weak: [NONE], choices: [NONE, KMS], update: encryption, afterCreate: true, reset: NONE, aws: {otherwise: NONE}}
  kmsKeyId: {update: encryption, afterCreate: true, reset: "", ref: {to: kms.Key}, aws: KeyId}
  retentionPeriod: {retains: its older records, type: integer, update: retention, afterCreate: true, reset: 24, aws: RetentionPeriodHours}
  streamModeDetails:
    type: object
    update: mode
    reset: {streamMode: PROVISIONED}
    fields: {streamMode: {required: true, choices: [PROVISIONED, ON_DEMAND]}}
  shardCount: {type: integer, update: shards, givesWayTo: [streamModeDetails], aws: {read: OpenShardCount, update: TargetShardCount}}
  shardLevelMetrics:
    type: list
    unordered: true
    update: metrics
    afterCreate: true
    reset: []
    aws: {read: "EnhancedMonitoring[*].ShardLevelMetrics"}
    of:
      choices:
        [IncomingBytes, IncomingRecords, OutgoingBytes, OutgoingRecords, IteratorAgeMilliseconds,
         ReadProvisionedThroughputExceeded, WriteProvisionedThroughputExceeded]
  maxRecordSizeInKib: {type: integer, update: recordSize, reset: 1024, aws: {member: MaxRecordSizeInKiB, otherwise: 1024}}
  warmThroughputMibPs: {type: integer, update: warmth, aws: {member: WarmThroughputMiBps, read: WarmThroughput.TargetMiBps}}
  enforceConsumerDeletion: {type: boolean, local: true, aws: {delete: EnforceConsumerDeletion}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_kinesis_stream
  list: {call: ListStreams, items: StreamNames, as: {_name: .}}
calls:
  variables: {arn: "arn:${partition}:kinesis:${region}:${account}:stream/${_name}"}
  target: {StreamName: $_name}
  birth: StreamCreationTimestamp
  tags: {listed: true, map: true, keys: TagKeys, set: AddTagsToStream, remove: RemoveTagsFromStream}
  create: {call: CreateStream, omitZero: [WarmThroughputMiBps]}
  read: {call: DescribeStreamSummary, items: StreamDescriptionSummary}
  also:
    - {call: ListTagsForStream, justTags: true, with: {StreamName: $_name, Limit: 50}}
  ready: {StreamStatus: [ACTIVE]}
  pending: {StreamStatus: [CREATING, UPDATING, DELETING]}
  status: {id: StreamARN, arn: StreamARN}
  updates:
    encryption:
      call: StartStreamEncryption
      alternative:
        ifGiven: {encryptionType: NONE}
        call: StopStreamEncryption
        with: {StreamName: $_name, EncryptionType: KMS, KeyId: $item.KeyId}
    retention:
      call: IncreaseStreamRetentionPeriod
      alternative: {ifLower: retentionPeriod, call: DecreaseStreamRetentionPeriod}
    mode: {call: UpdateStreamMode, with: {StreamARN: $arn}}
    shards: {call: UpdateShardCount, with: {StreamName: $_name, ScalingType: UNIFORM_SCALING}}
    metrics:
      attach: {call: EnableEnhancedMonitoring, each: {ShardLevelMetrics: .}}
      detach: {call: DisableEnhancedMonitoring, each: {ShardLevelMetrics: .}}
      atOnce: true
    recordSize: {call: UpdateMaxRecordSize, with: {StreamARN: $arn}}
    warmth: {call: UpdateStreamWarmThroughput}
  delete:
    call: DeleteStream
    underWay: {StreamStatus: [DELETING]}
    users:
      - {list: ListStreamConsumers, with: {StreamARN: $arn}, items: Consumers, unless: [enforceConsumerDeletion], name: ConsumerName, what: the consumer}
