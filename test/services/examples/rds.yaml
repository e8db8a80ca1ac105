listings:
  describe_db_clusters: "DBClusters[].DBClusterArn"
  describe_db_cluster_parameter_groups: "DBClusterParameterGroups[].DBClusterParameterGroupArn"
  describe_db_instances: "DBInstances[].DBInstanceArn"
  describe_db_parameter_groups: "DBParameterGroups[?!starts_with(DBParameterGroupName, 'default.')].DBParameterGroupArn"
  describe_db_proxies: "DBProxies[].DBProxyName"
  describe_db_subnet_groups: "DBSubnetGroups[].DBSubnetGroupArn"
parts:
  describe_db_proxies:
    - {call: describe_db_proxy_targets, by: DBProxyName, at: "Targets[].RdsResourceId"}
    - {call: describe_db_proxy_target_groups, by: DBProxyName, at: "TargetGroups[].ConnectionPoolConfig.SessionPinningFilters[]"}
fails:
  "next/examples/aws/rds/namespaced/*/parametergroup-loopfix.yaml":
    because: One of its groups names a namespaced ProviderConfig that the file lacks.
