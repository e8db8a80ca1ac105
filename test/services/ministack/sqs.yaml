sqs.QueueRedrivePolicy: {because: keeps the quotes around maxReceiveCount, without: [redrivePolicy]}
