Queue:
  names: {name: QueueName}
QueuePolicy:
  type: AWS::SQS::QueueInlinePolicy
  names: {queueUrl: Queue}
QueueRedrivePolicy: {type: null}
