calls:
  api: application-autoscaling
