errors:
  - {codes: [ValidationError], saying: AutoScalingGroup name not found, is: absent}
  - {codes: [ValidationError], calls: [DeleteWarmPool], saying: No warm pool found, is: not yet}
  - codes: [ValidationError]
    saying: Invalid IAM Instance Profile
    is: not yet
    advice: if this lasts, check the launch template's instance profile
  - codes: [ValidationError]
    saying: Unable to publish test message
    is: not yet
    advice: if this lasts, check the lifecycle hook's role and target
  - {codes: [ResourceInUse, ScalingActivityInProgress, InstanceRefreshInProgress], is: not yet}
  - {codes: [ResourceContention], is: not yet, anyStatus: true, refusedWith: 500}

permissions:
  - {calls: [CreateAutoScalingGroup], also: [autoscaling:CreateOrUpdateTags]}
  - {calls: [CreateAutoScalingGroup], also: [iam:CreateServiceLinkedRole], to: [autoscaling.amazonaws.com]}
  # Auto Scaling checks that the caller could launch the template.
  - {calls: &writes [CreateAutoScalingGroup, UpdateAutoScalingGroup], for: [launchTemplate], also: [ec2:CreateTags, ec2:RunInstances]}
  - {calls: *writes, for: [launchTemplate], also: [iam:PassRole], to: [ec2.amazonaws.com*]}
  - {calls: *writes, for: [roleArn, serviceLinkedRoleArn], also: [iam:PassRole], to: [autoscaling.amazonaws.com]}
