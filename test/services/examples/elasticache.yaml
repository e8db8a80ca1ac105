listings:
  describe_cache_clusters: "CacheClusters[].ARN"
  describe_cache_parameter_groups: "CacheParameterGroups[].ARN"
  describe_cache_subnet_groups: "CacheSubnetGroups[].ARN"
  describe_replication_groups: "ReplicationGroups[].ARN"
  describe_user_groups: "UserGroups[].ARN"
  describe_users: "Users[].ARN"
