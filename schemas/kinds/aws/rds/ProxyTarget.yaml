kind: ProxyTarget
group: rds.aws.upbound.io
plural: proxytargets
versions: [v1beta1]
about: The instance or cluster behind a proxy.
naming: key
repeat: key
key: [dbProxyName, targetGroupName, dbInstanceIdentifier, dbClusterIdentifier]
deleteFirst: [dbInstanceIdentifier, dbClusterIdentifier] # a proxy serves one database at a time
stakes: {partOf: dbProxyName}
normalize:
  dbInstanceIdentifier: {format: lowerCase}
  dbClusterIdentifier: {format: lowerCase}
fields:
  dbProxyName: {immutable: true, required: true, ref: {to: rds.Proxy}, aws: {member: DBProxyName, read: $dbProxyName}}
  targetGroupName: {immutable: true, required: true, aws: {read: $targetGroupName}}
  dbInstanceIdentifier:
    {immutable: true, reset: "", ref: {to: rds.Instance, path: identifier}, aws: {member: false, read: $dbInstanceIdentifier}}
  dbClusterIdentifier: {immutable: true, reset: "", aws: {member: false, read: $dbClusterIdentifier}}
checks:
  - exactlyOne: [dbInstanceIdentifier, dbClusterIdentifier]
discover:
  terraform: aws_db_proxy_target
  in: dbProxyName
  list:
    - call: DescribeDBProxyTargets
      with: {DBProxyName: $dbProxyName}
      items: Targets
      only: {Type: TRACKED_CLUSTER}
      as: {dbClusterIdentifier: RdsResourceId}
      gives: &group {targetGroupName: default}
    - call: DescribeDBProxyTargets
      with: {DBProxyName: $dbProxyName}
      items: Targets
      only: {Type: RDS_INSTANCE}
      except: {TrackedClusterId: {matches: ".+"}}
      as: {dbInstanceIdentifier: RdsResourceId}
      gives: *group
calls:
  variables:
    database: [{type: TRACKED_CLUSTER, name: $dbClusterIdentifier}, {type: RDS_INSTANCE, name: $dbInstanceIdentifier}]
  id: "${dbProxyName}/${targetGroupName}/${database.type}/${database.name}"
  target: {DBProxyName: $dbProxyName, TargetGroupName: $targetGroupName}
  create:
    call: RegisterDBProxyTargets
    optional: &database {DBClusterIdentifiers: [$dbClusterIdentifier], DBInstanceIdentifiers: [$dbInstanceIdentifier]}
  read: {call: DescribeDBProxyTargets, items: Targets, match: {Type: $database.type, RdsResourceId: $database.name}}
  status:
    endpoint: Endpoint
    port: Port
    rdsResourceId: RdsResourceId
    targetArn: TargetArn
    trackedClusterId: TrackedClusterId
    type: Type
  delete: {call: DeregisterDBProxyTargets, optional: *database}
