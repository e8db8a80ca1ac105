listings:
  describe_alarms: "MetricAlarms[].AlarmArn"
