kind: Table
group: dynamodb.aws.upbound.io
plural: tables
versions: [v1beta1, v1beta2]
about: A key-value table in one region.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
rules: dynamodb.Table
stakes: {holds: its items}
normalize:
  streamViewType: {onlyWith: {streamEnabled: true}}
fields:
  hashKey: {immutable: true, aws: "KeySchema[0].AttributeName"}
  rangeKey: {immutable: true, aws: "KeySchema[1].AttributeName"}
  localSecondaryIndex:
    type: list
    unordered: true
    immutable: true
    of:
      type: object
      fields:
        name: {required: true}
        rangeKey: {required: true}
        projectionType: {required: true, choices: [ALL, KEYS_ONLY, INCLUDE]}
        nonKeyAttributes: {type: list, of: string, unordered: true}
    aws:
      member: LocalSecondaryIndexes
      names:
        name: IndexName
        rangeKey: {member: RangeKey, read: "KeySchema[1].AttributeName"}
        projectionType: Projection.ProjectionType
        nonKeyAttributes: Projection.NonKeyAttributes
  deletionProtectionEnabled: {guards: its deletion protection, blocksDelete: true, type: boolean, update: protection, reset: false}
  billingMode:
    choices: [PROVISIONED, PAY_PER_REQUEST]
    update: capacityAndIndexes
    aws: {read: BillingModeSummary.BillingMode, otherwise: PROVISIONED}
  readCapacity: {type: integer, update: capacityAndIndexes, aws: ProvisionedThroughput.ReadCapacityUnits}
  writeCapacity: {type: integer, update: capacityAndIndexes, aws: ProvisionedThroughput.WriteCapacityUnits}
  onDemandThroughput:
    {type: object, update: onDemand, reset: {maxReadRequestUnits: -1, maxWriteRequestUnits: -1}, fields: {maxReadRequestUnits: {type: integer}, maxWriteRequestUnits: {type: integer}}}
  warmThroughput:
    {type: object, update: warm, showsWithin: 20m, fields: {readUnitsPerSecond: {type: integer}, writeUnitsPerSecond: {type: integer}}}
  attribute:
    type: list
    unordered: true
    update: capacityAndIndexes
    of: {type: object, fields: {name: {required: true}, type: {required: true, choices: [S, "N", B]}}}
    aws: {member: AttributeDefinitions, names: {name: AttributeName, type: AttributeType}}
  globalSecondaryIndex:
    type: list
    unordered: true
    update: capacityAndIndexes
    reset: []
    of:
      type: object
      fields:
        name: {required: true}
        hashKey: {givesWayTo: [keySchema]}
        rangeKey: {reset: "", givesWayTo: [keySchema]}
        keySchema: {type: list, givesWayTo: [hashKey], of: {type: object, fields: {attributeName: {}, keyType: {choices: [HASH, RANGE]}}}}
        projectionType: {required: true, choices: [ALL, KEYS_ONLY, INCLUDE]}
        nonKeyAttributes: {type: list, reset: [], of: string, unordered: true}
        readCapacity: {type: integer}
        writeCapacity: {type: integer}
        onDemandThroughput:
          {type: object, reset: {maxReadRequestUnits: -1, maxWriteRequestUnits: -1}, fields: {maxReadRequestUnits: {type: integer}, maxWriteRequestUnits: {type: integer}}}
        warmThroughput:
          {type: object, fields: {readUnitsPerSecond: {type: integer}, writeUnitsPerSecond: {type: integer}}}
    aws:
      member: GlobalSecondaryIndexes
      names:
        name: IndexName
        hashKey: {member: HashKey, read: "KeySchema[0].AttributeName"}
        rangeKey: {member: RangeKey, read: "KeySchema[1].AttributeName"}
        projectionType: Projection.ProjectionType
        nonKeyAttributes: Projection.NonKeyAttributes
        readCapacity: ProvisionedThroughput.ReadCapacityUnits
        writeCapacity: ProvisionedThroughput.WriteCapacityUnits
  streamEnabled: {type: boolean, update: stream, reset: false, aws: StreamSpecification.StreamEnabled}
  streamViewType: {update: stream, aws: StreamSpecification.StreamViewType}
  serverSideEncryption:
    guards: its encryption
    type: object
    update: encryption
    reset: {enabled: false}
    fields: {enabled: {type: boolean}, kmsKeyArn: {clears: true, ref: {to: kms.Key, path: arn}}}
    aws: {member: SSESpecification, read: SSEDescription, names: {kmsKeyArn: {member: KMSMasterKeyId, read: KMSMasterKeyArn}}}
  tableClass:
    choices: [STANDARD, STANDARD_INFREQUENT_ACCESS]
    update: class
    reset: STANDARD
    aws: {read: TableClassSummary.TableClass, otherwise: STANDARD}
  pointInTimeRecovery:
    guards: its backups
    type: object
    update: recovery
    afterCreate: true
    reset: {enabled: false}
    fields: {enabled: {type: boolean}, recoveryPeriodInDays: {type: integer, reset: 35}}
    aws:
      member: PointInTimeRecoverySpecification
      read: ContinuousBackupsDescription.PointInTimeRecoveryDescription
      names: {enabled: PointInTimeRecoveryEnabled}
  tags: {type: map, of: string, means: tags, update: tags}
  # This comes last, so that no other update waits while DynamoDB refuses to change it again.
  ttl:
    type: object
    update: ttl
    retains: items that it now keeps
    weak: [enabled]
    afterCreate: true
    reset: {enabled: false}
    fields: {enabled: {type: boolean}, attributeName: {}}
    aws: {member: TimeToLiveSpecification, read: TimeToLiveDescription}
