kind: ClusterInstance
group: rds.aws.upbound.io
plural: clusterinstances
versions: [v1beta1]
about: A server of an Aurora cluster. The cluster holds the data.
naming: user
repeat: key
key: [_name]
objectType: rds:instance
tagging: always
visibility: 5m
normalize:
  _name: {format: lowerCase}
  # RDS refuses the settings of a feature that is off.
  monitoringRoleArn: {notWith: {monitoringInterval: 0}}
  performanceInsightsKmsKeyId: {notWith: {performanceInsightsEnabled: false}}
  performanceInsightsRetentionPeriod: {omitIfZero: true, notWith: {performanceInsightsEnabled: false}}
fields:
  clusterIdentifier:
    {immutable: true, required: true, means: caseless, ref: {to: rds.Cluster, path: id, pins: true}, aws: DBClusterIdentifier}
  engine: {immutable: true, required: true, means: caseless,
           choices: [aurora, aurora-mysql, aurora-postgresql, mysql, postgres]}
  engineVersion: {local: true, aws: {create: EngineVersion, read: EngineVersion}} # an instance is upgraded with its cluster
  availabilityZone: {immutable: true}
  customIamInstanceProfile: {immutable: true}
  dbSubnetGroupName:
    immutable: true
    means: caseless
    ref: {to: rds.SubnetGroup, pins: true}
    aws: {member: DBSubnetGroupName, read: DBSubnetGroup.DBSubnetGroupName}
  instanceClass: {required: true, update: settings, interrupts: restarts the instance, aws: DBInstanceClass}
  autoMinorVersionUpgrade: {type: boolean, update: settings, reset: true}
  caCertIdentifier: {update: settings, aws: CACertificateIdentifier}
  copyTagsToSnapshot: {type: boolean, update: settings, reset: false}
  dbParameterGroupName:
    update: settings
    means: caseless
    ref: {to: rds.ParameterGroup, pins: true}
    aws: {member: DBParameterGroupName, read: "DBParameterGroups[0].DBParameterGroupName"}
  monitoringInterval: {type: integer, update: settings, reset: 0}
  monitoringRoleArn: {update: settings, ref: {to: iam.Role, path: arn}}
  performanceInsightsEnabled:
    {type: boolean, update: settings, reset: false, aws: {member: EnablePerformanceInsights, read: PerformanceInsightsEnabled}}
  performanceInsightsKmsKeyId: {update: settings, ref: {to: kms.Key, path: arn}, aws: PerformanceInsightsKMSKeyId}
  performanceInsightsRetentionPeriod: {type: integer, update: settings}
  preferredBackupWindow: {update: settings}
  preferredMaintenanceWindow: {update: settings, means: caseless}
  promotionTier: {type: integer, update: settings, default: 0, reset: 0}
  publiclyAccessible: {type: boolean, update: settings, default: false, reset: false, guards: its privacy, weak: ["true"]}
  applyImmediately: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [forceDestroy]
discover:
  terraform: aws_rds_cluster_instance
  attributes: {_name: identifier}
  list: {call: DescribeDBInstances, items: DBInstances, as: {_name: DBInstanceIdentifier}, only: {Engine: {matches: "aurora.*"}}}
calls:
  variables:
    immediately: [$applyImmediately, false]
  target: {DBInstanceIdentifier: $_name}
  tags: {with: {ResourceName: $item.DBInstanceArn}}
  create: {call: CreateDBInstance}
  read:
    call: DescribeDBInstances
    items: DBInstances
    batch: {by: _name, member: DBInstanceIdentifier, size: 100, with: {Filters: [{Name: db-instance-id, Values: $batch}]}}
  also:
    - {call: DescribeDBClusters, with: {DBClusterIdentifier: $item.DBClusterIdentifier}, batch: {by: _name, size: 100, with: {}}}
  picks:
    Membership: {items: "DBClusters[*].DBClusterMembers", only: {DBInstanceIdentifier: $_name}}
  ready:
    DBInstanceStatus: [available, backing-up, stopped, storage-optimization]
  pending:
    DBInstanceStatus:
      [creating, modifying, deleting, starting, stopping, rebooting, renaming, upgrading, maintenance, backtracking,
       moving-to-vpc, resetting-master-credentials, configuring-enhanced-monitoring, configuring-iam-database-auth,
       configuring-log-exports, configuring-activity-stream, converting-to-vpc, delete-precheck, deleted]
  failed:
    DBInstanceStatus:
      [failed, inaccessible-encryption-credentials, inaccessible-encryption-credentials-recoverable,
       incompatible-network, incompatible-option-group, incompatible-parameters, incompatible-restore,
       incompatible-create, insufficient-capacity, restore-error, storage-full, upgrade-failed]
  status:
    arn: DBInstanceArn
    dbiResourceId: DbiResourceId
    endpoint: Endpoint.Address
    engineVersionActual: EngineVersion
    kmsKeyId: KmsKeyId
    networkType: NetworkType
    port: Endpoint.Port
    storageEncrypted: StorageEncrypted
    writer: "Membership[0].IsClusterWriter"
  queued: PendingModifiedValues
  respelled:
    performanceInsightsKmsKeyId: {aliases: ["!arn:*:key/*"], ifShown: true}
  updates:
    settings:
      call: ModifyDBInstance
      with: {DBInstanceIdentifier: $_name, ApplyImmediately: $immediately}
      changedOnly: true
      together:
        - [monitoringInterval, monitoringRoleArn]
        - [performanceInsightsEnabled, performanceInsightsKmsKeyId, performanceInsightsRetentionPeriod]
  delete: {call: DeleteDBInstance, underWay: {DBInstanceStatus: [deleting]}}
