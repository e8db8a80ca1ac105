cloudwatchlogs.Group: {type: aws_cloudwatch_log_group, name: name}
