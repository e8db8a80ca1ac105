kind: Cluster
group: elasticache.aws.upbound.io
plural: clusters
versions: [v1beta1]
about: A Memcached cluster, a single Redis node, or one more replica in a replication group.
naming: user
repeat: key
onlyRise: [engineVersion]
key: [_name]
tagging: always
visibility: 5m
connection: {cluster_address: clusterAddress, port: port}
stakes: {holds: its data}
normalize:
  _name: {format: lowerCase}
  autoMinorVersionUpgrade: {omitIfZero: true}
  securityGroupIds: {omitIfZero: true}
checks:
  - atMostOne: [availabilityZone, preferredAvailabilityZones]
  - atMostOne: [snapshotArns, snapshotName]
  - when: {engine: memcached}
    forbid: [finalSnapshotIdentifier, logDeliveryConfiguration, snapshotArns, snapshotName, snapshotRetentionLimit]
fields:
  engine: {immutable: true, means: caseless, choices: [memcached, redis, valkey]}
  replicationGroupId: {immutable: true, means: caseless, ref: {to: elasticache.ReplicationGroup, path: id}}
  subnetGroupName: {immutable: true, means: caseless, ref: {to: elasticache.SubnetGroup, pins: true}, aws: CacheSubnetGroupName}
  availabilityZone: {immutable: true, aws: PreferredAvailabilityZone}
  networkType: {immutable: true, choices: [ipv4, ipv6, dual_stack]}
  port: {type: integer, immutable: true, aws: {read: "CacheNodes[0].Endpoint.Port"}}
  transitEncryptionEnabled: {type: boolean, immutable: true}
  outpostMode: {immutable: true, writeOnly: true, choices: [single-outpost, cross-outpost]}
  preferredOutpostArn: {immutable: true}
  snapshotArns: {type: list, of: string, immutable: true, writeOnly: true}
  snapshotName: {immutable: true, writeOnly: true}
  nodeType: {update: settings, interrupts: replaces the nodes, aws: CacheNodeType}
  engineVersion: {update: settings, interrupts: replaces the nodes}
  parameterGroupName:
    update: settings
    means: caseless
    ref: {to: elasticache.ParameterGroup, pins: true}
    aws: {member: CacheParameterGroupName, read: CacheParameterGroup.CacheParameterGroupName}
  securityGroupIds:
    type: list
    of: string
    unordered: true
    update: settings
    grants: what those groups let in
    ref: {to: ec2.SecurityGroup, name: securityGroupIdRefs, selector: securityGroupIdSelector, pins: true}
    aws: {read: "SecurityGroups[*].SecurityGroupId"}
  autoMinorVersionUpgrade: {update: settings, choices: ["true", "false"], reset: "true"}
  ipDiscovery: {update: settings, choices: [ipv4, ipv6]}
  maintenanceWindow: {update: settings, means: caseless, aws: PreferredMaintenanceWindow}
  notificationTopicArn: {update: settings, reset: "", aws: {read: false}}
  snapshotRetentionLimit: {guards: its snapshots, type: integer, update: settings, reset: 0}
  snapshotWindow: {update: settings}
  numCacheNodes: {type: integer, update: nodes, interrupts: "moves keys to other nodes, which don't have their values"}
  azMode: {update: nodes, choices: [single-az, cross-az], aws: {member: AZMode, read: false}}
  preferredAvailabilityZones: {type: list, of: string, local: true, aws: {create: PreferredAvailabilityZones}}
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
  applyImmediately: {type: boolean, local: true}
  finalSnapshotIdentifier: {local: true, aws: {delete: FinalSnapshotIdentifier}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_elasticache_cluster
  attributes: {_name: cluster_id}
  list:
    call: DescribeCacheClusters
    items: CacheClusters
    as: {_name: CacheClusterId}
    except: {ReplicationGroupId: {matches: .+}}
calls:
  hooks: elasticache.Cluster
  variables: {immediately: [$applyImmediately, false]}
  target: {CacheClusterId: $_name}
  birth: CacheClusterCreateTime
  tags: {listed: true}
  create: {call: CreateCacheCluster, omitZero: [SnapshotRetentionLimit]}
  read: {call: DescribeCacheClusters, with: {CacheClusterId: $_name, ShowCacheNodeInfo: true}, items: CacheClusters}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.ARN}, empty: [CacheClusterNotFound, InvalidCacheClusterState]}
  ready: {CacheClusterStatus: [available, snapshotting]}
  pending: {CacheClusterStatus: [creating, modifying, deleting, deleted, rebooting cluster nodes, rebooting cache cluster nodes]}
  failed: {CacheClusterStatus: [create-failed, incompatible-network, restore-failed]}
  picks:
    Nodes:
      items: CacheNodes
      as: {id: CacheNodeId, address: Endpoint.Address, port: Endpoint.Port, availabilityZone: CustomerAvailabilityZone, outpostArn: CustomerOutpostArn}
  status:
    arn: ARN
    cacheNodes: Nodes
    clusterAddress: ConfigurationEndpoint.Address
    configurationEndpoint: "${item.ConfigurationEndpoint.Address}:${item.ConfigurationEndpoint.Port}"
    engineVersionActual: EngineVersion
  queued: PendingModifiedValues
  updates:
    settings:
      call: ModifyCacheCluster
      with: &modify {CacheClusterId: $_name, ApplyImmediately: $immediately}
      changedOnly: true
      alongWith: {NotificationTopicArn: {NotificationTopicStatus: active}}
      instead: {NotificationTopicArn: {is: "", send: {NotificationTopicStatus: inactive}}}
    nodes: {call: ModifyCacheCluster, with: *modify, changedOnly: true, together: [[numCacheNodes, azMode]]}
    logs: {call: ModifyCacheCluster, with: {CacheClusterId: $_name, ApplyImmediately: true}, readsFirst: true}
  delete: {call: DeleteCacheCluster, underWay: {CacheClusterStatus: [deleting]}}
