kind: QueueRedrivePolicy
group: sqs.aws.upbound.io
plural: queueredrivepolicies
versions: [v1beta1]
about: Where a queue moves the messages that were received too often.
naming: key
repeat: key
key: [queueUrl]
visibility: 2m
disposable: true
stakes: {partOf: queueUrl}
fields:
  queueUrl: {immutable: true, required: true, ref: {to: sqs.Queue, path: id}, aws: {read: $queueUrl}}
  redrivePolicy: {required: true, shared: true, means: json, update: redrive, aws: {attribute: RedrivePolicy}}
discover:
  terraform: aws_sqs_queue_redrive_policy
  in: queueUrl
  inline: true
  coveredBy: {kind: sqs.Queue, by: queueUrl, same: {queueUrl: _id}, sets: redrivePolicy}
calls:
  id: $queueUrl
  target: {QueueUrl: $queueUrl}
  setting:
    stock: {Attributes.RedrivePolicy: [null, ""]}
  create: {call: SetQueueAttributes, overwrites: true}
  # The ARN keeps the reply from being empty, which would prove nothing.
  read: {call: GetQueueAttributes, with: {QueueUrl: $queueUrl, AttributeNames: [RedrivePolicy, QueueArn]}}
  respelled:
    redrivePolicy: {unquoted: [maxReceiveCount]}
  updates:
    redrive: {call: SetQueueAttributes}
  delete: {call: SetQueueAttributes, with: {QueueUrl: $queueUrl, Attributes: {RedrivePolicy: ""}}}
