appautoscaling.Policy:
  type: aws_appautoscaling_policy
  name: name
  import: "{serviceNamespace}/{resourceId}/{scalableDimension}/{id}"
  needs: [stepScalingPolicyConfiguration]
appautoscaling.Target: {type: aws_appautoscaling_target, import: "{serviceNamespace}/{resourceId}/{scalableDimension}"}
