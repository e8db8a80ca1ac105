kind: TopicSubscription
group: sns.aws.upbound.io
plural: topicsubscriptions
versions: [v1beta1]
about: The delivery of a topic's messages to one endpoint.
naming: cloud
repeat: key
key: [topicArn, protocol, endpoint]
disposable: true
fields:
  topicArn: {immutable: true, required: true, ref: {to: sns.Topic, path: arn}, aws: {read: Attributes.TopicArn}}
  protocol: {immutable: true, required: true, means: caseless, aws: {read: Attributes.Protocol}}
  endpoint: {private: url, immutable: true, required: true, ref: {to: sqs.Queue, path: arn}, aws: {read: Attributes.Endpoint}}
  rawMessageDelivery: {type: boolean, update: raw, reset: false, aws: {member: Attributes.RawMessageDelivery, text: true}}
  filterPolicy: {means: json, update: filter, reset: "", aws: Attributes.FilterPolicy}
  filterPolicyScope:
    choices: [MessageAttributes, MessageBody]
    update: filter
    reset: MessageAttributes
    aws: {member: Attributes.FilterPolicyScope, otherwise: MessageAttributes}
  deliveryPolicy: {means: json, update: delivery, reset: "", aws: Attributes.DeliveryPolicy}
  redrivePolicy: {means: json, update: redrive, reset: "", aws: Attributes.RedrivePolicy}
  replayPolicy: {means: json, update: replay, aws: Attributes.ReplayPolicy}
  subscriptionRoleArn: {update: role, ref: {to: iam.Role, path: arn}, aws: Attributes.SubscriptionRoleArn}
  endpointAutoConfirms: {type: boolean, local: true}
  confirmationTimeoutInMinutes:
    type: integer
    local: true
    warning: "has no effect: the wait for confirmation has no limit; use `apply --timeout`"
calls:
  hooks: sns.TopicSubscription
  id: Attributes.SubscriptionArn
  target: {SubscriptionArn: $id}
  create: {call: Subscribe, with: {ReturnSubscriptionArn: true}, id: SubscriptionArn, overwrites: true}
  status: {arn: Attributes.SubscriptionArn, ownerId: Attributes.Owner}
  delete:
    call: Unsubscribe
    readsFirst: true
    blocked:
      code: InvalidParameter
      passes: true
      advice: "SNS can't delete a subscription that awaits confirmation: confirm it, or let it expire"
