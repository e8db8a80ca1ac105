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
connection: {url: url}
stakes: {holds: its messages}
fields:
  name: {immutable: true, default: $name, aws: QueueName}
  fifoQueue: {type: boolean, immutable: true, aws: {member: Attributes.FifoQueue, text: true, otherwise: false}}
  contentBasedDeduplication:
    {type: boolean, update: attributes, reset: false, aws: {member: Attributes.ContentBasedDeduplication, text: true}}
  deduplicationScope: {update: attributes, reset: queue, aws: Attributes.DeduplicationScope}
  fifoThroughputLimit: {update: attributes, reset: perQueue, aws: Attributes.FifoThroughputLimit}
  delaySeconds: {type: integer, update: attributes, reset: 0, aws: {member: Attributes.DelaySeconds, text: true}}
  maxMessageSize:
    {type: integer, update: attributes, reset: 262144, aws: {member: Attributes.MaximumMessageSize, text: true}}
  messageRetentionSeconds:
    {retains: its older messages, type: integer, update: attributes, reset: 345600, aws: {member: Attributes.MessageRetentionPeriod, text: true}}
  receiveWaitTimeSeconds:
    {type: integer, update: attributes, reset: 0, aws: {member: Attributes.ReceiveMessageWaitTimeSeconds, text: true}}
  visibilityTimeoutSeconds:
    {type: integer, update: attributes, reset: 30, aws: {member: Attributes.VisibilityTimeout, text: true}}
  kmsMasterKeyId: {guards: its encryption, update: attributes, reset: "", aws: Attributes.KmsMasterKeyId}
  kmsDataKeyReusePeriodSeconds:
    type: integer
    update: attributes
    reset: 300
    aws: {member: Attributes.KmsDataKeyReusePeriodSeconds, text: true, otherwise: 300}
  sqsManagedSseEnabled: {guards: its encryption, type: boolean, update: attributes, reset: true, givesWayTo: [kmsMasterKeyId], aws: {member: Attributes.SqsManagedSseEnabled, text: true}}
  policy: {guards: its Deny statements, means: policy, update: attributes, reset: "", aws: Attributes.Policy}
  redrivePolicy: {means: json, update: attributes, reset: "", aws: Attributes.RedrivePolicy}
  redriveAllowPolicy: {means: json, update: attributes, reset: "", aws: Attributes.RedriveAllowPolicy}
  tags: {type: map, of: string, means: tags, update: tags}
calls:
  hooks: sqs.Queue
  id: QueueUrl
  birth: Attributes.CreatedTimestamp
  target: {QueueUrl: $id}
  tags: {listed: true, map: true, create: tags, keys: TagKeys, set: TagQueue, remove: UntagQueue}
  create: {call: CreateQueue, overwrites: true}
  also:
    - {call: ListQueueTags, justTags: true}
  status: {arn: Attributes.QueueArn, url: QueueUrl}
  updates:
    attributes: {call: SetQueueAttributes}
  delete: {call: DeleteQueue}
