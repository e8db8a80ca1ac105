kind: QueuePolicy
group: sqs.aws.upbound.io
plural: queuepolicies
versions: [v1beta1]
about: Who may do what with a queue.
naming: key
repeat: key
key: [queueUrl]
visibility: 2m
disposable: true
stakes: {guards: the queue's policy, onlyIf: policy, partOf: queueUrl}
fields:
  queueUrl: {immutable: true, required: true, ref: {to: sqs.Queue, path: id}, aws: {read: $queueUrl}}
  policy: {guards: its Deny statements, required: true, shared: true, means: policy, update: policy, aws: {attribute: Policy}}
discover:
  terraform: aws_sqs_queue_policy
  in: queueUrl
  inline: true
  coveredBy: {kind: sqs.Queue, by: queueUrl, same: {queueUrl: _id}, sets: policy}
calls:
  id: $queueUrl
  target: {QueueUrl: $queueUrl}
  setting:
    stock: {Attributes.Policy: [null, ""]}
  create: {call: SetQueueAttributes, overwrites: true}
  # The ARN keeps the reply from being empty, which would prove nothing.
  read: {call: GetQueueAttributes, with: {QueueUrl: $queueUrl, AttributeNames: [Policy, QueueArn]}}
  updates:
    policy: {call: SetQueueAttributes}
  delete: {call: SetQueueAttributes, with: {QueueUrl: $queueUrl, Attributes: {Policy: ""}}}
