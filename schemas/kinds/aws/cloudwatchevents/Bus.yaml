kind: Bus
group: cloudwatchevents.aws.upbound.io
plural: buses
versions: [v1beta1]
about: An EventBridge bus, which takes events and passes them to its rules.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
fields:
  eventSourceName: {immutable: true, writeOnly: true}
  description: {update: settings, reset: ""}
  kmsKeyIdentifier: {guards: its encryption, update: settings, reset: ""}
  deadLetterConfig: {type: object, update: settings, reset: {arn: ""}, fields: {arn: {}}}
  logConfig:
    type: object
    update: settings
    reset: {includeDetail: NONE, level: "OFF"}
    fields: {includeDetail: {choices: [FULL, NONE]}, level: {choices: [ERROR, INFO, "OFF", TRACE]}}
    aws: {otherwise: {includeDetail: NONE, level: "OFF"}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_cloudwatch_event_bus
  list: {call: ListEventBuses, items: EventBuses, as: {_name: Name}, stock: {Name: default}}
calls:
  target: {Name: $_name}
  create: {call: CreateEventBus, omitZero: [DeadLetterConfig.Arn]}
  read: {call: DescribeEventBus}
  also:
    - {call: ListTagsForResource, with: {ResourceARN: $item.Arn}, justTags: true}
  status: {arn: Arn}
  updates:
    settings:
      call: UpdateEventBus
      keep: [DeadLetterConfig, Description, KmsKeyIdentifier, LogConfig]
      omitZero: [DeadLetterConfig.Arn, KmsKeyIdentifier]
  delete:
    call: DeleteEventBus
    readsFirst: true
    users:
      - {list: ListRules, with: {EventBusName: $_name}, items: Rules, id: Name, what: the rule}
