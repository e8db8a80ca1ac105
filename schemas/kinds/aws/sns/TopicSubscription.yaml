kind: TopicSubscription
group: sns.aws.upbound.io
plural: topicsubscriptions
versions: [v1beta1]
about: The delivery of a topic's messages to one endpoint.
naming: cloud
repeat: key
key: [topicArn, protocol, endpoint]
visibility: 2m
disposable: true
stakes: {partOf: topicArn} # deleting the topic is the only way to end an unconfirmed subscription
fields:
  topicArn: {immutable: true, required: true, ref: {to: sns.Topic, path: arn}, aws: {read: Attributes.TopicArn}}
  protocol: {immutable: true, required: true, means: caseless, aws: {read: Attributes.Protocol}}
  endpoint: {private: url, immutable: true, required: true, ref: {to: sqs.Queue, path: arn}, aws: {read: Attributes.Endpoint}}
  rawMessageDelivery: {type: boolean, update: raw, reset: false, aws: {attribute: RawMessageDelivery}}
  filterPolicy: {means: json, update: filter, reset: "", aws: {attribute: FilterPolicy, whenEmpty: "{}"}}
  filterPolicyScope:
    choices: [MessageAttributes, MessageBody]
    update: filter
    reset: MessageAttributes
    aws: {attribute: FilterPolicyScope, otherwise: MessageAttributes}
  deliveryPolicy: {means: json, update: delivery, reset: "", aws: {attribute: DeliveryPolicy}}
  redrivePolicy: {means: json, update: redrive, reset: "", aws: {attribute: RedrivePolicy}}
  replayPolicy: {means: json, update: replay, aws: {attribute: ReplayPolicy}}
  subscriptionRoleArn: {update: role, ref: {to: iam.Role, path: arn}, aws: {attribute: SubscriptionRoleArn}}
  endpointAutoConfirms: {type: boolean, local: true}
  confirmationTimeoutInMinutes:
    type: integer
    local: true
    warning: "has no effect: the wait for confirmation has no limit; use `apply --timeout`"
discover:
  terraform: aws_sns_topic_subscription
  in: topicArn
  list:
    call: ListSubscriptionsByTopic
    with: {TopicArn: $topicArn}
    items: Subscriptions
    as: {_id: SubscriptionArn}
    only: {SubscriptionArn: {matches: "arn:.*"}}
calls:
  hooks: sns.TopicSubscription
  id: Attributes.SubscriptionArn
  target: {SubscriptionArn: $id}
  attributes: {set: SetSubscriptionAttributes}
  create:
    call: Subscribe
    with: {ReturnSubscriptionArn: true}
    id: SubscriptionArn
    overwrites: true
    instead: {Attributes.RawMessageDelivery: {is: "false"}} # some protocols refuse it even when it is false
  read:
    call: GetSubscriptionAttributes
    lookup:
      call: ListSubscriptionsByTopic
      with: {TopicArn: $topicArn}
      # Another account's topic may allow Subscribe and nothing else. This lists our own account's.
      ifDenied: {call: ListSubscriptions, with: {}}
      items: Subscriptions
      same: {TopicArn: topicArn, Endpoint: endpoint, Protocol: protocol}
      at: SubscriptionArn
      # The listing shows no ARN for a subscription that awaits confirmation, so such a subscription
      # counts as absent. Subscribing again then returns its ARN.
      prefix: "arn:"
  respelled:
    filterPolicy: {noneAs: "{}"}
    deliveryPolicy:
      filledIn:
        {guaranteed: false, backoffFunction: linear,
         numNoDelayRetries: 0, numMinDelayRetries: 0, numMaxDelayRetries: 0}
  switches:
    pendingConfirmation: {at: Attributes.PendingConfirmation, trueFor: ["true"]}
    confirmationWasAuthenticated: {at: Attributes.ConfirmationWasAuthenticated, trueFor: ["true"]}
  status: {arn: Attributes.SubscriptionArn, ownerId: Attributes.Owner}
  delete:
    call: Unsubscribe
    readsFirst: true
    blocked:
      code: InvalidParameter
      passes: true
      advice: "SNS can't delete a subscription that awaits confirmation: confirm it, or let it expire"
