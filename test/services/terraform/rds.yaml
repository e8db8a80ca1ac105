rds.Instance:
  type: aws_db_instance
  import: "{identifier}"
  needs: [engine, allocatedStorage, username, passwordSecretRef]
rds.SubnetGroup: {type: aws_db_subnet_group, name: name}
rds.Cluster: {type: aws_rds_cluster, name: cluster_identifier, needs: [masterUsername, masterPasswordSecretRef]}
rds.ClusterInstance: {type: aws_rds_cluster_instance, name: identifier}
rds.ClusterParameterGroup: {type: aws_rds_cluster_parameter_group, name: name}
rds.OptionGroup: {type: aws_db_option_group, name: name}
rds.ParameterGroup: {type: aws_db_parameter_group, name: name}
rds.Proxy: {type: aws_db_proxy, name: name, needs: [auth]}
rds.ProxyDefaultTargetGroup: {type: aws_db_proxy_default_target_group, needs: [connectionPoolConfig]}
rds.ProxyTarget: {type: aws_db_proxy_target, needs: [dbClusterIdentifier]}
