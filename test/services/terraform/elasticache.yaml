elasticache.Cluster: {type: aws_elasticache_cluster, name: cluster_id, needs: [engine, nodeType, numCacheNodes]}
elasticache.ParameterGroup: {type: aws_elasticache_parameter_group}
elasticache.ReplicationGroup: {type: aws_elasticache_replication_group, name: replication_group_id, needs: [nodeType, description]}
elasticache.SubnetGroup: {type: aws_elasticache_subnet_group, name: name}
elasticache.User: {type: aws_elasticache_user, name: user_id, needs: [noPasswordRequired]}
elasticache.UserGroup: {type: aws_elasticache_user_group, name: user_group_id, needs: [userIds]}
