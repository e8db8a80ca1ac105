kind: EventSourceMapping
group: lambda.aws.upbound.io
plural: eventsourcemappings
versions: [v1beta1, v1beta2]
about: Has Lambda read a queue, a stream or a topic, and call a function with the records.
naming: cloud
repeat: tag
deleteFirst: ["*"] # Lambda refuses a second mapping between a source and a function
tagging: always
disposable: true # a queue keeps its own messages
stakes: {holds: its position in the stream, onlyIf: startingPosition}
checks:
  - exactlyOne: [eventSourceArn, selfManagedEventSource]
  - atMostOne: [eventSourceArn, selfManagedKafkaEventSourceConfig]
  - atMostOne: [selfManagedEventSource, amazonManagedKafkaEventSourceConfig]
  - when: {startingPosition: AT_TIMESTAMP}
    require: [startingPositionTimestamp]
  - forbid: [startingPositionTimestamp]
    unless: {startingPosition: AT_TIMESTAMP}
    message: has no effect unless startingPosition is AT_TIMESTAMP
normalize:
  startingPositionTimestamp: {format: time}
fields:
  eventSourceArn: {immutable: true}
  selfManagedEventSource:
    type: object
    immutable: true
    fields: {endpoints: {type: map, of: string, required: true}}
    aws: {names: {endpoints: {commas: true}}}
  topics: {type: list, of: string, unordered: true, immutable: true}
  queues: {type: list, of: string, immutable: true}
  startingPosition: {choices: [AT_TIMESTAMP, LATEST, TRIM_HORIZON], immutable: true}
  startingPositionTimestamp: {immutable: true}
  amazonManagedKafkaEventSourceConfig: &kafka
    type: object
    immutable: true
    fields:
      consumerGroupId: {}
      schemaRegistryConfig:
        type: object
        fields:
          accessConfig: {type: list, unordered: true, of: {type: object, fields: {type: {}, uri: {}}}}
          eventRecordFormat: {choices: [JSON, SOURCE]}
          schemaRegistryUri: {}
          schemaValidationConfig: {type: list, unordered: true, of: {type: object, fields: {attribute: {choices: [KEY, VALUE]}}}}
    aws:
      names: {accessConfig: AccessConfigs, uri: URI, schemaRegistryUri: SchemaRegistryURI, schemaValidationConfig: SchemaValidationConfigs}
  selfManagedKafkaEventSourceConfig: *kafka

  functionName: {required: true, update: settings, ref: {to: lambda.Function, path: arn}, aws: {read: FunctionArn}}
  enabled: {type: boolean, update: settings, reset: true, aws: {read: false}}
  batchSize: {type: integer, update: settings} # its default depends on the source
  maximumBatchingWindowInSeconds: {type: integer, update: settings, reset: 0}
  bisectBatchOnFunctionError: {type: boolean, update: settings, reset: false}
  maximumRecordAgeInSeconds: {type: integer, update: settings, reset: -1}
  maximumRetryAttempts: {type: integer, update: settings, reset: -1}
  parallelizationFactor: {type: integer, update: settings, reset: 1}
  tumblingWindowInSeconds: {type: integer, update: settings, reset: 0}
  functionResponseTypes: {type: list, of: {choices: [ReportBatchItemFailures]}, unordered: true, update: settings, reset: []}
  destinationConfig:
    type: object
    update: settings
    reset: {onFailure: {destinationArn: ""}}
    fields: {onFailure: {type: object, fields: {destinationArn: {ref: {to: sqs.Queue, path: arn}}}}}
    aws: {names: {destinationArn: Destination}}
  filterCriteria:
    type: object
    update: settings
    reset: {filter: []}
    fields: {filter: {type: list, unordered: true, of: {type: object, fields: {pattern: {required: true, means: json}}}}}
    aws: {names: {filter: Filters}}
  # Lambda takes only a key's ARN.
  kmsKeyArn: {guards: its encryption, update: settings, reset: "", ref: {to: kms.Key, path: arn}, aws: KMSKeyArn}
  scalingConfig: {type: object, update: settings, reset: {maximumConcurrency: 0}, fields: {maximumConcurrency: {type: integer}}}
  provisionedPollerConfig:
    type: object
    whole: true
    update: settings
    reset: {}
    fields: {maximumPollers: {type: integer}, minimumPollers: {type: integer}, pollerGroupName: {}}
  metricsConfig: {type: object, update: settings, reset: {metrics: []}, fields: {metrics: {type: list, of: string, unordered: true}}}
  documentDbEventSourceConfig:
    type: object
    update: settings
    fields: {databaseName: {required: true}, collectionName: {}, fullDocument: {choices: [Default, UpdateLookup], reset: Default}}
    aws: DocumentDBEventSourceConfig
  sourceAccessConfiguration:
    type: list
    unordered: true
    update: settings
    reset: []
    of: {type: object, fields: {type: {required: true}, uri: {required: true}}}
    aws: {member: SourceAccessConfigurations, names: {uri: URI}}
  tags: {type: map, of: string, means: tags, update: tags}
  useResourceTimeoutForPropagation: {type: boolean, local: true}
discover:
  terraform: aws_lambda_event_source_mapping
  list: {call: ListEventSourceMappings, items: EventSourceMappings, as: {_id: UUID}}
calls:
  id: UUID
  target: {UUID: $id}
  tags: {with: &arn {Resource: $item.EventSourceMappingArn}}
  create:
    call: CreateEventSourceMapping
    omitZero: [ScalingConfig.MaximumConcurrency]
    blocked:
      code: ResourceConflictException
      passes: true
      advice: "the function has a mapping from this source: adopt it by its UUID, or delete it first"
  read:
    call: GetEventSourceMapping
    lookup:
      call: ListEventSourceMappings
      with: {FunctionName: $functionName}
      items: EventSourceMappings
      at: UUID
      tagged: {call: ListTags, with: *arn}
  also:
    - {call: ListTags, with: *arn, justTags: true}
  extras: # these change as Lambda polls, which is no news for a sweep to journal
    lastModified: {call: GetEventSourceMapping, at: LastModified}
    lastProcessingResult: {call: GetEventSourceMapping, at: LastProcessingResult}
  ready: {State: [Enabled, Disabled]}
  pending: {State: [Creating, Enabling, Disabling, Updating, Deleting]}
  failed: {FilterCriteriaError.ErrorCode: true}
  reasons: {FilterCriteriaError.ErrorCode: FilterCriteriaError.Message}
  switches:
    enabled: {at: State, trueFor: [Creating, Enabling, Enabled, Updating]}
  respelled:
    selfManagedEventSource.endpoints: {commas: true}
    functionName: # a manifest may give NAME, NAME:ALIAS or ACCOUNT:function:NAME
      samePart: ["arn:[^:]*:lambda:${region}:${account}:function:(.*)", "arn:[^:]*:lambda:${region}:(.*)"]
  status:
    arn: EventSourceMappingArn
    functionArn: FunctionArn
    state: State
    stateTransitionReason: StateTransitionReason
    uuid: UUID
  updates:
    settings:
      call: UpdateEventSourceMapping
      changedOnly: true # each sort of source refuses the others' settings
      together: [[filterCriteria, kmsKeyArn]]
      # An empty block turns its feature off.
      omitZero: [FilterCriteria.Filters, ScalingConfig.MaximumConcurrency]
  delete: {call: DeleteEventSourceMapping, underWay: {State: [Deleting]}}
