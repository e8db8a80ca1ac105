terraform-provider-aws 5.31: [cloudwatch.MetricAlarm]
