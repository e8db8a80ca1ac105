sqs.Queue:
  differences:
    atProvider.id: moto's queue URLs have its own address, and the provider imports only AWS's.

sqs.QueueRedrivePolicy:
  differences:
    redrive_policy: SQS shows a maxReceiveCount of "5" as 5, which the provider takes for a change.
