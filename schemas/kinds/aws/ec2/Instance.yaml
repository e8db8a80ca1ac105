kind: Instance
group: ec2.aws.upbound.io
plural: instances
versions: [v1beta1, v1beta2]
about: A virtual machine.
naming: cloud
repeat: token
onlyRise: [rootBlockDevice.volumeSize]
tagging: always
visibility: 5m
listable: true
rules: ec2.Instance
checks:
  - atMostOne: [userData, userDataBase64]
stakes: {holds: its disks, forcedBy: forceDestroy}
fields:
  ami: {immutable: true, aws: ImageId}
  launchTemplate:
    type: object
    immutable: true
    writeOnly: true
    fields: {id: {}, name: {}, version: {}}
    aws: {names: {id: LaunchTemplateId, name: LaunchTemplateName}}
  keyName: {immutable: true, grants: access to whoever has the key}
  subnetId: {immutable: true, ref: {to: ec2.Subnet, pins: true}}
  privateIp: {shared: true, immutable: true, aws: PrivateIpAddress}
  associatePublicIpAddress: {type: boolean, immutable: true, aws: false}
  ipv6AddressCount: {type: integer, immutable: true}
  ipv6Addresses: {type: list, of: string, unordered: true, immutable: true, aws: false}
  enablePrimaryIpv6: {type: boolean, immutable: true, writeOnly: true}
  networkInterface:
    type: list
    immutable: true
    writeOnly: true
    unordered: true
    aws: NetworkInterfaces
    of:
      type: object
      fields:
        deleteOnTermination: {type: boolean}
        deviceIndex: {type: integer}
        networkCardIndex: {type: integer}
        networkInterfaceId: {ref: {to: ec2.NetworkInterface, pins: true}}
  secondaryNetworkInterface:
    type: list
    immutable: true
    writeOnly: true
    unordered: true
    aws: SecondaryInterfaces
    of:
      type: object
      fields:
        deleteOnTermination: {type: boolean}
        deviceIndex: {type: integer}
        interfaceType: {}
        networkCardIndex: {type: integer}
        privateIpAddressCount: {type: integer}
        secondarySubnetId: {}
  primaryNetworkInterface:
    type: object
    immutable: true
    fields: {networkInterfaceId: {ref: {to: ec2.NetworkInterface, pins: true}}}
    aws: false
  availabilityZone: {immutable: true, aws: Placement.AvailabilityZone}
  tenancy: {choices: [default, dedicated, host], immutable: true, aws: Placement.Tenancy}
  hostId: {immutable: true, aws: Placement.HostId}
  hostResourceGroupArn: {immutable: true, aws: Placement.HostResourceGroupArn}
  placementGroup: {immutable: true, aws: Placement.GroupName}
  placementGroupId: {immutable: true, aws: Placement.GroupId}
  placementPartitionNumber: {type: integer, immutable: true, aws: Placement.PartitionNumber}
  hibernation: {type: boolean, immutable: true, aws: HibernationOptions.Configured}
  enclaveOptions: {type: object, immutable: true, fields: {enabled: {type: boolean}}}
  cpuOptions:
    type: object
    immutable: true
    fields: {amdSevSnp: {}, coreCount: {type: integer}, threadsPerCore: {type: integer}, nestedVirtualization: {}}
    aws: {names: {amdSevSnp: {otherwise: disabled}}}
  cpuCoreCount: {type: integer, immutable: true, aws: CpuOptions.CoreCount}
  cpuThreadsPerCore: {type: integer, immutable: true, aws: CpuOptions.ThreadsPerCore}
  instanceMarketOptions:
    type: object
    immutable: true
    writeOnly: true
    fields:
      marketType: {}
      spotOptions:
        {type: object, fields: {instanceInterruptionBehavior: {}, maxPrice: {}, spotInstanceType: {}, validUntil: {}}}
  ebsBlockDevice:
    type: list
    immutable: true
    unordered: true
    aws:
      member: BlockDeviceMappings
      read: OtherDevices
      names:
        deleteOnTermination: Ebs.DeleteOnTermination
        encrypted: Ebs.Encrypted
        iops: Ebs.Iops
        kmsKeyId: Ebs.KmsKeyId
        snapshotId: Ebs.SnapshotId
        throughput: Ebs.Throughput
        volumeSize: Ebs.VolumeSize
        volumeType: Ebs.VolumeType
    of:
      type: object
      fields:
        deviceName: {required: true}
        deleteOnTermination: {type: boolean}
        encrypted: {type: boolean}
        iops: {type: integer}
        kmsKeyId: {ref: {to: kms.Key, path: arn}}
        snapshotId: {}
        throughput: {type: integer}
        volumeSize: {type: integer}
        volumeType: {}
        tags: {type: map, of: string, unsupported: true}
        tagsAll: {type: map, of: string, unsupported: true}
  ephemeralBlockDevice:
    type: list
    immutable: true
    writeOnly: true
    unordered: true
    aws: false
    of: {type: object, fields: {deviceName: {required: true}, noDevice: {type: boolean}, virtualName: {}}}

  disableApiStop:
    {type: boolean, update: stopProtection, reset: false, guards: its protection from being stopped, blocksDelete: true, aws: {member: DisableApiStop.Value, create: DisableApiStop}}
  disableApiTermination:
    guards: its deletion protection
    blocksDelete: true
    type: boolean
    update: terminationProtection
    reset: false
    aws: {member: DisableApiTermination.Value, create: DisableApiTermination}
  instanceInitiatedShutdownBehavior:
    choices: [stop, terminate]
    update: shutdown
    reset: stop
    aws: {member: InstanceInitiatedShutdownBehavior.Value, create: InstanceInitiatedShutdownBehavior}
  vpcSecurityGroupIds:
    type: list
    of: string
    unordered: true
    update: groups
    reset: []
    ref: {to: ec2.SecurityGroup, pins: true, name: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector}
    aws: {create: SecurityGroupIds, read: "SecurityGroups[*].GroupId", update: Groups}
  sourceDestCheck:
    {type: boolean, update: sourceDestCheck, afterCreate: true, reset: true, aws: {update: SourceDestCheck.Value}}
  secondaryPrivateIps:
    {shared: true, type: list, of: string, unordered: true, update: addresses, afterCreate: true, reset: [], aws: false}
  iamInstanceProfile: {means: caseless, update: profile, reset: "", aws: {member: false, create: IamInstanceProfile.Name}}
  monitoring: {type: boolean, update: monitoring, reset: false, aws: {member: false, create: Monitoring.Enabled}}
  metadataOptions:
    type: object
    update: metadata
    guards: the protection of its credentials
    weak: [optional]
    reset: {httpEndpoint: enabled, httpProtocolIpv6: disabled, httpPutResponseHopLimit: 1, httpTokens: required, instanceMetadataTags: disabled}
    aws: {update: .}
    fields:
      httpEndpoint: {choices: [enabled, disabled]}
      httpProtocolIpv6: {choices: [enabled, disabled]}
      httpPutResponseHopLimit: {type: integer}
      httpTokens: {choices: [optional, required]}
      instanceMetadataTags: {choices: [enabled, disabled]}
  maintenanceOptions:
    {type: object, update: maintenance, reset: {autoRecovery: default}, fields: {autoRecovery: {}}, aws: {update: .}}
  creditSpecification:
    type: object
    update: credits
    fields: {cpuCredits: {choices: [standard, unlimited]}}
    aws: {read: "InstanceCreditSpecifications[0]", update: false}
  rootBlockDevice:
    type: object
    update: root
    showsWithin: 10m
    aws: {member: false, read: RootDevice.Ebs}
    fields:
      deleteOnTermination: {type: boolean}
      encrypted: {type: boolean}
      iops: {type: integer}
      kmsKeyId: {ref: {to: kms.Key, path: arn}}
      throughput: {type: integer}
      volumeSize: {type: integer}
      volumeType: {}
      tags: {type: map, of: string, unsupported: true}
      tagsAll: {type: map, of: string, unsupported: true}
  volumeTags: {type: map, of: string, means: tags, update: volumeTags}
  tags: {type: map, of: string, means: tags, update: tags}

  # An update of these fields stops the instance. The internal field `resumed` then starts it again.
  instanceType: {interrupts: stops the instance, update: type, aws: {update: InstanceType.Value}}
  ebsOptimized: {interrupts: stops the instance, type: boolean, update: ebsOptimized, aws: {update: EbsOptimized.Value}}
  userData: {private: true, interrupts: stops the instance, update: userData, reset: "", aws: false}
  userDataBase64: {private: true, interrupts: stops the instance, update: userData, reset: "", aws: false}
  privateDnsNameOptions:
    type: object
    update: dnsName
    interrupts: may stop the instance
    fields:
      enableResourceNameDnsARecord: {type: boolean, reset: false}
      enableResourceNameDnsAaaaRecord: {type: boolean, reset: false}
      hostnameType: {choices: [ip-name, resource-name]}
    aws:
      update: .
      names: {enableResourceNameDnsAaaaRecord: EnableResourceNameDnsAAAARecord, hostnameType: {update: PrivateDnsHostnameType}}
  capacityReservationSpecification:
    type: object
    update: reservation
    interrupts: stops the instance
    reset: {capacityReservationPreference: open}
    fields:
      capacityReservationPreference: {givesWayTo: [capacityReservationTarget]}
      capacityReservationTarget:
        {type: object, givesWayTo: [capacityReservationPreference], fields: {capacityReservationId: {}, capacityReservationResourceGroupArn: {}}}
  resumed: {type: boolean, internal: true, default: true, update: resume}

  forceDestroy: {type: boolean, local: true}
