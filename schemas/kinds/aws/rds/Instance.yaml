kind: Instance
group: rds.aws.upbound.io
plural: instances
versions: [v1beta1, v1beta2, v1beta3]
about: A managed relational database server.
naming: cloud
repeat: key
onlyRise: [allocatedStorage, engineVersion]
key: [identifier]
tagging: always
visibility: 5m
connection:
  {endpoint: endpoint, address: address, host: address, port: port, username: username,
   password: passwordSecretRef, attribute.password: passwordSecretRef}
stakes: {holds: its data}
normalize:
  availabilityZone: {notWith: {multiAz: true}} # RDS chooses the zone, and moves it at each failover
checks:
  - atMostOne: [snapshotIdentifier, restoreToPointInTime, s3Import, replicateSourceDb]
fields:
  identifier: {immutable: true, means: caseless, default: $name, aws: DBInstanceIdentifier}
  engine: {immutable: true, means: caseless}
  dbName: {immutable: true, means: caseless, givesWayTo: [name], aws: DBName}
  name: {immutable: true, means: caseless, givesWayTo: [dbName], aws: DBName} # v1beta1's name for dbName
  username: {immutable: true, aws: MasterUsername}
  availabilityZone: {immutable: true}
  backupTarget: {immutable: true}
  characterSetName: {immutable: true}
  ncharCharacterSetName: {immutable: true}
  customIamInstanceProfile: {immutable: true}
  timezone: {immutable: true}
  storageEncrypted: {type: boolean, immutable: true}
  kmsKeyId: {immutable: true, ref: {to: kms.Key, path: arn}}
  snapshotIdentifier: {immutable: true, writeOnly: true, aws: false}
  restoreToPointInTime:
    type: object
    immutable: true
    writeOnly: true
    fields:
      sourceDbInstanceIdentifier: {}
      sourceDbiResourceId: {}
      sourceDbInstanceAutomatedBackupsArn: {}
      restoreTime: {}
      useLatestRestorableTime: {type: boolean}
    aws: false
  s3Import:
    type: object
    immutable: true
    writeOnly: true
    fields:
      bucketName: {required: true}
      bucketPrefix: {}
      ingestionRole: {required: true}
      sourceEngine: {required: true}
      sourceEngineVersion: {required: true}
    aws: false
  replicateSourceDb:
    update: promote
    means: caseless
    reset: ""
    guards: its replication
    interrupts: restarts the database
    ref: {to: rds.Instance, path: identifier}
    aws: {member: false, read: ReadReplicaSourceDBInstanceIdentifier}
  replicaMode: {update: settings, choices: [open-read-only, mounted], aws: {create: false}}
  upgradeStorageConfig: {type: boolean, local: true}
  instanceClass: {interrupts: restarts the database, required: true, update: settings, aws: DBInstanceClass}
  engineVersion: {update: settings, interrupts: restarts the database}
  engineLifecycleSupport: {update: settings}
  allocatedStorage: {type: integer, update: settings}
  maxAllocatedStorage: {type: integer, update: settings, reset: 0}
  storageType: {update: settings}
  iops: {type: integer, update: settings}
  storageThroughput: {type: integer, update: settings}
  dedicatedLogVolume: {type: boolean, update: settings, reset: false}
  autoMinorVersionUpgrade: {type: boolean, update: settings, reset: true}
  backupRetentionPeriod: {guards: its backups, type: integer, update: settings, reset: 1}
  backupWindow: {update: settings, aws: PreferredBackupWindow}
  maintenanceWindow: {update: settings, means: caseless, aws: PreferredMaintenanceWindow}
  caCertIdentifier: {update: settings, aws: CACertificateIdentifier}
  copyTagsToSnapshot: {type: boolean, update: settings, reset: false}
  customerOwnedIpEnabled:
    {type: boolean, update: settings, reset: false, aws: {member: EnableCustomerOwnedIp, read: CustomerOwnedIpEnabled}}
  databaseInsightsMode: {update: settings, reset: standard}
  dbSubnetGroupName:
    update: settings
    interrupts: moves the database to other subnets
    means: caseless
    ref: {to: rds.SubnetGroup, pins: true}
    aws: {member: DBSubnetGroupName, read: DBSubnetGroup.DBSubnetGroupName}
  deletionProtection: {guards: its deletion protection, blocksDelete: true, type: boolean, update: settings, reset: false}
  domain: {update: settings, grants: access to the directory's users, aws: {read: "DomainMemberships[0].Domain"}}
  domainAuthSecretArn: {update: settings, aws: {read: "DomainMemberships[0].AuthSecretArn"}}
  domainDnsIps: {type: list, of: string, update: settings, aws: {read: "DomainMemberships[0].DnsIps"}}
  domainFqdn: {update: settings, grants: access to the directory's users, aws: {read: "DomainMemberships[0].FQDN"}}
  domainIamRoleName: {update: settings, aws: {member: DomainIAMRoleName, read: "DomainMemberships[0].IAMRoleName"}}
  domainOu: {update: settings, aws: {read: "DomainMemberships[0].OU"}}
  enabledCloudwatchLogsExports:
    type: list
    of: string
    unordered: true
    update: settings
    reset: []
    aws: {create: EnableCloudwatchLogsExports, update: false}
  iamDatabaseAuthenticationEnabled:
    type: boolean
    update: settings
    reset: false
    aws: {member: EnableIAMDatabaseAuthentication, read: IAMDatabaseAuthenticationEnabled}
  licenseModel: {update: settings}
  manageMasterUserPassword: {type: boolean, update: settings}
  masterUserSecretKmsKeyId: {update: settings, ref: {to: kms.Key, path: arn}, aws: {read: MasterUserSecret.KmsKeyId}}
  monitoringInterval: {type: integer, update: settings, reset: 0}
  monitoringRoleArn: {update: settings, ref: {to: iam.Role, path: arn}}
  multiAz: {type: boolean, update: settings, reset: false, guards: its standby, aws: MultiAZ}
  networkType: {update: settings, reset: IPV4}
  optionGroupName: {update: settings, aws: {read: "OptionGroupMemberships[0].OptionGroupName"}}
  parameterGroupName:
    update: settings
    means: caseless
    ref: {to: rds.ParameterGroup, pins: true}
    aws: {member: DBParameterGroupName, read: "DBParameterGroups[0].DBParameterGroupName"}
  performanceInsightsEnabled:
    {type: boolean, update: settings, reset: false, aws: {member: EnablePerformanceInsights, read: PerformanceInsightsEnabled}}
  performanceInsightsKmsKeyId: {update: settings, ref: {to: kms.Key, path: arn}, aws: PerformanceInsightsKMSKeyId}
  performanceInsightsRetentionPeriod: {type: integer, update: settings}
  port: {type: integer, update: settings, interrupts: restarts the database, aws: {read: Endpoint.Port, update: DBPortNumber}}
  publiclyAccessible: {type: boolean, update: settings, default: false, reset: false, guards: its privacy, weak: ["true"]}
  vpcSecurityGroupIds:
    type: list
    of: string
    unordered: true
    update: settings
    grants: what those groups let in
    ref: {to: ec2.SecurityGroup, name: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector, pins: true}
    aws: {read: "VpcSecurityGroups[*].VpcSecurityGroupId"}
  autoGeneratePassword: {type: boolean, local: true}
  passwordSecretRef:
    secretRef: true
    generatedIf: autoGeneratePassword
    writeOnly: true
    update: password
    afterCreateWith: [snapshotIdentifier, restoreToPointInTime]
    givesWayTo: [manageMasterUserPassword]
    aws: MasterUserPassword
  applyImmediately: {type: boolean, local: true}
  allowMajorVersionUpgrade: {type: boolean, local: true}
  skipFinalSnapshot: {type: boolean, local: true, aws: {delete: SkipFinalSnapshot}}
  finalSnapshotIdentifier: {local: true, aws: {delete: FinalDBSnapshotIdentifier}}
  deleteAutomatedBackups: {type: boolean, local: true, aws: {delete: DeleteAutomatedBackups}}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [blueGreenUpdate, identifierPrefix, passwordWoSecretRef, passwordWoVersion, securityGroupNames]
discover:
  terraform: aws_db_instance
  attributes: {_id: resource_id}
  list:
    call: DescribeDBInstances
    items: DBInstances
    as: {_id: DbiResourceId, identifier: DBInstanceIdentifier}
    except: {DBClusterIdentifier: {matches: .+}}
  omit: [name, availabilityZone]
  defaults: {backupTarget: [region]}
calls:
  hooks: rds.Instance
  variables:
    immediately: [$applyImmediately, false]
  id: DbiResourceId
  target: {DBInstanceIdentifier: $item.DBInstanceIdentifier}
  tags: {with: {ResourceName: $item.DBInstanceArn}}
  create: {call: CreateDBInstance, id: DBInstance.DbiResourceId, overwrites: true}
  otherCreates:
    - when: [replicateSourceDb]
      call: CreateDBInstanceReadReplica
      with: {SourceDBInstanceIdentifier: $replicateSourceDb}
      optional: {ReplicaMode: $replicaMode, UpgradeStorageConfig: $upgradeStorageConfig}
      omitZero: [UpgradeStorageConfig]
      without:
        [allocatedStorage, backupRetentionPeriod, backupWindow, characterSetName, dbName, engine, engineLifecycleSupport,
         engineVersion, licenseModel, maintenanceWindow, manageMasterUserPassword, masterUserSecretKmsKeyId, name,
         ncharCharacterSetName, passwordSecretRef, storageEncrypted, timezone, username]
    - when: [snapshotIdentifier]
      call: RestoreDBInstanceFromDBSnapshot
      with: {DBSnapshotIdentifier: $snapshotIdentifier}
      without:
        [characterSetName, databaseInsightsMode, engineVersion, maintenanceWindow, manageMasterUserPassword,
         masterUserSecretKmsKeyId, maxAllocatedStorage, monitoringInterval, monitoringRoleArn, ncharCharacterSetName,
         passwordSecretRef, performanceInsightsEnabled, performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod,
         storageEncrypted, timezone, username]
    - when: [restoreToPointInTime]
      call: RestoreDBInstanceToPointInTime
      with: {TargetDBInstanceIdentifier: $identifier}
      optional:
        SourceDBInstanceIdentifier: $restoreToPointInTime.sourceDbInstanceIdentifier
        SourceDbiResourceId: $restoreToPointInTime.sourceDbiResourceId
        SourceDBInstanceAutomatedBackupsArn: $restoreToPointInTime.sourceDbInstanceAutomatedBackupsArn
        RestoreTime: $restoreToPointInTime.restoreTime
        UseLatestRestorableTime: $restoreToPointInTime.useLatestRestorableTime
      omitZero: [UseLatestRestorableTime]
      needs:
        oneOf: [SourceDBInstanceIdentifier, SourceDbiResourceId, SourceDBInstanceAutomatedBackupsArn]
        refuse: "restoreToPointInTime names no source: give it sourceDbInstanceIdentifier"
      without:
        [characterSetName, databaseInsightsMode, engineVersion, identifier, maintenanceWindow, manageMasterUserPassword,
         masterUserSecretKmsKeyId, monitoringInterval, monitoringRoleArn, ncharCharacterSetName, passwordSecretRef,
         performanceInsightsEnabled, performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod, storageEncrypted,
         timezone, username]
    - when: [s3Import]
      call: RestoreDBInstanceFromS3
      with:
        S3BucketName: $s3Import.bucketName
        S3IngestionRoleArn: $s3Import.ingestionRole
        SourceEngine: $s3Import.sourceEngine
        SourceEngineVersion: $s3Import.sourceEngineVersion
      optional: {S3Prefix: $s3Import.bucketPrefix}
      without:
        [backupTarget, characterSetName, customIamInstanceProfile, customerOwnedIpEnabled, domain, domainAuthSecretArn,
         domainDnsIps, domainFqdn, domainIamRoleName, domainOu, ncharCharacterSetName, timezone]
  read:
    call: DescribeDBInstances
    with: {DBInstanceIdentifier: $identifier}
    items: DBInstances
    batch: {by: identifier, member: DBInstanceIdentifier, size: 100, with: {Filters: [{Name: db-instance-id, Values: $batch}]}}
  ready:
    DBInstanceStatus: [available, backing-up, stopped, storage-config-upgrade, storage-initialization, storage-optimization]
  pending:
    DBInstanceStatus:
      [creating, modifying, deleting, starting, stopping, rebooting, renaming, upgrading, maintenance,
       moving-to-vpc, resetting-master-credentials, configuring-enhanced-monitoring, configuring-iam-database-auth,
       configuring-log-exports, configuring-activity-stream, converting-to-vpc, delete-precheck, deleted]
  failed:
    DBInstanceStatus:
      [failed, inaccessible-encryption-credentials, inaccessible-encryption-credentials-recoverable,
       incompatible-network, incompatible-option-group, incompatible-parameters, incompatible-restore,
       incompatible-create, insufficient-capacity, restore-error, storage-full, upgrade-failed]
    Displaced: # set by the hook
      "true": it was renamed, and its identifier now belongs to an instance without refold's tags
  status:
    address: Endpoint.Address
    arn: DBInstanceArn
    endpoint: "${item.Endpoint.Address}:${item.Endpoint.Port}"
    engineVersionActual: EngineVersion
    hostedZoneId: Endpoint.HostedZoneId
    replicas: ReadReplicaDBInstanceIdentifiers
    resourceId: DbiResourceId
    status: DBInstanceStatus
    upgradeRolloutOrder: UpgradeRolloutOrder
    "masterUserSecret[0].kmsKeyId": MasterUserSecret.KmsKeyId
    "masterUserSecret[0].secretArn": MasterUserSecret.SecretArn
    "masterUserSecret[0].secretStatus": MasterUserSecret.SecretStatus
  queued: PendingModifiedValues
  switches:
    manageMasterUserPassword: {at: MasterUserSecret}
  updates:
    settings:
      call: ModifyDBInstance
      with: &modify {DBInstanceIdentifier: $item.DBInstanceIdentifier, ApplyImmediately: $immediately}
      changedOnly: true
      together:
        - [allocatedStorage, storageType, iops, storageThroughput]
        - [monitoringInterval, monitoringRoleArn]
        - [performanceInsightsEnabled, performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod, databaseInsightsMode]
        - [manageMasterUserPassword, masterUserSecretKmsKeyId]
        - [domain, domainAuthSecretArn, domainDnsIps, domainFqdn, domainIamRoleName, domainOu]
      delta:
        field: enabledCloudwatchLogsExports
        add: CloudwatchLogsExportConfiguration.EnableLogTypes
        remove: CloudwatchLogsExportConfiguration.DisableLogTypes
        evenEmpty: true
      alongWith: {EngineVersion: {AllowMajorVersionUpgrade: $allowMajorVersionUpgrade}}
    password: {call: ModifyDBInstance, with: *modify, changedOnly: true}
  delete:
    call: DeleteDBInstance
    underWay: {DBInstanceStatus: [deleting]}
    omitWith: {FinalDBSnapshotIdentifier: SkipFinalSnapshot}
    needs:
      oneOf: [SkipFinalSnapshot, FinalDBSnapshotIdentifier]
      refuse: "deleting the database loses its data: give finalSnapshotIdentifier, or set skipFinalSnapshot: true"
