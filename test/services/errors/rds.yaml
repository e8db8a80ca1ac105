absent:
  [DBClusterNotFoundFault, DBInstanceNotFound, DBParameterGroupNotFound@*ParameterGroup*, DBProxyNotFoundFault@De*,
   DBProxyNotFoundFault@ModifyDBProxy, DBProxyTargetGroupNotFoundFault@De*, DBProxyTargetNotFoundFault,
   DBSubnetGroupNotFoundFault@*SubnetGroup*, OptionGroupNotFoundFault@*OptionGroup*, ResourceNotFoundFault]
conflict:
  [DBClusterAlreadyExistsFault, DBInstanceAlreadyExists, DBParameterGroupAlreadyExists, DBProxyAlreadyExistsFault,
   DBProxyTargetAlreadyRegisteredFault, DBSubnetGroupAlreadyExists, OptionGroupAlreadyExistsFault]
not yet:
  [InsufficientDBInstanceCapacity, InvalidDBCapacityReservationState, InvalidDBClusterEndpointStateFault,
   InvalidDBClusterStateFault, InvalidDBInstanceState, InvalidDBSecurityGroupState,
   InvalidDBSubnetGroupStateFault, InvalidDBSubnetStateFault, BackupPolicyNotFoundFault,
   BlueGreenDeploymentNotFoundFault, BranchNotFound, CertificateNotFound, DBCapacityReservationNotFound,
   DBClusterGroupAutomatedBackupNotFound, DBClusterGroupNotFound, DBClusterGroupSnapshotNotFound,
   DBParameterGroupNotFound, DBProxyEndpointNotFoundFault, DBProxyNotFoundFault,
   DBProxyTargetGroupNotFoundFault, DBSecurityGroupNotFound, DBShardGroupNotFound, DBSnapshotNotFound,
   DBSnapshotTenantDatabaseNotFoundFault, DataGroupNotFoundFault, DomainNotFoundFault,
   IntegrationNotFoundFault, OptionGroupNotFoundFault, TenantDatabaseNotFound,
   DBClusterAutomatedBackupNotFoundFault, DBClusterParameterGroupNotFound, DBClusterSnapshotNotFoundFault,
   DBInstanceAutomatedBackupNotFound, DBSubnetGroupNotFoundFault, GlobalClusterNotFoundFault,
   InsufficientDBClusterCapacityFault, InvalidDBClusterSnapshotStateFault, InvalidDBParameterGroupState,
   InvalidDBProxyStateFault, InvalidDBSnapshotState, InvalidGlobalClusterStateFault, InvalidOptionGroupStateFault,
   InvalidResourceStateFault, DBClusterNotFoundFault@Create*, DBClusterNotFoundFault@Promote*,
   DBClusterNotFoundFault@Register*, DBClusterNotFoundFault@RemoveFrom*, DBClusterNotFoundFault@Restore*,
   DBInstanceNotFound@Create*, DBInstanceNotFound@Promote*, DBInstanceNotFound@Register*, DBInstanceNotFound@Restore*]
denied: [AuthorizationNotFound]
