absent: [DBInstanceNotFound, DBSubnetGroupNotFoundFault]
conflict: [DBInstanceAlreadyExists, DBSubnetGroupAlreadyExists]
not yet:
  [InsufficientDBInstanceCapacity, InvalidDBCapacityReservationState, InvalidDBClusterEndpointStateFault,
   InvalidDBClusterStateFault, InvalidDBInstanceState, InvalidDBSecurityGroupState,
   InvalidDBSubnetGroupStateFault, InvalidDBSubnetStateFault, BackupPolicyNotFoundFault,
   BlueGreenDeploymentNotFoundFault, BranchNotFound, CertificateNotFound, DBCapacityReservationNotFound,
   DBClusterGroupAutomatedBackupNotFound, DBClusterGroupNotFound, DBClusterGroupSnapshotNotFound,
   DBClusterNotFoundFault, DBParameterGroupNotFound, DBProxyEndpointNotFoundFault, DBProxyNotFoundFault,
   DBProxyTargetGroupNotFoundFault, DBSecurityGroupNotFound, DBShardGroupNotFound, DBSnapshotNotFound,
   DBSnapshotTenantDatabaseNotFoundFault, DataGroupNotFoundFault, DomainNotFoundFault,
   IntegrationNotFoundFault, OptionGroupNotFoundFault, TenantDatabaseNotFound]
denied: [AuthorizationNotFound]
