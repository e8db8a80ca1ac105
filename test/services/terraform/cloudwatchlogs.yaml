cloudwatchlogs.Group: {type: aws_cloudwatch_log_group, name: name}
cloudwatchlogs.SubscriptionFilter:
  type: aws_cloudwatch_log_subscription_filter
  import: "{logGroupName}|{name}"
  needs: [roleArn]
