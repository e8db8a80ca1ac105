terraform-provider-aws 5.31: [appautoscaling.Policy, appautoscaling.Target]
