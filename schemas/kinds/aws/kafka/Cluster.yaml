kind: Cluster
group: kafka.aws.upbound.io
plural: clusters
versions: [v1beta1, v1beta2, v1beta3]
about: A provisioned Amazon MSK cluster of Kafka brokers.
naming: cloud
repeat: key
onlyRise: [kafkaVersion, brokerNodeGroupInfo.storageInfo.ebsStorageInfo.volumeSize]
key: [clusterName]
tagging: always
visibility: 5m
rules: kafka.Cluster
stakes: {holds: its topics}
fields:
  clusterName: {immutable: true, required: true}
  # Security goes first, since MSK grants public access only to a cluster that authenticates.
  clientAuthentication:
    type: object
    update: security
    interrupts: &restarts restarts the brokers one by one
    aws: {names: {iam: Iam.Enabled, scram: Scram.Enabled, unauthenticated: Unauthenticated.Enabled, certificateAuthorityArns: CertificateAuthorityArnList}}
    fields:
      sasl: &sasl {type: object, fields: {iam: {type: boolean, reset: false}, scram: {type: boolean, reset: false}}}
      tls: {type: object, fields: {certificateAuthorityArns: {type: list, of: string, unordered: true, reset: []}}}
      unauthenticated: {type: boolean, reset: false}
  encryptionInfo:
    type: object
    update: security
    guards: its encryption in transit
    weak: [PLAINTEXT, TLS_PLAINTEXT]
    aws: {names: {encryptionAtRestKmsKeyArn: EncryptionAtRest.DataVolumeKMSKeyId}}
    fields:
      encryptionAtRestKmsKeyArn: {ref: {to: kms.Key, path: arn}}
      encryptionInTransit:
        type: object
        fields:
          clientBroker: {choices: [TLS, TLS_PLAINTEXT, PLAINTEXT], reset: TLS}
          inCluster: {type: boolean}
  brokerNodeGroupInfo:
    type: object
    required: true
    update: brokers
    interrupts: may restart the brokers one by one
    aws: {names: {azDistribution: BrokerAZDistribution, iam: Iam.Enabled, scram: Scram.Enabled, tls: Tls.Enabled, ebsVolumeSize: false}}
    fields:
      instanceType: {required: true}
      azDistribution: {choices: [DEFAULT]}
      clientSubnets: {type: list, of: string, unordered: true, required: true, ref: {to: ec2.Subnet, pins: true}}
      securityGroups: {type: list, of: string, unordered: true, ref: {to: ec2.SecurityGroup, pins: true}}
      ebsVolumeSize: {type: integer} # v1beta1's name for volumeSize
      storageInfo:
        type: object
        fields:
          ebsStorageInfo:
            type: object
            fields:
              volumeSize: {type: integer}
              provisionedThroughput:
                type: object
                fields: {enabled: {type: boolean, reset: false}, volumeThroughput: {type: integer}}
      connectivityInfo:
        type: object
        fields:
          networkType: {choices: [IPV4, DUAL]}
          publicAccess: {type: object, fields: {type: {choices: [DISABLED, SERVICE_PROVIDED_EIPS], reset: DISABLED}}}
          vpcConnectivity:
            type: object
            fields:
              clientAuthentication: {type: object, fields: {sasl: *sasl, tls: {type: boolean, reset: false}}}
  numberOfBrokerNodes: {guards: its brokers, type: integer, required: true, update: count, aws: {update: TargetNumberOfBrokerNodes}}
  kafkaVersion:
    {required: true, update: version, interrupts: *restarts, aws: {read: CurrentBrokerSoftwareInfo.KafkaVersion, update: TargetKafkaVersion}}
  configurationInfo:
    type: object
    update: configuration
    interrupts: *restarts
    aws: {read: CurrentBrokerSoftwareInfo, names: {arn: {read: ConfigurationArn}, revision: {read: ConfigurationRevision}}}
    fields:
      arn: {required: true, ref: {to: kafka.Configuration, path: arn, pins: true}}
      revision: {type: integer, required: true}
  enhancedMonitoring: {update: monitoring, reset: DEFAULT, choices: [DEFAULT, PER_BROKER, PER_TOPIC_PER_BROKER, PER_TOPIC_PER_PARTITION]}
  openMonitoring:
    type: object
    update: monitoring
    fields:
      prometheus:
        type: object
        required: true
        fields:
          jmxExporter: &exporter {type: object, fields: {enabledInBroker: {type: boolean, required: true, reset: false}}}
          nodeExporter: *exporter
  loggingInfo:
    type: object
    update: monitoring
    aws: {names: {cloudwatchLogs: CloudWatchLogs}}
    fields:
      brokerLogs:
        type: object
        required: true
        fields:
          cloudwatchLogs:
            type: object
            fields: {enabled: &enabled {type: boolean, required: true, reset: false}, logGroup: {ref: {to: cloudwatchlogs.Group}}}
          firehose: {type: object, fields: {enabled: *enabled, deliveryStream: {ref: {to: firehose.DeliveryStream, path: name}}}}
          s3: {type: object, fields: {enabled: *enabled, bucket: {ref: {to: s3.Bucket}}, prefix: {reset: ""}}}
  storageMode: {update: storageMode, choices: [LOCAL, TIERED]}
  rebalancing: {type: object, update: rebalancing, fields: {status: {choices: [ACTIVE, PAUSED], reset: ACTIVE}}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_msk_cluster
  list: {call: ListClusters, items: ClusterInfoList, as: {_id: ClusterArn}}
  keep: [encryptionInfo.encryptionInTransit.inCluster]
calls:
  hooks: kafka.Cluster
  id: ClusterArn
  target: {ClusterArn: $id}
  operation: {call: DescribeClusterOperation, with: {ClusterOperationArn: $operation}}
  tags: {map: true, keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceArn: $id}}
  create: {call: CreateCluster}
  read:
    call: DescribeCluster
    items: ClusterInfo
    lookup: {call: ListClusters, with: {ClusterNameFilter: $clusterName}, items: ClusterInfoList, same: {ClusterName: clusterName}, at: ClusterArn}
  also:
    # MSK refuses this call while it creates or deletes the cluster.
    - {call: GetBootstrapBrokers, with: {ClusterArn: $item.ClusterArn}, empty: [BadRequestException, ConflictException]}
  ready: {State: [ACTIVE, HEALING, MAINTENANCE, REBOOTING_BROKER]}
  pending: {State: [CREATING, UPDATING, DELETING]}
  failed: {State: [FAILED]}
  reasons: {State: StateInfo.Message}
  status:
    arn: ClusterArn
    currentVersion: CurrentVersion
    customerActionStatus: CustomerActionStatus
    bootstrapBrokers: BootstrapBrokerString
    bootstrapBrokersTls: BootstrapBrokerStringTls
    bootstrapBrokersSaslIam: BootstrapBrokerStringSaslIam
    bootstrapBrokersSaslScram: BootstrapBrokerStringSaslScram
    bootstrapBrokersPublicTls: BootstrapBrokerStringPublicTls
    bootstrapBrokersPublicSaslIam: BootstrapBrokerStringPublicSaslIam
    bootstrapBrokersPublicSaslScram: BootstrapBrokerStringPublicSaslScram
    bootstrapBrokersVpcConnectivityTls: BootstrapBrokerStringVpcConnectivityTls
    bootstrapBrokersVpcConnectivitySaslIam: BootstrapBrokerStringVpcConnectivitySaslIam
    bootstrapBrokersVpcConnectivitySaslScram: BootstrapBrokerStringVpcConnectivitySaslScram
    zookeeperConnectString: ZookeeperConnectString
    zookeeperConnectStringTls: ZookeeperConnectStringTls
  updates:
    security:
      call: UpdateSecurity
      with: &current {ClusterArn: $id, CurrentVersion: $item.CurrentVersion}
      parts:
        - of: [clientAuthentication, encryptionInfo.encryptionInTransit.clientBroker]
          keep: true
          send:
            ClientAuthentication: ClientAuthentication
            EncryptionInfo.EncryptionInTransit.ClientBroker: EncryptionInfo.EncryptionInTransit.ClientBroker
    brokers:
      call: UpdateConnectivity
      with: *current
      parts:
        - {of: [brokerNodeGroupInfo.instanceType], call: UpdateBrokerType, send: {TargetInstanceType: BrokerNodeGroupInfo.InstanceType}}
        - of: [brokerNodeGroupInfo.storageInfo.ebsStorageInfo.volumeSize]
          call: UpdateStorage
          send: {VolumeSizeGB: BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.VolumeSize}
        - of: [brokerNodeGroupInfo.storageInfo.ebsStorageInfo.provisionedThroughput]
          call: UpdateStorage
          send: {ProvisionedThroughput: BrokerNodeGroupInfo.StorageInfo.EbsStorageInfo.ProvisionedThroughput}
        - of: [brokerNodeGroupInfo.connectivityInfo.publicAccess]
          send: {ConnectivityInfo.PublicAccess: BrokerNodeGroupInfo.ConnectivityInfo.PublicAccess}
        - of: [brokerNodeGroupInfo.connectivityInfo.vpcConnectivity]
          keep: true
          send: {ConnectivityInfo.VpcConnectivity: BrokerNodeGroupInfo.ConnectivityInfo.VpcConnectivity}
        - of: [brokerNodeGroupInfo.connectivityInfo.networkType]
          send: {ConnectivityInfo.NetworkType: BrokerNodeGroupInfo.ConnectivityInfo.NetworkType}
    count: {call: UpdateBrokerCount, with: *current, changedOnly: true}
    version: {call: UpdateClusterKafkaVersion, with: *current, changedOnly: true}
    configuration: {call: UpdateClusterConfiguration, with: *current, changedOnly: true}
    monitoring: {call: UpdateMonitoring, with: *current, changedOnly: true, together: [[enhancedMonitoring, openMonitoring, loggingInfo]]}
    storageMode: {call: UpdateStorage, with: *current, changedOnly: true}
    rebalancing: {call: UpdateRebalancing, with: *current, changedOnly: true}
  delete: {call: DeleteCluster, underWay: {State: [DELETING]}}
