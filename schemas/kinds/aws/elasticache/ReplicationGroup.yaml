kind: ReplicationGroup
group: elasticache.aws.upbound.io
plural: replicationgroups
versions: [v1beta1, v1beta2]
about: A Redis or Valkey cache, with one or more shards and their replicas.
naming: user
repeat: key
onlyRise: [engineVersion]
key: [_name]
tagging: always
visibility: 5m
rules: elasticache.ReplicationGroup
connection:
  {configuration_endpoint_address: configurationEndpointAddress, primary_endpoint_address: primaryEndpointAddress,
   reader_endpoint_address: readerEndpointAddress, port: port, attribute.auth_token: authTokenSecretRef}
stakes: {holds: its data}
normalize:
  _name: {format: lowerCase}
  atRestEncryptionEnabled: {omitIfZero: true}
  autoMinorVersionUpgrade: {omitIfZero: true}
  securityGroupIds: {omitIfZero: true}
  description: {orElse: replicationGroupDescription}
  numCacheClusters: {orElse: numberCacheClusters}
  preferredCacheClusterAzs: {orElse: availabilityZones}
checks:
  - atMostOne: [authTokenSecretRef, userGroupIds]
  - atMostOne: [numCacheClusters, numberCacheClusters]
  - atMostOne: [preferredCacheClusterAzs, availabilityZones, nodeGroupConfiguration]
  - atMostOne: [snapshotArns, snapshotName]
  - when: {multiAzEnabled: true}
    require: [automaticFailoverEnabled]
    message: must be true if multiAzEnabled is
  - when: {autoGenerateAuthToken: true}
    require: [authTokenSecretRef]
  - when: {authTokenUpdateStrategy: DELETE}
    forbid: [authTokenSecretRef]
  - when: {atRestEncryptionEnabled: "false"}
    forbid: [kmsKeyId]
