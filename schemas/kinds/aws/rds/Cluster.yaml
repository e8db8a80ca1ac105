kind: Cluster
group: rds.aws.upbound.io
plural: clusters
versions: [v1beta1, v1beta2]
about: An Aurora or Multi-AZ database cluster.
naming: user
repeat: key
onlyRise: [allocatedStorage, engineVersion]
key: [_name]
tagging: always
visibility: 5m
connection:
  {endpoint: endpoint, reader_endpoint: readerEndpoint, port: port, master_username: masterUsername,
   attribute.master_password: masterPasswordSecretRef}
stakes: {holds: its data}
normalize:
  _name: {format: lowerCase}
  iops: {omitIfZero: true}
  # RDS refuses the settings of a feature that is off.
  monitoringRoleArn: {notWith: {monitoringInterval: 0}}
  performanceInsightsKmsKeyId: {notWith: {performanceInsightsEnabled: false}}
  performanceInsightsRetentionPeriod: {omitIfZero: true, notWith: {performanceInsightsEnabled: false}}
checks:
  - atMostOne: [snapshotIdentifier, restoreToPointInTime, s3Import, replicationSourceIdentifier]
  - atMostOne: [snapshotIdentifier, restoreToPointInTime, s3Import, globalClusterIdentifier]
  - {when: {manageMasterUserPassword: true}, forbid: [masterPasswordSecretRef]}
