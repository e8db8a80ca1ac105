listings:
  describe_load_balancers: "LoadBalancers[].LoadBalancerArn"
  describe_target_groups: "TargetGroups[].TargetGroupArn"
