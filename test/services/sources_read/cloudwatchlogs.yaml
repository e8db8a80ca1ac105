terraform-provider-aws 5.31: [cloudwatchlogs.Group, cloudwatchlogs.SubscriptionFilter]
