autoscaling.AutoscalingGroup: {because: has no SuspendProcesses}
