permissions:
  - {calls: [CreateCluster, CreateService, RegisterTaskDefinition], also: [ecs:TagResource]}
  - {calls: [CreateCluster, CreateService], also: [iam:CreateServiceLinkedRole], to: [ecs.amazonaws.com]}
  # To run a task definition is to pass its roles.
  - {calls: [CreateService, UpdateService], also: [iam:PassRole], to: [ecs-tasks.amazonaws.com, ecs.amazonaws.com]}
  - {calls: [RegisterTaskDefinition], for: ["*RoleArn"], also: [iam:PassRole], to: [ecs-tasks.amazonaws.com]}
  - calls: [CreateCluster, UpdateCluster]
    for: [serviceConnectDefaults]
    also: [servicediscovery:CreateHttpNamespace, servicediscovery:GetNamespace, servicediscovery:ListNamespaces]
  - {calls: [CreateCluster, UpdateCluster], for: [managedStorageConfiguration], also: [kms:DescribeKey]}

calls:
  camelCase: true
  ready: {status: [ACTIVE]}
  tags: {member: tags, key: key, value: value, keys: tagKeys, set: TagResource, remove: UntagResource}

errors:
  - {codes: [ClusterNotFoundException], calls: [CreateService], is: not yet, advice: "if this lasts, check the cluster's name"}
  - {codes: [ClusterNotFoundException, ServiceNotFoundException], is: absent}
  - {codes: [ClientException], calls: [DescribeTaskDefinition], saying: unable to describe task definition, is: absent}
  - {codes: [ClientException], saying: too many concurrent attempts, is: throttled}
  - codes: [ClusterContains*]
    is: not yet
    advice: if this lasts, stop its tasks and remove its services, instances and capacity providers
  - {codes: [UpdateInProgressException, ServiceNotActiveException], is: not yet}
  - {codes: &bad-parameter [InvalidParameterException], saying: not idempotent, is: conflict}
  - {codes: *bad-parameter, saying: still draining, is: not yet}
  - {codes: *bad-parameter, saying: while deployments are active, is: not yet}
  - {codes: *bad-parameter, saying: unable to assume, is: not yet, advice: &role "if this lasts, check the role and its trust policy"}
  - {codes: *bad-parameter, saying: role being passed has the proper permissions, is: not yet, advice: *role}
  - codes: *bad-parameter
    saying: does not have an associated load balancer
    is: not yet
    advice: if this lasts, give the target group a listener
