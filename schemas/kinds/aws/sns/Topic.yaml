kind: Topic
group: sns.aws.upbound.io
plural: topics
versions: [v1beta1]
about: A channel that sends each message to all its subscriptions.
naming: user
repeat: key
key: [_name]
tagging: always
connection: {arn: arn}
stakes: {holds: its archived messages, onlyIf: archivePolicy, restorable: true}
fields:
  fifoTopic: {type: boolean, immutable: true, aws: {member: Attributes.FifoTopic, text: true, otherwise: false}}
  contentBasedDeduplication:
    {type: boolean, update: deduplication, reset: false, aws: {member: Attributes.ContentBasedDeduplication, text: true}}
  fifoThroughputScope: {update: throughput, aws: Attributes.FifoThroughputScope}
  displayName: {update: displayName, reset: "", aws: Attributes.DisplayName}
  policy: {guards: its Deny statements, means: policy, update: policy, clears: true, aws: Attributes.Policy}
  deliveryPolicy: {means: json, update: delivery, reset: "", aws: Attributes.DeliveryPolicy}
  archivePolicy: {guards: its archive, means: json, update: archive, reset: "", aws: Attributes.ArchivePolicy}
  kmsMasterKeyId: {guards: its encryption, update: key, reset: "", aws: Attributes.KmsMasterKeyId}
  signatureVersion:
    {type: integer, update: signature, reset: 1, aws: {member: Attributes.SignatureVersion, text: true, otherwise: 1}}
  tracingConfig: {update: tracing, reset: PassThrough, aws: {member: Attributes.TracingConfig, otherwise: PassThrough}}
  applicationFailureFeedbackRoleArn:
    {update: applicationFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.ApplicationFailureFeedbackRoleArn}
  applicationSuccessFeedbackRoleArn:
    {update: applicationSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.ApplicationSuccessFeedbackRoleArn}
  applicationSuccessFeedbackSampleRate:
    {type: integer, update: applicationRate, afterCreate: true, reset: 0, aws: {member: Attributes.ApplicationSuccessFeedbackSampleRate, text: true}}
  firehoseFailureFeedbackRoleArn:
    {update: firehoseFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.FirehoseFailureFeedbackRoleArn}
  firehoseSuccessFeedbackRoleArn:
    {update: firehoseSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.FirehoseSuccessFeedbackRoleArn}
  firehoseSuccessFeedbackSampleRate:
    {type: integer, update: firehoseRate, afterCreate: true, reset: 0, aws: {member: Attributes.FirehoseSuccessFeedbackSampleRate, text: true}}
  httpFailureFeedbackRoleArn:
    {update: httpFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.HTTPFailureFeedbackRoleArn}
  httpSuccessFeedbackRoleArn:
    {update: httpSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.HTTPSuccessFeedbackRoleArn}
  httpSuccessFeedbackSampleRate:
    {type: integer, update: httpRate, afterCreate: true, reset: 0, aws: {member: Attributes.HTTPSuccessFeedbackSampleRate, text: true}}
  lambdaFailureFeedbackRoleArn:
    {update: lambdaFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.LambdaFailureFeedbackRoleArn}
  lambdaSuccessFeedbackRoleArn:
    {update: lambdaSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.LambdaSuccessFeedbackRoleArn}
  lambdaSuccessFeedbackSampleRate:
    {type: integer, update: lambdaRate, afterCreate: true, reset: 0, aws: {member: Attributes.LambdaSuccessFeedbackSampleRate, text: true}}
  sqsFailureFeedbackRoleArn:
    {update: sqsFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.SQSFailureFeedbackRoleArn}
  sqsSuccessFeedbackRoleArn:
    {update: sqsSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: Attributes.SQSSuccessFeedbackRoleArn}
  sqsSuccessFeedbackSampleRate:
    {type: integer, update: sqsRate, afterCreate: true, reset: 0, aws: {member: Attributes.SQSSuccessFeedbackSampleRate, text: true}}
  tags: {type: map, of: string, means: tags, update: tags}
calls:
  hooks: sns.Topic
  target: {TopicArn: "arn:${partition}:sns:${region}:${account}:${_name}"}
  tags: {listed: true, keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceArn: $item.Attributes.TopicArn}}
  create: {call: CreateTopic, with: {Name: $_name}, overwrites: true}
  read: {call: GetTopicAttributes}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceArn: $item.Attributes.TopicArn}}
  status: {arn: Attributes.TopicArn, owner: Attributes.Owner, beginningArchiveTime: Attributes.BeginningArchiveTime}
  delete: {call: DeleteTopic, readsFirst: true}
