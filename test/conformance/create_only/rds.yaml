SubnetGroup:
  type: AWS::RDS::DBSubnetGroup
  names: {_name: DBSubnetGroupName}
Instance:
  type: AWS::RDS::DBInstance
  names: {identifier: DBInstanceIdentifier, username: MasterUsername, name: DBName, snapshotIdentifier: DBSnapshotIdentifier}
  differs:
    DBClusterIdentifier: Crossplane has another kind for a cluster's instances.
    DBSystemId: Crossplane has no such field.
    SourceRegion: Crossplane has no such field.
    dbSubnetGroupName: ModifyDBInstance moves the instance and keeps its data.
    restoreToPointInTime: CloudFormation has its members as properties.
    s3Import: CloudFormation has no such property.
Cluster:
  type: AWS::RDS::DBCluster
  names: {_name: DBClusterIdentifier}
  differs:
    PubliclyAccessible: Crossplane has no such field.
    RestoreToTime: &member It is a member of restoreToPointInTime.
    RestoreType: *member
    SourceDBClusterIdentifier: *member
    SourceDbClusterResourceId: *member
    UseLatestRestorableTime: *member
    restoreToPointInTime: CloudFormation has its members as properties.
    s3Import: CloudFormation has no such property.
    sourceRegion: It has no effect.
ClusterInstance:
  type: AWS::RDS::DBInstance
  names: {_name: DBInstanceIdentifier, clusterIdentifier: DBClusterIdentifier}
  differs:
    BackupTarget: &plain A cluster's instance has no such field.
    CharacterSetName: *plain
    DBName: *plain
    DBSystemId: *plain
    KmsKeyId: *plain
    MasterUsername: *plain
    NcharCharacterSetName: *plain
    SourceRegion: *plain
    StorageEncrypted: *plain
    Timezone: *plain
ParameterGroup: {type: "AWS::RDS::DBParameterGroup", names: {_name: DBParameterGroupName}}
ClusterParameterGroup: {type: "AWS::RDS::DBClusterParameterGroup", names: {_name: DBClusterParameterGroupName}}
OptionGroup: {names: {_name: OptionGroupName}}
Proxy: {type: "AWS::RDS::DBProxy", names: {_name: DBProxyName}}
ProxyDefaultTargetGroup:
  type: AWS::RDS::DBProxyTargetGroup
  differs: {TargetGroupName: It is always default.}
ProxyTarget:
  type: AWS::RDS::DBProxyTargetGroup
  differs:
    dbClusterIdentifier: &target CloudFormation has the targets as a list in their group.
    dbInstanceIdentifier: *target
