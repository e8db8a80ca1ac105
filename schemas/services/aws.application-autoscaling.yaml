# The rules of Application Auto Scaling, whose kinds are in the group `appautoscaling`.
errors:
  - {codes: [ObjectNotFoundException], calls: [PutScalingPolicy], is: not yet, advice: "if this lasts, register its Target"}
  - {codes: [ObjectNotFoundException], is: absent}
  - {codes: [FailedResourceAccessException], saying: rate exceeded, is: throttled}
  - codes: [FailedResourceAccessException]
    is: not yet
    advice: &role if this lasts, check the target's role and its permissions
  - {codes: [ValidationException], saying: Unable to assume IAM role, is: not yet, advice: *role}
  - codes: [ValidationException]
    calls: [RegisterScalableTarget]
    saying: "t exist" # both "doesn't" and "does not"
    is: not yet
    advice: if this lasts, check resourceId
  - {codes: [ConcurrentUpdateException], is: not yet, anyStatus: true, refusedWith: 500}

permissions:
  - {calls: [RegisterScalableTarget], also: [application-autoscaling:TagResource]}
  - {calls: [RegisterScalableTarget], also: [iam:CreateServiceLinkedRole], to: ["*.application-autoscaling.amazonaws.com"]}
  - {calls: [RegisterScalableTarget], for: [roleArn], also: [iam:PassRole], to: [application-autoscaling.amazonaws.com]}
  - {calls: [PutScalingPolicy, DeleteScalingPolicy], also: [cloudwatch:DeleteAlarms, cloudwatch:DescribeAlarms, cloudwatch:PutMetricAlarm]}
  - {calls: [PutScalingPolicy], for: [predictiveScalingPolicyConfiguration], also: [cloudwatch:GetMetricData]}