fields:
  engine: {immutable: true, required: true, means: caseless,
           choices: [aurora, aurora-mysql, aurora-postgresql, mysql, postgres]}
  engineMode: {immutable: true, choices: [provisioned, serverless, parallelquery, global, multimaster]}
  databaseName: {immutable: true}
  masterUsername: {immutable: true}
  availabilityZones: {type: list, of: string, unordered: true, immutable: true}
  clusterScalabilityType: {immutable: true, choices: [standard, limitless]}
  dbSubnetGroupName:
    {immutable: true, means: caseless, ref: {to: rds.SubnetGroup, pins: true}, aws: {member: DBSubnetGroupName, read: DBSubnetGroup}}
  dbSystemId: {immutable: true, aws: DBSystemId}
  storageEncrypted: {type: boolean, immutable: true}
  kmsKeyId: {immutable: true, ref: {to: kms.Key, path: arn}}
  snapshotIdentifier: {immutable: true, writeOnly: true, aws: false}
  restoreToPointInTime:
    type: object
    immutable: true
    writeOnly: true
    fields:
      sourceClusterIdentifier: {ref: {to: rds.Cluster}}
      sourceClusterResourceId: {}
      restoreToTime: {}
      restoreType: {choices: [full-copy, copy-on-write]}
      useLatestRestorableTime: {type: boolean}
    aws: false
  s3Import:
    type: object
    immutable: true
    writeOnly: true
    fields:
      bucketName: {required: true, ref: {to: s3.Bucket}}
      bucketPrefix: {}
      ingestionRole: {required: true}
      sourceEngine: {required: true}
      sourceEngineVersion: {required: true}
    aws: false
  globalClusterIdentifier: {update: leave, means: caseless, reset: "", guards: its place in the global cluster}
  replicationSourceIdentifier:
    {update: promote, reset: "", guards: its replication, givesWayTo: [globalClusterIdentifier]}
  # It comes before the settings, so that an upgrade in the same edit has the new value.
  dbInstanceParameterGroupName: {writeOnly: true, update: nextUpgrade, reset: "", ref: {to: rds.ParameterGroup}, aws: false}
  engineVersion: {update: settings, interrupts: restarts the database}
  engineLifecycleSupport: {update: settings}
  dbClusterInstanceClass: {update: settings, interrupts: restarts the database, aws: DBClusterInstanceClass}
  allocatedStorage: {type: integer, update: settings}
  storageType: {update: settings}
  iops: {type: integer, update: settings}
  autoMinorVersionUpgrade: {type: boolean, update: settings, reset: true}
  backtrackWindow: {type: integer, update: settings, reset: 0, guards: its backtracking}
  backupRetentionPeriod: {type: integer, update: settings, reset: 1, guards: its backups}
  preferredBackupWindow: {update: settings}
  preferredMaintenanceWindow: {update: settings, means: caseless}
  caCertificateIdentifier: {update: settings, aws: {member: CACertificateIdentifier, read: CertificateDetails.CAIdentifier}}
  copyTagsToSnapshot: {type: boolean, update: settings, reset: false}
  databaseInsightsMode: {update: settings, choices: [standard, advanced], reset: standard}
  dbClusterParameterGroupName:
    update: settings
    means: caseless
    ref: {to: rds.ClusterParameterGroup, pins: true}
    aws: {member: DBClusterParameterGroupName, read: DBClusterParameterGroup}
  deletionProtection: {type: boolean, update: settings, reset: false, guards: its deletion protection, blocksDelete: true}
  domain: {update: settings, reset: "", aws: {read: "DomainMemberships[0].Domain", whenEmpty: none}}
  domainIamRoleName: {update: settings, aws: {member: DomainIAMRoleName, read: "DomainMemberships[0].IAMRoleName"}}
  enableGlobalWriteForwarding: {type: boolean, update: settings, reset: false, aws: {read: GlobalWriteForwardingRequested}}
  enableLocalWriteForwarding: {type: boolean, update: settings, reset: false}
  enabledCloudwatchLogsExports:
    {type: list, of: string, unordered: true, update: settings, reset: [], aws: {create: EnableCloudwatchLogsExports, update: false}}
  iamDatabaseAuthenticationEnabled:
    type: boolean
    update: settings
    reset: false
    aws: {member: EnableIAMDatabaseAuthentication, read: IAMDatabaseAuthenticationEnabled}
  manageMasterUserPassword: {type: boolean, update: settings}
  masterUserSecretKmsKeyId: {update: settings, ref: {to: kms.Key, path: arn}, aws: {read: MasterUserSecret.KmsKeyId}}
  monitoringInterval: {type: integer, update: settings, reset: 0}
  monitoringRoleArn: {update: settings, ref: {to: iam.Role, path: arn}}
  networkType: {update: settings, choices: [IPV4, DUAL], reset: IPV4}
  performanceInsightsEnabled:
    {type: boolean, update: settings, reset: false, aws: {member: EnablePerformanceInsights, read: PerformanceInsightsEnabled}}
  performanceInsightsKmsKeyId: {update: settings, ref: {to: kms.Key, path: arn}, aws: PerformanceInsightsKMSKeyId}
  performanceInsightsRetentionPeriod: {type: integer, update: settings}
  port: {type: integer, update: settings, interrupts: restarts the database}
  scalingConfiguration:
    type: object
    update: settings
    fields:
      autoPause: {type: boolean, reset: true}
      maxCapacity: {type: integer, reset: 16}
      minCapacity: {type: integer}
      secondsBeforeTimeout: {type: integer, reset: 300}
      secondsUntilAutoPause: {type: integer, reset: 300}
      timeoutAction: {choices: [ForceApplyCapacityChange, RollbackCapacityChange], reset: RollbackCapacityChange}
    aws: {read: ScalingConfigurationInfo}
  serverlessv2ScalingConfiguration:
    type: object
    update: settings
    fields:
      maxCapacity: {type: number, required: true}
      minCapacity: {type: number, required: true}
      secondsUntilAutoPause: {type: integer, reset: 300}
    aws: ServerlessV2ScalingConfiguration
  vpcSecurityGroupIds:
    type: list
    of: string
    unordered: true
    update: settings
    grants: what those groups let in
    ref: {to: ec2.SecurityGroup, name: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector, pins: true}
    aws: {read: "VpcSecurityGroups[*].VpcSecurityGroupId"}
  enableHttpEndpoint: {type: boolean, update: dataApi, reset: false, aws: {read: HttpEndpointEnabled}}
  autoGeneratePassword: {type: boolean, local: true}
  masterPasswordSecretRef:
    secretRef: true
    generatedIf: autoGeneratePassword
    writeOnly: true
    update: password
    afterCreateWith: [snapshotIdentifier, restoreToPointInTime]
    givesWayTo: [manageMasterUserPassword]
    aws: MasterUserPassword
  clusterMembers: {type: list, of: string, local: true, aws: {read: "DBClusterMembers[*].DBInstanceIdentifier"}}
  sourceRegion: {local: true}
  applyImmediately: {type: boolean, local: true}
  allowMajorVersionUpgrade: {type: boolean, local: true}
  skipFinalSnapshot: {type: boolean, local: true, aws: {delete: SkipFinalSnapshot}}
  finalSnapshotIdentifier: {local: true, aws: {delete: FinalDBSnapshotIdentifier}}
  deleteAutomatedBackups: {type: boolean, local: true, aws: {delete: DeleteAutomatedBackups}}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [masterPasswordWoSecretRef, masterPasswordWoVersion]
