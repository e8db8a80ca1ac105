terraform-provider-aws 5.31: [elasticache.Cluster, elasticache.ParameterGroup, elasticache.ReplicationGroup, elasticache.SubnetGroup, elasticache.User, elasticache.UserGroup]