fields:
  # "Member" is one of the group's cache clusters, which the hook reads.
  subnetGroupName:
    immutable: true
    means: caseless
    ref: {to: elasticache.SubnetGroup, pins: true}
    aws: {member: CacheSubnetGroupName, read: Member.CacheSubnetGroupName}
  globalReplicationGroupId:
    immutable: true
    ref: {to: elasticache.GlobalReplicationGroup, path: globalReplicationGroupId}
    aws: {read: GlobalReplicationGroupInfo.GlobalReplicationGroupId}
  atRestEncryptionEnabled: {immutable: true, choices: ["true", "false"]}
  kmsKeyId: {immutable: true, ref: {to: kms.Key}}
  dataTieringEnabled: {type: boolean, immutable: true}
  networkType: {immutable: true, choices: [ipv4, ipv6, dual_stack]}
  port: {type: integer, immutable: true, aws: {read: ConfigurationEndpoint.Port}}
  snapshotArns: {type: list, of: string, unordered: true, immutable: true, writeOnly: true}
  snapshotName: {immutable: true, writeOnly: true}
  nodeGroupConfiguration:
    type: list
    unordered: true
    immutable: true
    writeOnly: true
    of:
      type: object
      fields:
        nodeGroupId: {}
        slots: {}
        replicaCount: {type: integer}
        primaryAvailabilityZone: {}
        replicaAvailabilityZones: {type: list, of: string}
        primaryOutpostArn: {}
        replicaOutpostArns: {type: list, of: string}
  description: {update: settings, default: Managed by refold, reset: Managed by refold, aws: {member: ReplicationGroupDescription, read: Description}}
  engine: {update: settings, default: redis, means: caseless, interrupts: replaces the nodes, aws: {read: Member.Engine}}
  engineVersion: {update: settings, interrupts: replaces the nodes, aws: {read: Member.EngineVersion}}
  parameterGroupName:
    {update: settings, means: caseless, aws: {member: CacheParameterGroupName, read: Member.CacheParameterGroup.CacheParameterGroupName}}
  securityGroupIds:
    type: list
    of: string
    unordered: true
    update: settings
    grants: what those groups let in
    ref: {to: ec2.SecurityGroup, name: securityGroupIdRefs, selector: securityGroupIdSelector, pins: true}
    aws: {read: "Member.SecurityGroups[*].SecurityGroupId"}
  autoMinorVersionUpgrade: {update: settings, choices: ["true", "false"], reset: "true"}
  ipDiscovery: {update: settings, choices: [ipv4, ipv6]}
  maintenanceWindow:
    {update: settings, means: caseless, aws: {member: PreferredMaintenanceWindow, read: Member.PreferredMaintenanceWindow}}
  notificationTopicArn: {update: settings, reset: "", aws: {read: false}}
  snapshotRetentionLimit: {guards: its snapshots, type: integer, update: settings, reset: 0}
  snapshotWindow: {update: settings}
  durability: {update: settings, guards: its durability, weak: [disabled, async], choices: [default, async, sync, disabled]}
  nodeType: {update: nodeType, interrupts: replaces the nodes, aws: CacheNodeType}
  transitEncryptionEnabled: {guards: its encryption in transit, type: boolean, update: encryption}
  transitEncryptionMode: {guards: its encryption in transit, weak: [preferred], update: encryption, choices: [preferred, required]}
  # A word, or in v1beta1 a block of numNodeGroups and replicasPerNodeGroup, which the rules take apart.
  clusterMode: {type: any, update: mode, interrupts: changes how clients must connect}
  numNodeGroups: {type: integer, update: topology, aws: {read: false}}
  numCacheClusters: {guards: its replicas, type: integer, update: topology, givesWayTo: [replicasPerNodeGroup], aws: {read: false}}
  replicasPerNodeGroup: {guards: its replicas, type: integer, update: topology, givesWayTo: [numCacheClusters], aws: {read: false}}
  automaticFailoverEnabled: {guards: its automatic failover, type: boolean, update: topology, reset: false}
  multiAzEnabled: {guards: its standby zone, type: boolean, update: topology, reset: false, aws: MultiAZEnabled}
  preferredCacheClusterAzs: {type: list, of: string, local: true, aws: {create: PreferredCacheClusterAZs}}
  logDeliveryConfiguration:
    type: list
    unordered: true
    update: logs
    reset: []
    aws: {member: LogDeliveryConfigurations, read: false, names: {destination: DestinationDetails.CloudWatchLogsDetails.LogGroup}}
    of:
      type: object
      fields:
        logType: {required: true, choices: [slow-log, engine-log]}
        logFormat: {required: true, choices: [text, json]}
        destinationType: {required: true, choices: [cloudwatch-logs, kinesis-firehose]}
        destination: {required: true}
  userGroupIds: {guards: its need for a login, type: list, of: string, unordered: true, update: users, reset: [], aws: {update: false}}
  autoGenerateAuthToken: {type: boolean, local: true}
  authTokenSecretRef:
    {secretRef: true, generatedIf: autoGenerateAuthToken, writeOnly: true, update: token, givesWayTo: [userGroupIds], aws: AuthToken}
  authTokenUpdateStrategy: {writeOnly: true, update: token, choices: [ROTATE, SET, DELETE], aws: {create: false}}
  applyImmediately: {type: boolean, local: true}
  finalSnapshotIdentifier: {local: true, aws: {delete: FinalSnapshotIdentifier}}
  # v1beta1's names for other fields.
  availabilityZones: {type: list, of: string, local: true}
  clusterOperationMode: {local: true, choices: [enabled, disabled, compatible]}
  numberCacheClusters: {type: integer, local: true}
  replicationGroupDescription: {local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [securityGroupNames]
discover:
  terraform: aws_elasticache_replication_group
  attributes: {_name: replication_group_id}
  list: {call: DescribeReplicationGroups, items: ReplicationGroups, as: {_name: ReplicationGroupId}}
calls:
  hooks: elasticache.ReplicationGroup
  variables: {immediately: [$applyImmediately, false]}
  target: {ReplicationGroupId: $_name}
  birth: ReplicationGroupCreateTime
  tags: {listed: true}
  create:
    call: CreateReplicationGroup
    omitZero: [NumCacheClusters, NumNodeGroups]
    omitWith: {Engine: GlobalReplicationGroupId}
  read: {call: DescribeReplicationGroups, items: ReplicationGroups}
  also:
    - call: ListTagsForResource
      justTags: true
      with: {ResourceName: $item.ARN}
      empty: [InvalidReplicationGroupState, ReplicationGroupNotFoundFault, CacheClusterNotFound]
  ready: {Status: [available, snapshotting]}
  pending: {Status: [creating, modifying, deleting, deleted]}
  failed: {Status: [create-failed]}
  status:
    arn: ARN
    clusterEnabled: ClusterEnabled
    configurationEndpointAddress: ConfigurationEndpoint.Address
    engineVersionActual: Member.EngineVersion
    memberClusters: MemberClusters
    primaryEndpointAddress: "NodeGroups[0].PrimaryEndpoint.Address"
    readerEndpointAddress: "NodeGroups[0].ReaderEndpoint.Address"
  switches:
    automaticFailoverEnabled: {at: AutomaticFailover, trueFor: [enabled, enabling]}
    dataTieringEnabled: {at: DataTiering, trueFor: [enabled]}
    multiAzEnabled: {at: MultiAZ, trueFor: [enabled]}
  queued: PendingModifiedValues
  updates:
    settings:
      call: ModifyReplicationGroup
      with: &modify {ReplicationGroupId: $_name, ApplyImmediately: $immediately}
      changedOnly: true
      together: [[engine, engineVersion]]
      alongWith: {NotificationTopicArn: {NotificationTopicStatus: active}}
      instead: {NotificationTopicArn: {is: "", send: {NotificationTopicStatus: inactive}}}
    nodeType: {call: ModifyReplicationGroup, with: *modify, changedOnly: true}
    encryption: {call: ModifyReplicationGroup, with: *modify, changedOnly: true}
    mode: {call: ModifyReplicationGroup, with: *modify, changedOnly: true}
    logs: {call: ModifyReplicationGroup, with: &at-once {ReplicationGroupId: $_name, ApplyImmediately: true}, readsFirst: true}
    users:
      call: ModifyReplicationGroup
      with: *at-once
      changedOnly: true
      delta: {field: userGroupIds, add: UserGroupIdsToAdd, remove: UserGroupIdsToRemove}
  delete:
    call: DeleteReplicationGroup
    underWay: {Status: [deleting]}
    first:
      - items: GlobalReplicationGroupInfo
        only: {GlobalReplicationGroupMemberRole: [SECONDARY, secondary]}
        call: DisassociateGlobalReplicationGroup
        with: {ReplicationGroupId: $_name, ReplicationGroupRegion: $region}
        each: {GlobalReplicationGroupId: GlobalReplicationGroupId}
