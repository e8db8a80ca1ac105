permissions:
  - {calls: [Create*], also: [elasticache:AddTagsToResource]}
  - {calls: [Create*], also: [iam:CreateServiceLinkedRole], to: [elasticache.amazonaws.com]}
  - {calls: [CreateReplicationGroup], for: [kmsKeyId], also: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKey]}
  - {calls: &creates [CreateCacheCluster, CreateReplicationGroup], for: [snapshotArns], also: [s3:GetObject]}
  - calls: *creates
    for: [logDeliveryConfiguration]
    also:
      [firehose:TagDeliveryStream, logs:CreateLogDelivery, logs:DeleteLogDelivery, logs:DescribeLogGroups,
       logs:DescribeResourcePolicies, logs:GetLogDelivery, logs:ListLogDeliveries, logs:PutResourcePolicy, logs:UpdateLogDelivery]
  - {calls: [DeleteCacheCluster, DeleteReplicationGroup], for: [finalSnapshotIdentifier], also: [elasticache:CreateSnapshot]}

calls:
  tags: {read: TagList, keys: TagKeys, set: AddTagsToResource, remove: RemoveTagsFromResource, with: {ResourceName: $item.ARN}}

errors:
  # Other calls say these of something that the request names, or of an object too busy to be tagged.
  - {codes: [CacheClusterNotFound], calls: ["*CacheCluster", DescribeCacheClusters], is: absent}
  - {codes: [CacheParameterGroupNotFound], calls: ["*CacheParameter*"], is: absent}
  - {codes: [CacheSubnetGroupNotFoundFault], calls: ["*CacheSubnetGroup*"], is: absent}
  - {codes: [ReplicationGroupNotFoundFault], calls: [DeleteReplicationGroup, DescribeReplicationGroups, ModifyReplicationGroup*], is: absent}
  - {codes: [UserGroupNotFound], calls: ["*UserGroup*"], is: absent}
  - {codes: [UserNotFound], calls: ["*User", DescribeUsers], is: absent}
  - {codes: [InvalidCacheClusterState], saying: serving as primary, is: invalid, advice: &member delete its replication group instead}
  - {codes: [InvalidCacheClusterState], saying: only member of a replication group, is: invalid, advice: *member}
  - {codes: [InvalidVPCNetworkStateFault], is: invalid}
  - {codes: [Invalid*State, Invalid*StateFault], is: not yet}
  - {codes: [CacheSubnetGroupInUse, DefaultUserAssociatedToUserGroup], is: not yet, advice: "if this lasts, remove what still uses it"}
  - {codes: [InsufficientCacheClusterCapacity], is: not yet, advice: "if this lasts, choose another nodeType or zone"}
  - {codes: [SnapshotAlreadyExistsFault], is: invalid, advice: choose another finalSnapshotIdentifier}
  - codes: [InvalidParameterValue]
    calls: [ResetCacheParameterGroup]
    saying: Parameter reserved-memory doesn
    is: invalid
    advice: "ElastiCache can't reset reserved-memory: keep it in parameter, with the value 0"
  - {codes: [DefaultUserRequired], is: invalid, advice: add a user whose userName is default to userIds}
