kind: Target
group: appautoscaling.aws.upbound.io
plural: targets
versions: [v1beta1]
about: The limits within which a capacity, such as an ECS service's count of tasks, may be scaled.
naming: key
repeat: key
key: [serviceNamespace, resourceId, scalableDimension]
tagging: always
visibility: 2m
disposable: true
fields:
  serviceNamespace:
    immutable: true
    required: true
    choices:
      [appstream, cassandra, comprehend, custom-resource, dynamodb, ec2, ecs, elasticache, elasticmapreduce, kafka, lambda,
       neptune, rds, sagemaker, workspaces]
  resourceId: {immutable: true, required: true}
  scalableDimension: {immutable: true, required: true}
  minCapacity: {type: integer, required: true, update: settings}
  maxCapacity: {type: integer, required: true, update: settings}
  # Most services use their service-linked role whatever is sent, and reads show that one.
  roleArn: {update: settings, writeOnly: true, ref: {to: iam.Role, path: arn}, aws: RoleARN}
  suspendedState:
    type: object
    update: settings
    reset: {dynamicScalingInSuspended: false, dynamicScalingOutSuspended: false, scheduledScalingSuspended: false}
    fields:
      dynamicScalingInSuspended: {type: boolean}
      dynamicScalingOutSuspended: {type: boolean}
      scheduledScalingSuspended: {type: boolean}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_appautoscaling_target
  list:
    call: DescribeScalableTargets
    with: {ServiceNamespace: $item}
    items: ScalableTargets
    as: {serviceNamespace: ServiceNamespace, resourceId: ResourceId, scalableDimension: ScalableDimension}
    each: [appstream, cassandra, comprehend, custom-resource, dynamodb, ec2, ecs, elasticache, elasticmapreduce, kafka, lambda, neptune, rds, sagemaker, workspaces]
calls:
  id: "${serviceNamespace}/${resourceId}/${scalableDimension}"
  target: {ServiceNamespace: $serviceNamespace, ResourceId: $resourceId, ScalableDimension: $scalableDimension}
  birth: ScalableTargetARN
  tags: {map: true, with: &arn {ResourceARN: $item.ScalableTargetARN}, set: TagResource, remove: UntagResource, keys: TagKeys}
  create: {call: RegisterScalableTarget, overwrites: true}
  read:
    call: DescribeScalableTargets
    with: {ServiceNamespace: $serviceNamespace, ResourceIds: [$resourceId], ScalableDimension: $scalableDimension}
    items: ScalableTargets
    batch: {by: resourceId, member: ResourceId, with: {ServiceNamespace: $serviceNamespace, ResourceIds: $batch}, size: 50}
  also:
    - {call: ListTagsForResource, with: *arn, justTags: true}
  status: {id: ResourceId, arn: ScalableTargetARN, roleArn: RoleARN}
  updates:
    settings: {call: RegisterScalableTarget, readsFirst: true}
  delete: {call: DeregisterScalableTarget}
