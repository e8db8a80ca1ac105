# The rules of Application Auto Scaling, whose kinds are in the group `appautoscaling`.
errors:
  - {codes: [ObjectNotFoundException], calls: [PutScalingPolicy], is: not yet, advice: "if this lasts, register its Target"}
  - {codes: [ObjectNotFoundException], is: absent}
  - {codes: [FailedResourceAccessException], saying: rate exceeded, is: throttled}
  - codes: [FailedResourceAccessException]
    is: not yet
    advice: &role if this lasts, check the target's role and its permissions
  - {codes: [ValidationException], saying: missing the following permissions, is: denied}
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
  - calls: [RegisterScalableTarget, PutScalingPolicy, DeleteScalingPolicy]
    also: [cloudwatch:DeleteAlarms, cloudwatch:DescribeAlarms, cloudwatch:PutMetricAlarm]
  - {calls: [PutScalingPolicy], for: [predictiveScalingPolicyConfiguration], also: [cloudwatch:GetMetricData]}
  # AWS checks that the caller could do the scaling itself.
  - calls: &register [RegisterScalableTarget]
    for: [serviceNamespace=appstream]
    also: [appstream:DescribeFleets, appstream:UpdateFleet]
  - {calls: *register, for: [serviceNamespace=cassandra], also: [cassandra:Alter, cassandra:Select]}
  - {calls: *register, for: [serviceNamespace=comprehend], also: [comprehend:DescribeEndpoint, comprehend:UpdateEndpoint]}
  - {calls: *register, for: [serviceNamespace=custom-resource], also: [execute-api:Invoke]}
  - {calls: *register, for: [serviceNamespace=dynamodb], also: [dynamodb:DescribeTable, dynamodb:UpdateTable]}
  - {calls: *register, for: [serviceNamespace=ec2], also: [ec2:DescribeSpotFleetRequests, ec2:ModifySpotFleetRequest]}
  - {calls: *register, for: [serviceNamespace=ecs], also: [ecs:DescribeServices, ecs:UpdateService]}
  - calls: *register
    for: [serviceNamespace=elasticache]
    also:
      [elasticache:DecreaseReplicaCount, elasticache:DescribeCacheClusters, elasticache:DescribeCacheParameters,
       elasticache:DescribeReplicationGroups, elasticache:IncreaseReplicaCount,
       elasticache:ModifyReplicationGroupShardConfiguration]
  - calls: *register
    for: [serviceNamespace=elasticmapreduce]
    also: [elasticmapreduce:ListInstanceGroups, elasticmapreduce:ModifyInstanceGroups]
  - calls: *register
    for: [serviceNamespace=kafka]
    also: [kafka:DescribeCluster, kafka:DescribeClusterOperation, kafka:UpdateBrokerStorage]
  - calls: *register
    for: [serviceNamespace=lambda]
    also:
      [lambda:DeleteProvisionedConcurrencyConfig, lambda:GetProvisionedConcurrencyConfig,
       lambda:PutProvisionedConcurrencyConfig]
  - calls: *register
    for: [serviceNamespace=neptune, serviceNamespace=rds]
    also: [rds:AddTagsToResource, rds:CreateDBInstance, rds:DeleteDBInstance, rds:DescribeDBClusters, rds:DescribeDBInstances]
  - {calls: *register, for: [serviceNamespace=neptune], also: [rds:DescribeDBClusterParameters]}
  - calls: *register
    for: [serviceNamespace=sagemaker]
    also: [sagemaker:DescribeEndpoint, sagemaker:DescribeEndpointConfig, sagemaker:UpdateEndpointWeightsAndCapacities]
  - calls: *register
    for: [serviceNamespace=workspaces]
    also: [workspaces:DescribeWorkspacesPools, workspaces:UpdateWorkspacesPool]