unsupported:
  [globalTableWitness, importTable, replica, restoreBackupArn, restoreDateTime, restoreSourceName,
   restoreSourceTableArn, restoreToLatestTime]
discover:
  terraform: aws_dynamodb_table
  list: {call: ListTables, items: TableNames, as: {_name: .}}
  omit: [warmThroughput, globalSecondaryIndex.warmThroughput] # it grows with the traffic
calls:
  hooks: dynamodb.Table
  target: {TableName: $_name}
  birth: TableId
  tags: {listed: true, keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceArn: $item.TableArn}}
  create:
    call: CreateTable
    needs: {oneOf: ["KeySchema[0].AttributeName"], refuse: "a new table needs hashKey: give it a value"}
  read: {call: DescribeTable, items: Table}
  also:
    - {call: ListTagsOfResource, justTags: true, with: {ResourceArn: $item.TableArn}}
    # DynamoDB refuses the next two reads while the table is being created or deleted.
    - {call: DescribeTimeToLive, empty: [ValidationException]}
    - {call: DescribeContinuousBackups, empty: [TableNotFoundException]}
  pending:
    TableStatus: [CREATING, UPDATING, DELETING, ARCHIVING]
    SSEDescription.Status: [ENABLING, DISABLING, UPDATING]
    "GlobalSecondaryIndexes[*].IndexStatus": [CREATING, UPDATING, DELETING]
  ready: {TableStatus: [ACTIVE]}
  failed: {TableStatus: [INACCESSIBLE_ENCRYPTION_CREDENTIALS, ARCHIVED, REPLICATION_NOT_AUTHORIZED]}
  status: {arn: TableArn, streamArn: LatestStreamArn, streamLabel: LatestStreamLabel}
  switches:
    serverSideEncryption.enabled: {at: SSEDescription.Status, trueFor: &enabled [ENABLING, ENABLED, UPDATING]}
    ttl.enabled: {at: TimeToLiveDescription.TimeToLiveStatus, trueFor: *enabled}
    pointInTimeRecovery.enabled:
      {at: ContinuousBackupsDescription.PointInTimeRecoveryDescription.PointInTimeRecoveryStatus, trueFor: *enabled}
  updates:
    recovery:
      call: UpdateContinuousBackups
      blocked: {code: ContinuousBackupsUnavailableException, passes: true, advice: the table's backups are still being set up}
  delete:
    call: DeleteTable
    blocked: {code: ResourceInUseException, passes: true, advice: the table is still being changed}
