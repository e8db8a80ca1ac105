terraform-provider-aws 5.31: [autoscaling.AutoscalingGroup]
