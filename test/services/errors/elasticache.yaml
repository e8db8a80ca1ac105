absent:
  ["CacheClusterNotFound@*CacheCluster", CacheClusterNotFound@DescribeCacheClusters, "CacheParameterGroupNotFound@*CacheParameter*",
   "CacheSubnetGroupNotFoundFault@*CacheSubnetGroup*", "ReplicationGroupNotFoundFault@De*ReplicationGroup*",
   "ReplicationGroupNotFoundFault@ModifyReplicationGroup*", "UserGroupNotFound@*UserGroup*", "UserNotFound@*User", UserNotFound@DescribeUsers]
conflict:
  [CacheClusterAlreadyExists, CacheParameterGroupAlreadyExists, CacheSubnetGroupAlreadyExists, ReplicationGroupAlreadyExists,
   UserAlreadyExists, UserGroupAlreadyExists]
not yet:
  [CacheClusterNotFound, CacheParameterGroupNotFound, CacheSecurityGroupNotFound, CacheSubnetGroupInUse, CacheSubnetGroupNotFoundFault,
   DefaultUserAssociatedToUserGroup, GlobalReplicationGroupNotFoundFault, InsufficientCacheClusterCapacity, InvalidCacheClusterState,
   InvalidCacheParameterGroupState, InvalidCacheSecurityGroupState, InvalidGlobalReplicationGroupState, InvalidReplicationGroupState,
   InvalidServerlessCacheSnapshotStateFault, InvalidServerlessCacheStateFault, InvalidUserGroupState, InvalidUserState,
   ReplicationGroupNotFoundFault, ReservedCacheNodeNotFound, ServerlessCacheNotFoundFault, ServerlessCacheSnapshotNotFoundFault,
   ServiceLinkedRoleNotFoundFault, SnapshotNotFoundFault, TagNotFound, UserGroupNotFound, UserNotFound]
