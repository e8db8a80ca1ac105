sqs.Queue:
  type: aws_sqs_queue
  import: "https://sqs.{region}.amazonaws.com/{account}/{name}"
  needs: [fifoQueue]
