kind: Queue
group: sqs.aws.upbound.io
plural: queues
versions: [v1beta1]
about: A message queue. Its external name is its URL.
naming: cloud
randomId: false
repeat: key
key: [name]
tagging: always
visibility: 2m
showsWithin: 1m
connection: {url: url}
stakes: {holds: its messages}
normalize:
  name: {nameSuffix: {text: .fifo, when: {fifoQueue: true}}}
fields:
  name: {immutable: true, default: $name, aws: QueueName}
  fifoQueue: {type: boolean, immutable: true, aws: {attribute: FifoQueue, otherwise: false}}
  contentBasedDeduplication:
    {type: boolean, update: attributes, reset: false, aws: {attribute: ContentBasedDeduplication}}
  deduplicationScope: {update: attributes, reset: queue, aws: {attribute: DeduplicationScope}}
  fifoThroughputLimit: {update: attributes, reset: perQueue, aws: {attribute: FifoThroughputLimit}}
  delaySeconds: {type: integer, update: attributes, reset: 0, aws: {attribute: DelaySeconds}}
  maxMessageSize:
    {type: integer, update: attributes, reset: 262144, aws: {attribute: MaximumMessageSize}}
  messageRetentionSeconds:
    {retains: its older messages, type: integer, update: attributes, showsWithin: 15m, reset: 345600, aws: {attribute: MessageRetentionPeriod}}
  receiveWaitTimeSeconds:
    {type: integer, update: attributes, reset: 0, aws: {attribute: ReceiveMessageWaitTimeSeconds}}
  visibilityTimeoutSeconds:
    {type: integer, update: attributes, reset: 30, aws: {attribute: VisibilityTimeout}}
  kmsMasterKeyId: {guards: its encryption, update: attributes, reset: "", aws: {attribute: KmsMasterKeyId}}
  kmsDataKeyReusePeriodSeconds:
    type: integer
    update: attributes
    reset: 300
    aws: {attribute: KmsDataKeyReusePeriodSeconds, otherwise: 300}
  sqsManagedSseEnabled: {guards: its encryption, type: boolean, update: attributes, reset: true, givesWayTo: [kmsMasterKeyId], aws: {attribute: SqsManagedSseEnabled}}
  policy: {guards: its Deny statements, setBy: sqs.QueuePolicy, shared: true, means: policy, update: attributes, reset: "", aws: {attribute: Policy}}
  redrivePolicy: {setBy: sqs.QueueRedrivePolicy, shared: true, means: json, update: attributes, reset: "", aws: {attribute: RedrivePolicy}}
  redriveAllowPolicy: {means: json, update: attributes, reset: "", aws: {attribute: RedriveAllowPolicy}}
  tags: {type: map, of: string, means: tags, update: tags}
checks:
  - when: {fifoQueue: true}
    endsWith: {name: .fifo}
    message: a FIFO queue's name must end in .fifo; add that, or remove fifoQueue
discover:
  terraform: aws_sqs_queue
  list: {call: ListQueues, with: {MaxResults: 1000}, items: QueueUrls, as: {_id: .}}
calls:
  hooks: sqs.Queue
  id: QueueUrl
  birth: Attributes.CreatedTimestamp
  target: {QueueUrl: $id}
  tags: {listed: true, map: true, create: tags, keys: TagKeys, set: TagQueue, remove: UntagQueue}
  create:
    call: CreateQueue
    overwrites: true
    # Upstream's default is 256 KiB, and SQS's own is 1 MiB.
    alongWith: {QueueName: {Attributes.MaximumMessageSize: "262144"}}
  read:
    call: GetQueueAttributes
    with: {QueueUrl: $id, AttributeNames: [All]}
    lookup: {call: GetQueueUrl, with: {QueueName: $name}, at: QueueUrl}
  also:
    - {call: ListQueueTags, justTags: true}
  status: {arn: Attributes.QueueArn, url: QueueUrl}
  respelled:
    kmsDataKeyReusePeriodSeconds: {onlyWith: kmsMasterKeyId}
    redrivePolicy: {unquoted: [maxReceiveCount]}
  updates:
    attributes: {call: SetQueueAttributes}
  delete: {call: DeleteQueue}
