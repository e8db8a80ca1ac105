listings:
  describe_log_groups: "logGroups[].arn"
