kind: Cluster
group: ecs.aws.upbound.io
plural: clusters
versions: [v1beta1, v1beta2]
about: A group of container services and tasks.
naming: user
repeat: key
key: [_name]
tagging: always
fields:
  configuration:
    type: object
    update: configuration
    whole: true
    reset: {executeCommandConfiguration: {logging: DEFAULT}}
    guards: the logging of commands that are run in its containers
    weak: [NONE]
    aws: {names: {s3BucketEncryptionEnabled: s3EncryptionEnabled}}
    fields:
      executeCommandConfiguration:
        type: object
        fields:
          kmsKeyId: {}
          logging: {choices: [NONE, DEFAULT, OVERRIDE]}
          logConfiguration:
            type: object
            fields:
              cloudWatchEncryptionEnabled: {type: boolean}
              cloudWatchLogGroupName: {}
              s3BucketEncryptionEnabled: {type: boolean}
              s3BucketName: {}
              s3KeyPrefix: {}
      managedStorageConfiguration: {type: object, fields: {fargateEphemeralStorageKmsKeyId: {}, kmsKeyId: {}}}
  serviceConnectDefaults: {type: object, update: serviceConnect, reset: {namespace: ""}, fields: {namespace: {}}}
  setting:
    type: list
    of: {type: object, fields: {name: {choices: [containerInsights]}, value: {choices: [enabled, enhanced, disabled]}}}
    unordered: true
    update: settings
    reset: [{name: containerInsights, value: disabled}]
    aws: settings
  tags: {type: map, of: string, means: tags, update: tags}
normalize:
  setting: {omitIfZero: true} # a cluster always shows its one setting
discover:
  terraform: aws_ecs_cluster
  list: {call: ListClusters, items: clusterArns, as: {_name: .}}
  parts: {_name: ".*/(.*)"}
calls:
  target: {cluster: $_name}
  tags: {with: {resourceArn: $item.clusterArn}}
  create: {call: CreateCluster, with: {clusterName: $_name}, overwrites: true}
  read:
    call: DescribeClusters
    with: {clusters: [$_name], include: &all [CONFIGURATIONS, SETTINGS, TAGS]}
    items: clusters
    match: {clusterName: $_name}
    batch: {by: _name, member: clusterName, with: {clusters: $batch, include: *all}, size: 100}
  pending: {status: [PROVISIONING, DEPROVISIONING]}
  failed: {status: [FAILED]}
  gone: {status: [INACTIVE]}
  status: {id: clusterArn, arn: clusterArn}
  respelled:
    serviceConnectDefaults.namespace: {aliases: ["!arn:*"], ifShown: true} # reads show a name's ARN
  updates:
    configuration: &update {call: UpdateCluster, readsFirst: true}
    serviceConnect: *update
    settings: *update
  delete:
    call: DeleteCluster
    underWay: {status: [DEPROVISIONING]}
    users:
      - {list: ListServices, items: serviceArns, id: ., what: the service}
      - {list: ListContainerInstances, items: containerInstanceArns, name: ., what: the container instance, idle: true}
