terraform-provider-aws 5.31:
  [rds.Cluster, rds.ClusterInstance, rds.ClusterParameterGroup, rds.Instance, rds.OptionGroup, rds.ParameterGroup,
   rds.Proxy, rds.ProxyDefaultTargetGroup, rds.ProxyTarget, rds.SubnetGroup]
