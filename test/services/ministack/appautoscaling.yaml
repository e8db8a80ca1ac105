appautoscaling.Policy: {because: has no Application Auto Scaling}
appautoscaling.Target: {because: has no Application Auto Scaling}
