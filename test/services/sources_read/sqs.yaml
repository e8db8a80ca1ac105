terraform-provider-aws 5.31: [sqs.Queue, sqs.QueuePolicy, sqs.QueueRedrivePolicy]
