AutoscalingGroup:
  names: {_name: AutoScalingGroupName}
  differs:
    InstanceId: upstream lacks it
    initialLifecycleHook: upstream sends these only with the create, and has another kind for later hooks
