kind: MountTarget
group: efs.aws.upbound.io
plural: mounttargets
versions: [v1beta1]
about: A file system's address in one availability zone.
naming: cloud
repeat: key
key: [fileSystemId, subnetId]
deleteFirst: [subnetId] # a zone has room for one, and the new subnet may be in the same zone
normalize:
  securityGroups: {omitIfZero: true}
checks:
  - when: {ipAddressType: IPV6_ONLY}
    forbid: [ipAddress]
  - when: {ipAddressType: IPV4_ONLY}
    forbid: [ipv6Address]
fields:
  fileSystemId: {immutable: true, required: true, ref: {to: efs.FileSystem, pins: true}}
  subnetId: {immutable: true, required: true, ref: {to: ec2.Subnet, pins: true}}
  ipAddress: {immutable: true}
  ipv6Address: {immutable: true}
  ipAddressType: {immutable: true, writeOnly: true, choices: [IPV4_ONLY, IPV6_ONLY, DUAL_STACK]}
  securityGroups:
    {type: list, of: string, unordered: true, update: groups, grants: what those groups let in, ref: {to: ec2.SecurityGroup, pins: true}}
discover:
  terraform: aws_efs_mount_target
  in: fileSystemId
  list: {call: DescribeMountTargets, with: {FileSystemId: $fileSystemId}, items: MountTargets, as: {_id: MountTargetId}}
  omit: [ipAddress, ipv6Address]
calls:
  id: MountTargetId
  target: {MountTargetId: $id}
  create: {call: CreateMountTarget, overwrites: true}
  read: {call: DescribeMountTargets, byKey: {FileSystemId: $fileSystemId}, items: MountTargets}
  also:
    - {call: DescribeMountTargetSecurityGroups, with: {MountTargetId: $item.MountTargetId}, empty: [IncorrectMountTargetState]}
  ready: {LifeCycleState: [available]}
  pending: {LifeCycleState: [creating, updating, deleting]}
  failed: {LifeCycleState: [error]}
  gone: {LifeCycleState: [deleted]}
  status:
    availabilityZoneId: AvailabilityZoneId
    availabilityZoneName: AvailabilityZoneName
    dnsName: "${item.FileSystemId}.efs.${region}.${dnsSuffix}"
    fileSystemArn: "arn:${partition}:elasticfilesystem:${region}:${item.OwnerId}:file-system/${item.FileSystemId}"
    mountTargetDnsName: "${item.AvailabilityZoneName}.${item.FileSystemId}.efs.${region}.${dnsSuffix}"
    networkInterfaceId: NetworkInterfaceId
    ownerId: OwnerId
  updates:
    groups: {call: ModifyMountTargetSecurityGroups}
  delete: {call: DeleteMountTarget, underWay: {LifeCycleState: [deleting]}}
