kind: EBSVolume
group: ec2.aws.upbound.io
plural: ebsvolumes
versions: [v1beta1]
about: A disk that instances in one zone can attach.
naming: cloud
repeat: token
onlyRise: [size]
tagging: always
visibility: 5m
showsWithin: 10m
listable: true
stakes: {holds: its data}
checks:
  - when: {type: [io1, io2]}
    require: [iops]
  - unless: {type: [gp3, gp3a, io1, io2, io2a]}
    forbid: [iops]
    message: can't be given with this type of volume, only with gp3, io1 or io2
  - unless: {type: [gp3, gp3a]}
    forbid: [throughput]
    message: can't be given with this type of volume, only with gp3
  - unless: {type: [io1, io2, io2a]}
    forbid: [multiAttachEnabled]
    message: can't be given with this type of volume, only with io1 or io2
normalize:
  encrypted: {omitIfZero: true} # an account may encrypt every volume
  iops: {omitIfZero: true}
  size: {omitIfZero: true}
  throughput: {omitIfZero: true}
fields:
  availabilityZone: {immutable: true, required: true}
  snapshotId: {immutable: true}
  encrypted: {type: boolean, immutable: true}
  kmsKeyId: {immutable: true, ref: {to: kms.Key}}
  multiAttachEnabled: {type: boolean, immutable: true}
  outpostArn: {immutable: true}
  size: {type: integer, update: settings}
  type: {choices: [standard, gp2, gp3, gp3a, io1, io2, io2a, sc1, st1], update: settings, aws: VolumeType}
  iops: {type: integer, update: settings}
  throughput: {type: integer, update: settings}
  volumeInitializationRate: {type: integer, local: true, aws: {create: VolumeInitializationRate, read: VolumeInitializationRate}}
  finalSnapshot: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ebs_volume
  list: {call: DescribeVolumes, items: Volumes, as: {_id: VolumeId}, except: {"Attachments[*].DeleteOnTermination": true}}
calls:
  hooks: ec2.EBSVolume
  id: VolumeId
  target: {VolumeId: $id}
  tags: {type: volume}
  create:
    call: CreateVolume
    with: {ClientToken: $token}
    omitZero: [MultiAttachEnabled, VolumeInitializationRate]
    needs: {oneOf: [Size, SnapshotId], refuse: "the volume has no size: give size or snapshotId"}
  read:
    call: DescribeVolumes
    with: {VolumeIds: [$id]}
    items: Volumes
    pageSize: 500
    batch: {by: id, member: VolumeId, with: {Filters: [{Name: volume-id, Values: $batch}]}}
  ready: {State: [available, in-use]}
  pending: {State: [creating, deleting]}
  failed: {State: [error]}
  gone: {State: [deleted]}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:volume/${id}"
    createTime: CreateTime
  respelled:
    kmsKeyId: {aliases: ["!arn:*:key/*"], ifShown: true} # EC2 shows the key's ARN
  updates:
    settings:
      call: ModifyVolume
      changedOnly: true
      # EC2 may reset the throughput at any change, and the IOPS with the type.
      optional: {Throughput: $throughput}
      alongWith: {VolumeType: {Iops: $iops}}
  delete:
    call: DeleteVolume
    underWay: {State: [deleting]}
    blocked: {code: VolumeInUse, passes: true, advice: "if this lasts, detach the volume"}
    users:
      - {items: Attachments, except: {State: [detaching, detached]}, id: InstanceId, what: the instance}
