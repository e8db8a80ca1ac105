cloudwatch.MetricAlarm:
  type: aws_cloudwatch_metric_alarm
  name: alarm_name
  needs: [namespace, metricName, statistic, period, comparisonOperator, evaluationPeriods]