discover:
  terraform: aws_rds_cluster
  attributes: {_name: cluster_identifier}
  list: {call: DescribeDBClusters, items: DBClusters, as: {_name: DBClusterIdentifier}, except: {Engine: [docdb, neptune]}}
  omit: [availabilityZones]
  defaults: {engineMode: [provisioned]}
calls:
  hooks: rds.Cluster
  variables:
    immediately: [$applyImmediately, false]
  target: {DBClusterIdentifier: $_name}
  tags: {with: {ResourceName: $item.DBClusterArn}}
  create:
    call: CreateDBCluster
    omitZero: [EnableGlobalWriteForwarding, EnableLocalWriteForwarding, EnableHttpEndpoint, BacktrackWindow, ManageMasterUserPassword]
    omitWith: {ReplicationSourceIdentifier: GlobalClusterIdentifier}
  otherCreates:
    - when: [snapshotIdentifier]
      call: RestoreDBClusterFromSnapshot
      with: {DBClusterIdentifier: $_name, SnapshotIdentifier: $snapshotIdentifier}
      without:
        [allocatedStorage, autoMinorVersionUpgrade, caCertificateIdentifier, clusterScalabilityType, databaseInsightsMode,
         dbSystemId, enableGlobalWriteForwarding, enableHttpEndpoint, enableLocalWriteForwarding, globalClusterIdentifier,
         manageMasterUserPassword, masterPasswordSecretRef, masterUserSecretKmsKeyId, masterUsername,
         preferredMaintenanceWindow, replicationSourceIdentifier, storageEncrypted]
    - when: [restoreToPointInTime]
      call: RestoreDBClusterToPointInTime
      optional:
        SourceDBClusterIdentifier: $restoreToPointInTime.sourceClusterIdentifier
        SourceDbClusterResourceId: $restoreToPointInTime.sourceClusterResourceId
        RestoreToTime: $restoreToPointInTime.restoreToTime
        RestoreType: $restoreToPointInTime.restoreType
        UseLatestRestorableTime: $restoreToPointInTime.useLatestRestorableTime
      omitZero: [UseLatestRestorableTime]
      needs:
        oneOf: [SourceDBClusterIdentifier, SourceDbClusterResourceId]
        refuse: "restoreToPointInTime names no source: give it sourceClusterIdentifier"
      without:
        [allocatedStorage, autoMinorVersionUpgrade, availabilityZones, caCertificateIdentifier, clusterScalabilityType,
         databaseInsightsMode, databaseName, dbSystemId, enableGlobalWriteForwarding, enableHttpEndpoint,
         enableLocalWriteForwarding, engine, engineVersion, globalClusterIdentifier, manageMasterUserPassword,
         masterPasswordSecretRef, masterUserSecretKmsKeyId, masterUsername, preferredMaintenanceWindow,
         replicationSourceIdentifier, storageEncrypted]
    - when: [s3Import]
      call: RestoreDBClusterFromS3
      optional:
        S3BucketName: $s3Import.bucketName
        S3Prefix: $s3Import.bucketPrefix
        S3IngestionRoleArn: $s3Import.ingestionRole
        SourceEngine: $s3Import.sourceEngine
        SourceEngineVersion: $s3Import.sourceEngineVersion
      without:
        [allocatedStorage, autoMinorVersionUpgrade, caCertificateIdentifier, clusterScalabilityType, databaseInsightsMode,
         dbClusterInstanceClass, dbSystemId, enableGlobalWriteForwarding, enableHttpEndpoint, enableLocalWriteForwarding,
         engineMode, globalClusterIdentifier, iops, monitoringInterval, monitoringRoleArn, performanceInsightsEnabled,
         performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod, replicationSourceIdentifier, scalingConfiguration]
  read:
    call: DescribeDBClusters
    items: DBClusters
    batch: {by: _name, member: DBClusterIdentifier, size: 100, with: {Filters: [{Name: db-cluster-id, Values: $batch}]}}
  ready: {Status: [available, backing-up, stopped, storage-optimization]}
  pending:
    Status:
      [creating, modifying, deleting, deleted, starting, stopping, rebooting, renaming, upgrading, maintenance, backtracking,
       failing-over, migrating, preparing-data-migration, promoting, resetting-master-credentials, scaling-compute,
       scaling-storage, update-iam-db-auth, configuring-iam-database-auth, configuring-enhanced-monitoring]
  failed:
    Status:
      [failed, cloning-failed, migration-failed, upgrade-failed, inaccessible-encryption-credentials,
       inaccessible-encryption-credentials-recoverable, incompatible-network, incompatible-parameters, incompatible-restore]
  status:
    arn: DBClusterArn
    caCertificateValidTill: CertificateDetails.ValidTill
    clusterResourceId: DbClusterResourceId
    endpoint: Endpoint
    engineVersionActual: EngineVersion
    hostedZoneId: HostedZoneId
    iamRoles: "AssociatedRoles[*].RoleArn"
    readerEndpoint: ReaderEndpoint
    upgradeRolloutOrder: UpgradeRolloutOrder
    "masterUserSecret[0].kmsKeyId": MasterUserSecret.KmsKeyId
    "masterUserSecret[0].secretArn": MasterUserSecret.SecretArn
    "masterUserSecret[0].secretStatus": MasterUserSecret.SecretStatus
  queued: PendingModifiedValues
  switches:
    manageMasterUserPassword: {at: MasterUserSecret}
    enableLocalWriteForwarding: {at: LocalWriteForwardingStatus, trueFor: [enabled, enabling, requested]}
  respelled:
    domainIamRoleName: {onlyWith: domain}
  updates:
    settings:
      call: ModifyDBCluster
      with: &modify {DBClusterIdentifier: $_name, ApplyImmediately: $immediately}
      changedOnly: true
      together:
        - [monitoringInterval, monitoringRoleArn]
        - [performanceInsightsEnabled, performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod, databaseInsightsMode]
        - [manageMasterUserPassword, masterUserSecretKmsKeyId]
        - [domain, domainIamRoleName]
      delta:
        field: enabledCloudwatchLogsExports
        add: CloudwatchLogsExportConfiguration.EnableLogTypes
        remove: CloudwatchLogsExportConfiguration.DisableLogTypes
      alongWith: {EngineVersion: {AllowMajorVersionUpgrade: $allowMajorVersionUpgrade}}
    password: {call: ModifyDBCluster, with: *modify, changedOnly: true}
  delete:
    call: DeleteDBCluster
    underWay: {Status: [deleting]}
    omitWith: {FinalDBSnapshotIdentifier: SkipFinalSnapshot}
    needs:
      oneOf: [SkipFinalSnapshot, FinalDBSnapshotIdentifier]
      refuse: "deleting the cluster loses its data: give finalSnapshotIdentifier, or set skipFinalSnapshot: true"
    users: # a Multi-AZ cluster's instances go with it
      - {unless: [dbClusterInstanceClass], items: DBClusterMembers, id: DBInstanceIdentifier, what: the instance}
