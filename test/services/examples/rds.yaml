listings:
  describe_db_clusters: "DBClusters[].DBClusterArn"
  describe_db_cluster_parameter_groups: "DBClusterParameterGroups[].DBClusterParameterGroupArn"
  describe_db_instances: "DBInstances[].DBInstanceArn"
  describe_db_parameter_groups: "DBParameterGroups[?!starts_with(DBParameterGroupName, 'default.')].DBParameterGroupArn"
  describe_db_proxies: "DBProxies[].DBProxyArn"
  describe_db_subnet_groups: "DBSubnetGroups[].DBSubnetGroupArn"
