Policy:
  type: AWS::ApplicationAutoScaling::ScalingPolicy
  names: {_name: PolicyName}
  differs:
    ScalingTargetId: CloudFormation's one name for the three fields that name the target
Target: {type: AWS::ApplicationAutoScaling::ScalableTarget}
