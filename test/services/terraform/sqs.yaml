sqs.Queue:
  type: aws_sqs_queue
  import: "https://sqs.{region}.amazonaws.com/{account}/{name}"
  needs: [fifoQueue]
sqs.QueuePolicy: {type: aws_sqs_queue_policy}
sqs.QueueRedrivePolicy: {type: aws_sqs_queue_redrive_policy}
