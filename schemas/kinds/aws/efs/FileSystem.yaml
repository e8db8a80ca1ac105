kind: FileSystem
group: efs.aws.upbound.io
plural: filesystems
versions: [v1beta1, v1beta2]
about: An elastic NFS file system.
naming: cloud
repeat: key
key: [creationToken]
tagging: always
connection: {id: id}
stakes: {holds: its files}
normalize:
  provisionedThroughputInMibps: {omitIfZero: true}
checks:
  - unless: {encrypted: true}
    forbid: [kmsKeyId]
    message: "needs encrypted: true"
  - when: {throughputMode: provisioned}
    require: [provisionedThroughputInMibps]
  - unless: {throughputMode: provisioned}
    forbid: [provisionedThroughputInMibps]
    message: "has no effect without throughputMode: provisioned"
fields:
  creationToken: {immutable: true, default: $name}
  availabilityZoneName: {immutable: true}
  encrypted: {type: boolean, immutable: true}
  kmsKeyId: {immutable: true, ref: {to: kms.Key, path: arn}}
  performanceMode: {immutable: true, choices: [generalPurpose, maxIO]}
  throughputMode: {update: throughput, choices: [bursting, provisioned, elastic], reset: bursting}
  provisionedThroughputInMibps: {type: number, update: throughput, reset: 0}
  lifecyclePolicy:
    type: list
    unordered: true
    whole: true
    update: lifecycle
    afterCreate: true
    reset: []
    aws: {member: LifecyclePolicies, names: {transitionToIa: TransitionToIA}}
    of:
      type: object
      fields:
        transitionToIa: &after
          choices: [AFTER_1_DAY, AFTER_7_DAYS, AFTER_14_DAYS, AFTER_30_DAYS, AFTER_60_DAYS, AFTER_90_DAYS, AFTER_180_DAYS, AFTER_270_DAYS, AFTER_365_DAYS]
        transitionToArchive: *after
        transitionToPrimaryStorageClass: {choices: [AFTER_1_ACCESS]}
  protection:
    type: object
    update: protection
    afterCreate: true
    guards: its protection from being overwritten by a replication
    weak: [DISABLED]
    reset: {replicationOverwrite: ENABLED}
    aws: {read: FileSystemProtection, update: ., names: {replicationOverwrite: ReplicationOverwriteProtection}}
    fields: {replicationOverwrite: {choices: [ENABLED, DISABLED]}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_efs_file_system
  list: {call: DescribeFileSystems, items: FileSystems, as: {_id: FileSystemId}}
  defaults: {performanceMode: [generalPurpose]}
calls:
  id: FileSystemId
  target: {FileSystemId: $id}
  tags: {keys: TagKeys, set: TagResource, remove: UntagResource, with: {ResourceId: $id}}
  create: {call: CreateFileSystem}
  read: {call: DescribeFileSystems, byKey: {CreationToken: $creationToken}, items: FileSystems}
  also:
    - {call: DescribeLifecycleConfiguration, with: {FileSystemId: $item.FileSystemId}}
  ready: {LifeCycleState: [available]}
  pending: {LifeCycleState: [creating, updating, deleting]}
  failed: {LifeCycleState: [error]}
  gone: {LifeCycleState: [deleted]}
  status:
    arn: FileSystemArn
    availabilityZoneId: AvailabilityZoneId
    dnsName: "${item.FileSystemId}.efs.${region}.${dnsSuffix}"
    name: Name
    numberOfMountTargets: NumberOfMountTargets
    ownerId: OwnerId
  respelled:
    kmsKeyId: {aliases: ["!arn:*:key/*"], ifShown: true} # EFS shows the key's ARN
  updates:
    throughput: {call: UpdateFileSystem, omitZero: [ProvisionedThroughputInMibps]}
    lifecycle: {call: PutLifecycleConfiguration}
    protection: {call: UpdateFileSystemProtection}
  delete:
    call: DeleteFileSystem
    underWay: {LifeCycleState: [deleting]}
    users:
      - {list: DescribeMountTargets, items: MountTargets, id: MountTargetId, what: the mount target}
