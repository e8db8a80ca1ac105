SubnetGroup: {names: {_name: CacheSubnetGroupName}}
ParameterGroup:
  names: {family: CacheParameterGroupFamily}
  differs:
    name: CloudFormation makes the name up.
    description: no call changes it
User: {names: {_name: UserId}}
UserGroup: {names: {_name: UserGroupId}}
Cluster:
  type: AWS::ElastiCache::CacheCluster
  names: {_name: ClusterName, subnetGroupName: CacheSubnetGroupName, availabilityZone: PreferredAvailabilityZone}
  differs:
    availabilityZone: no call moves a node
    outpostMode: no call changes it
    preferredOutpostArn: no call changes it
    replicationGroupId: no call moves a cluster to another group
    transitEncryptionEnabled: ModifyCacheCluster lacks it
ReplicationGroup:
  names: {_name: ReplicationGroupId, subnetGroupName: CacheSubnetGroupName}
  differs:
    nodeGroupConfiguration: It is the first layout. numNodeGroups and replicasPerNodeGroup change a running group.
    preferredCacheClusterAzs: It only places new nodes, as in Crossplane.
    replicasPerNodeGroup: IncreaseReplicaCount and DecreaseReplicaCount change it.