unsupported: [getPasswordData, userDataReplaceOnChange]
discover:
  terraform: aws_instance
  list:
    call: DescribeInstances
    items: "Reservations[*].Instances"
    as: {_id: InstanceId}
    except: {"Tags[*].Key": ["aws:autoscaling:groupName", "aws:ec2:fleet-id", "aws:ec2spot:fleet-request-id"]}
  omit: [privateIp, primaryNetworkInterface, cpuCoreCount, cpuThreadsPerCore, cpuOptions, ebsBlockDevice, volumeTags]
  omitWith: {availabilityZone: subnetId, ipv6Addresses: ipv6AddressCount, placementGroupId: placementGroup}
  defaults: {tenancy: [default], privateDnsNameOptions.hostnameType: [ip-name]}
  keep: [associatePublicIpAddress, rootBlockDevice.deleteOnTermination]
calls:
  hooks: ec2.Instance
  id: InstanceId
  target: {InstanceId: $id}
  tags: {type: instance, most: 49} # EC2 allows 50, and one stays free for the tag refold-stopped
  create:
    call: RunInstances
    with: {ClientToken: $token, MinCount: 1, MaxCount: 1}
    alongWith: {InstanceMarketOptions.SpotOptions: {InstanceMarketOptions.MarketType: spot}}
    omitZero: [DisableApiStop, Placement.PartitionNumber] # a Spot launch refuses even DisableApiStop: false
    id: "Instances[0].InstanceId"
  read:
    call: DescribeInstances
    with: {InstanceIds: [$id]}
    items: "Reservations[*].Instances"
    batch: {by: id, member: InstanceId, with: {Filters: [{Name: instance-id, Values: $batch}]}}
  also:
    - call: DescribeVolumes
      with: {Filters: [{Name: attachment.instance-id, Values: [$id]}]}
      batch: {by: id, with: {Filters: [{Name: attachment.instance-id, Values: $batch}]}}
    - call: DescribeInstanceCreditSpecifications
      for: [creditSpecification]
      with: {InstanceIds: [$id]}
      empty: [InstanceCreditSpecification.NotSupported, UnsupportedOperation]
    - {call: DescribeInstanceAttribute, for: [userData, userDataBase64], with: {InstanceId: $id, Attribute: userData}}
    - {call: DescribeInstanceAttribute, for: [disableApiStop], with: {InstanceId: $id, Attribute: disableApiStop}}
    - call: DescribeInstanceAttribute
      for: [disableApiTermination, forceDestroy]
      with: {InstanceId: $id, Attribute: disableApiTermination}
    - call: DescribeInstanceAttribute
      for: [instanceInitiatedShutdownBehavior]
      with: {InstanceId: $id, Attribute: instanceInitiatedShutdownBehavior}
  ready: {State.Name: [running, stopped]}
  pending: {State.Name: [pending, stopping, shutting-down]}
  gone: {State.Name: [terminated]}
  reasons: {State.Name: StateReason.Message}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:instance/${id}"
    instanceLifecycle: InstanceLifecycle
    instanceState: State.Name
    outpostArn: OutpostArn
    privateDns: PrivateDnsName
    publicDns: PublicDnsName
    publicIp: PublicIpAddress
    securityGroups: "SecurityGroups[*].GroupName"
    spotInstanceRequestId: SpotInstanceRequestId
  switches:
    monitoring: {at: Monitoring.State, trueFor: [enabled, pending]}
  updates:
    addresses:
      attach:
        call: AssignPrivateIpAddresses
        with: &interface {NetworkInterfaceId: $shown.primaryNetworkInterfaceId}
        each: {PrivateIpAddresses: .}
      detach: {call: UnassignPrivateIpAddresses, with: *interface, each: {PrivateIpAddresses: .}}
      atOnce: true
      detachFirst: true # an interface has room for only a few addresses
    stopProtection: {call: ModifyInstanceAttribute}
    terminationProtection: {call: ModifyInstanceAttribute}
    shutdown: {call: ModifyInstanceAttribute}
    monitoring: {call: MonitorInstances, clear: UnmonitorInstances, with: {InstanceIds: [$id]}}
    metadata: {call: ModifyInstanceMetadataOptions}
    maintenance: {call: ModifyInstanceMaintenanceOptions}
  delete:
    call: TerminateInstances
    with: {InstanceIds: [$id]}
    first:
      - when: [forceDestroy]
        also: true
        only: {DisableApiTermination.Value: true}
        call: ModifyInstanceAttribute
        with: {InstanceId: $id, DisableApiTermination: {Value: false}}
      - when: [forceDestroy]
        also: true
        only: {DisableApiStop.Value: true}
        call: ModifyInstanceAttribute
        with: {InstanceId: $id, DisableApiStop: {Value: false}}
    blocked:
      code: OperationNotPermitted
      advice: "the instance is protected: turn disableApiTermination off, or set forceDestroy: true"
