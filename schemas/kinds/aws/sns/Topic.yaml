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
  fifoTopic: {type: boolean, immutable: true, aws: {attribute: FifoTopic, otherwise: false}}
  contentBasedDeduplication:
    {type: boolean, update: deduplication, reset: false, aws: {attribute: ContentBasedDeduplication}}
  fifoThroughputScope: {update: throughput, aws: {attribute: FifoThroughputScope}}
  displayName: {update: displayName, reset: "", aws: {attribute: DisplayName}}
  policy:
    guards: its Deny statements
    setBy: sns.TopicPolicy
    shared: true
    means: policy
    update: policy
    clears: true
    aws:
      attribute: Policy
      whenEmpty: # SNS takes no empty policy, so this puts back the policy of a new topic
        Version: "2008-10-17"
        Id: __default_policy_ID
        Statement:
          - Sid: __default_statement_ID
            Effect: Allow
            Principal: {AWS: "*"}
            Action:
              ["SNS:GetTopicAttributes", "SNS:SetTopicAttributes", "SNS:AddPermission", "SNS:RemovePermission",
               "SNS:DeleteTopic", "SNS:Subscribe", "SNS:ListSubscriptionsByTopic", "SNS:Publish"]
            Resource: $item.Attributes.TopicArn
            Condition: {StringEquals: {"AWS:SourceOwner": $account}}
  deliveryPolicy: {means: json, update: delivery, reset: "", aws: {attribute: DeliveryPolicy}}
  archivePolicy: {guards: its archive, means: json, update: archive, reset: "", aws: {attribute: ArchivePolicy, whenEmpty: "{}"}}
  kmsMasterKeyId: {guards: its encryption, update: key, reset: "", aws: {attribute: KmsMasterKeyId}}
  signatureVersion:
    {type: integer, update: signature, reset: 1, aws: {attribute: SignatureVersion, otherwise: 1}}
  tracingConfig: {update: tracing, reset: PassThrough, aws: {attribute: TracingConfig, otherwise: PassThrough}}
  applicationFailureFeedbackRoleArn:
    {update: applicationFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: ApplicationFailureFeedbackRoleArn}}
  applicationSuccessFeedbackRoleArn:
    {update: applicationSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: ApplicationSuccessFeedbackRoleArn}}
  applicationSuccessFeedbackSampleRate:
    {type: integer, update: applicationRate, afterCreate: true, reset: 0, aws: {attribute: ApplicationSuccessFeedbackSampleRate}}
  firehoseFailureFeedbackRoleArn:
    {update: firehoseFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: FirehoseFailureFeedbackRoleArn}}
  firehoseSuccessFeedbackRoleArn:
    {update: firehoseSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: FirehoseSuccessFeedbackRoleArn}}
  firehoseSuccessFeedbackSampleRate:
    {type: integer, update: firehoseRate, afterCreate: true, reset: 0, aws: {attribute: FirehoseSuccessFeedbackSampleRate}}
  httpFailureFeedbackRoleArn:
    {update: httpFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: HTTPFailureFeedbackRoleArn}}
  httpSuccessFeedbackRoleArn:
    {update: httpSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: HTTPSuccessFeedbackRoleArn}}
  httpSuccessFeedbackSampleRate:
    {type: integer, update: httpRate, afterCreate: true, reset: 0, aws: {attribute: HTTPSuccessFeedbackSampleRate}}
  lambdaFailureFeedbackRoleArn:
    {update: lambdaFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: LambdaFailureFeedbackRoleArn}}
  lambdaSuccessFeedbackRoleArn:
    {update: lambdaSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: LambdaSuccessFeedbackRoleArn}}
  lambdaSuccessFeedbackSampleRate:
    {type: integer, update: lambdaRate, afterCreate: true, reset: 0, aws: {attribute: LambdaSuccessFeedbackSampleRate}}
  sqsFailureFeedbackRoleArn:
    {update: sqsFailure, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: SQSFailureFeedbackRoleArn}}
  sqsSuccessFeedbackRoleArn:
    {update: sqsSuccess, afterCreate: true, reset: "", ref: {to: iam.Role, path: arn}, aws: {attribute: SQSSuccessFeedbackRoleArn}}
  sqsSuccessFeedbackSampleRate:
    {type: integer, update: sqsRate, afterCreate: true, reset: 0, aws: {attribute: SQSSuccessFeedbackSampleRate}}
  tags: {type: map, of: string, means: tags, update: tags}
checks:
  - when: {fifoTopic: true}
    endsWith: {_name: .fifo}
    message: a FIFO topic's name must end in .fifo; add that, or remove fifoTopic
discover:
  terraform: aws_sns_topic
  list: {call: ListTopics, items: Topics, as: {_name: TopicArn}}
  parts: {_name: "arn:.*:(.*)"}
calls:
  target: {TopicArn: "arn:${partition}:sns:${region}:${account}:${_name}"}
  tags: {listed: true, keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceArn: $item.Attributes.TopicArn}}
  attributes: {set: SetTopicAttributes}
  create:
    call: CreateTopic
    with: {Name: $_name}
    overwrites: true
    # A standard topic refuses these even when they are false.
    instead: {Attributes.FifoTopic: {is: "false"}, Attributes.ContentBasedDeduplication: {is: "false"}}
  read: {call: GetTopicAttributes}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceArn: $item.Attributes.TopicArn}}
  status:
    {id: Attributes.TopicArn, arn: Attributes.TopicArn, owner: Attributes.Owner, beginningArchiveTime: Attributes.BeginningArchiveTime}
  respelled:
    archivePolicy: {noneAs: "{}"}
    deliveryPolicy:
      filledIn:
        {disableSubscriptionOverrides: false, backoffFunction: linear,
         numNoDelayRetries: 0, numMinDelayRetries: 0, numMaxDelayRetries: 0}
  delete: {call: DeleteTopic, readsFirst: true}
