kind: BucketNotification
group: s3.aws.upbound.io
plural: bucketnotifications
versions: [v1beta1]
about: The queues, topics and functions that hear of a bucket's events.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {partOf: bucket}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {member: false, read: $bucket}}
  eventbridge:
    type: boolean
    update: notifications
    reset: false
    aws: {member: EventBridgeConfiguration, read: false, omitZero: true, as: {"true": {}}}
  lambdaFunction:
    type: list
    unordered: true
    whole: true
    update: notifications
    reset: []
    of:
      type: object
      fields:
        lambdaFunctionArn: {required: true}
        events: &events {type: list, required: true, unordered: true, of: string}
        id: {}
        filterPrefix: {}
        filterSuffix: {}
    aws:
      member: LambdaFunctionConfigurations
      omitZero: true
      names: &filters
        filterPrefix: {member: Filter.Key.FilterRules, pairKey: Name, pair: prefix}
        filterSuffix: {member: Filter.Key.FilterRules, pairKey: Name, pair: suffix}
  queue:
    type: list
    unordered: true
    whole: true
    update: notifications
    reset: []
    of:
      type: object
      fields:
        queueArn: {required: true, ref: {to: sqs.Queue, path: arn}}
        events: *events
        id: {}
        filterPrefix: {}
        filterSuffix: {}
    aws: {member: QueueConfigurations, omitZero: true, names: *filters}
  topic:
    type: list
    unordered: true
    whole: true
    update: notifications
    reset: []
    of:
      type: object
      fields:
        topicArn: {required: true, ref: {to: sns.Topic, path: arn}}
        events: *events
        id: {}
        filterPrefix: {}
        filterSuffix: {}
    aws: {member: TopicConfigurations, omitZero: true, names: *filters}
discover:
  terraform: aws_s3_bucket_notification
  in: bucket
calls:
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $account}
  setting:
    stock:
      EventBridgeConfiguration: null
      "LambdaFunctionConfigurations[0]": null
      "QueueConfigurations[0]": null
      "TopicConfigurations[0]": null
  create: {call: PutBucketNotificationConfiguration, into: NotificationConfiguration, overwrites: true}
  read: {call: GetBucketNotificationConfiguration}
  switches:
    eventbridge: {at: EventBridgeConfiguration}
  updates:
    notifications: {call: PutBucketNotificationConfiguration, into: NotificationConfiguration, keepFields: true}
  delete:
    call: PutBucketNotificationConfiguration
    with: {Bucket: $bucket, ExpectedBucketOwner: $account, NotificationConfiguration: {}}
