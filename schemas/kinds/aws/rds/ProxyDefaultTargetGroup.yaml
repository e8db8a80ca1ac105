kind: ProxyDefaultTargetGroup
group: rds.aws.upbound.io
plural: proxydefaulttargetgroups
versions: [v1beta1, v1beta2]
about: The settings of a proxy's pool of connections.
naming: key
repeat: key
key: [dbProxyName]
disposable: true
stakes: {partOf: dbProxyName}
fields:
  dbProxyName: {immutable: true, required: true, ref: {to: rds.Proxy}, aws: {member: DBProxyName, read: $dbProxyName}}
  connectionPoolConfig:
    type: object
    update: pool
    fields:
      connectionBorrowTimeout: {type: integer}
      initQuery: {}
      maxConnectionsPercent: {type: integer}
      maxIdleConnectionsPercent: {type: integer}
      sessionPinningFilters: {type: list, of: {choices: [EXCLUDE_VARIABLE_SETS]}, unordered: true}
    reset:
      {connectionBorrowTimeout: 120, initQuery: "", maxConnectionsPercent: 100, maxIdleConnectionsPercent: 50, sessionPinningFilters: []}
    aws: {read: "TargetGroups[0].ConnectionPoolConfig"}
discover:
  terraform: aws_db_proxy_default_target_group
  in: dbProxyName
calls:
  id: $dbProxyName
  target: {DBProxyName: $dbProxyName, TargetGroupName: default}
  setting:
    stock: # the smaller figures are SQL Server's
      "TargetGroups[0].ConnectionPoolConfig.ConnectionBorrowTimeout": 120
      "TargetGroups[0].ConnectionPoolConfig.InitQuery": [null, ""]
      "TargetGroups[0].ConnectionPoolConfig.MaxConnectionsPercent": [100, 10]
      "TargetGroups[0].ConnectionPoolConfig.MaxIdleConnectionsPercent": [50, 5]
      "TargetGroups[0].ConnectionPoolConfig.SessionPinningFilters": [null, []]
  create:
    call: ModifyDBProxyTargetGroup
    overwrites: true
    alongWith: &limit {ConnectionPoolConfig.MaxIdleConnectionsPercent: {ConnectionPoolConfig.MaxConnectionsPercent: 100}}
  read: {call: DescribeDBProxyTargetGroups}
  pending: {"TargetGroups[0].Status": [creating, modifying]}
  status: {arn: "TargetGroups[0].TargetGroupArn", name: "TargetGroups[0].TargetGroupName"}
  updates:
    pool: {call: ModifyDBProxyTargetGroup, alongWith: *limit}
  # The group lasts as long as its proxy, so a delete gives it the settings of a new one.
  delete:
    call: ModifyDBProxyTargetGroup
    with:
      DBProxyName: $dbProxyName
      TargetGroupName: default
      ConnectionPoolConfig:
        {ConnectionBorrowTimeout: 120, InitQuery: "", MaxConnectionsPercent: 100, MaxIdleConnectionsPercent: 50, SessionPinningFilters: []}
