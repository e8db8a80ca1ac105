kind: LaunchTemplate
group: ec2.aws.upbound.io
plural: launchtemplates
versions: [v1beta1, v1beta2]
about: The settings that instances are launched with, in numbered versions.
naming: cloud
repeat: key
key: [name]
tagging: always
visibility: 5m
listable: true
checks:
  - atMostOne: [defaultVersion, updateDefaultVersion]
  - atMostOne: [instanceType, instanceRequirements]
  - atMostOne: [vpcSecurityGroupIds, securityGroupNames]
normalize:
  defaultVersion: {omitIfZero: true}
  instanceRequirements.acceleratorCount: {omitIfZero: true}
  updateDefaultVersion: {omitIfZero: true}
fields:
  name: {immutable: true, default: $name, aws: LaunchTemplateName}
  defaultVersion: {type: integer, update: version, afterCreate: true, aws: {member: false, read: DefaultVersionNumber}}
  updateDefaultVersion: {type: boolean, update: version, aws: false}

  # An edit of these fields makes a new version.
  description: {update: version, reset: "", aws: VersionDescription}
  imageId: {update: version, reset: "", aws: LaunchTemplateData.ImageId}
  instanceType: {update: version, reset: "", aws: LaunchTemplateData.InstanceType}
  keyName: {update: version, reset: "", aws: LaunchTemplateData.KeyName}
  kernelId: {update: version, reset: "", aws: LaunchTemplateData.KernelId}
  ramDiskId: {update: version, reset: "", aws: LaunchTemplateData.RamDiskId}
  userData: {private: true, update: version, reset: "", aws: LaunchTemplateData.UserData}
  ebsOptimized: {choices: ["true", "false", ""], update: version, reset: "", aws: LaunchTemplateData.EbsOptimized}
  instanceInitiatedShutdownBehavior: {choices: [stop, terminate, ""], update: version, reset: "", aws: LaunchTemplateData.InstanceInitiatedShutdownBehavior}
  disableApiStop: {type: boolean, update: version, reset: false, aws: LaunchTemplateData.DisableApiStop}
  disableApiTermination: {type: boolean, update: version, reset: false, aws: LaunchTemplateData.DisableApiTermination}
  vpcSecurityGroupIds:
    type: list
    of: string
    unordered: true
    update: version
    reset: []
    ref: {to: ec2.SecurityGroup, name: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector}
    aws: LaunchTemplateData.SecurityGroupIds
  securityGroupNames:
    type: list
    of: string
    unordered: true
    update: version
    reset: []
    ref: {to: ec2.SecurityGroup, name: securityGroupNameRefs, selector: securityGroupNameSelector}
    aws: LaunchTemplateData.SecurityGroups
  blockDeviceMappings:
    type: list
    unordered: true
    update: version
    whole: true
    reset: []
    aws: LaunchTemplateData.BlockDeviceMappings
    of:
      type: object
      fields:
        deviceName: {}
        noDevice: {}
        virtualName: {}
        ebs:
          type: object
          fields:
            deleteOnTermination: {choices: ["true", "false", ""]}
            encrypted: {choices: ["true", "false", ""]}
            iops: {type: integer}
            kmsKeyId: {ref: {to: kms.Key, path: arn}}
            snapshotId: {}
            throughput: {type: integer}
            volumeInitializationRate: {type: integer}
            volumeSize: {type: integer}
            volumeType: {}
  capacityReservationSpecification:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.CapacityReservationSpecification
    fields:
      capacityReservationPreference: {}
      capacityReservationTarget: {type: object, fields: {capacityReservationId: {}, capacityReservationResourceGroupArn: {}}}
  cpuOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.CpuOptions
    fields:
      amdSevSnp: {choices: [enabled, disabled]}
      coreCount: {type: integer}
      nestedVirtualization: {choices: [enabled, disabled]}
      threadsPerCore: {type: integer}
  creditSpecification:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.CreditSpecification
    fields:
      cpuCredits: {choices: [standard, unlimited]}
  enclaveOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.EnclaveOptions
    fields:
      enabled: {type: boolean}
  hibernationOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.HibernationOptions
    fields:
      configured: {type: boolean}
  iamInstanceProfile:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.IamInstanceProfile
    fields:
      arn: {ref: {to: iam.InstanceProfile, path: arn}}
      name: {ref: {to: iam.InstanceProfile}}
  instanceMarketOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.InstanceMarketOptions
    fields:
      marketType: {}
      spotOptions:
        type: object
        fields:
          blockDurationMinutes: {type: integer}
          instanceInterruptionBehavior: {choices: [hibernate, stop, terminate]}
          maxPrice: {}
          spotInstanceType: {choices: [one-time, persistent]}
          validUntil: {}
  instanceRequirements:
    type: object
    update: version
    whole: true
    reset: {}
    aws:
      member: LaunchTemplateData.InstanceRequirements
      names:
        acceleratorTotalMemoryMib: AcceleratorTotalMemoryMiB
        memoryGibPerVcpu: MemoryGiBPerVCpu
        memoryMib: MemoryMiB
        totalLocalStorageGb: TotalLocalStorageGB
        vcpuCount: VCpuCount
    fields:
      vcpuCount: &count {type: object, fields: {min: {type: integer}, max: {type: integer}}}
      memoryMib: *count
      memoryGibPerVcpu: &amount {type: object, fields: {min: {type: number}, max: {type: number}}}
      # With max: 0, this block rules accelerators out.
      acceleratorCount: {type: object, byPresence: true, fields: {min: {type: integer}, max: {type: integer}}}
      acceleratorManufacturers: {type: list, of: string, unordered: true}
      acceleratorNames: {type: list, of: string, unordered: true}
      acceleratorTotalMemoryMib: *count
      acceleratorTypes: {type: list, of: string, unordered: true}
      allowedInstanceTypes: {type: list, of: string, unordered: true}
      bareMetal: {choices: [included, excluded, required]}
      baselineEbsBandwidthMbps: *count
      burstablePerformance: {choices: [included, excluded, required]}
      cpuManufacturers: {type: list, of: string, unordered: true}
      excludedInstanceTypes: {type: list, of: string, unordered: true}
      instanceGenerations: {type: list, of: string, unordered: true}
      localStorage: {choices: [included, excluded, required]}
      localStorageTypes: {type: list, of: string, unordered: true}
      maxSpotPriceAsPercentageOfOptimalOnDemandPrice: {type: integer}
      networkBandwidthGbps: *amount
      networkInterfaceCount: *count
      onDemandMaxPricePercentageOverLowestPrice: {type: integer}
      requireHibernateSupport: {type: boolean}
      spotMaxPricePercentageOverLowestPrice: {type: integer}
      totalLocalStorageGb: *amount
  licenseSpecification:
    type: list
    unordered: true
    update: version
    whole: true
    reset: []
    aws: LaunchTemplateData.LicenseSpecifications
    of:
      type: object
      fields:
        licenseConfigurationArn: {}
  maintenanceOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.MaintenanceOptions
    fields:
      autoRecovery: {choices: [default, disabled]}
  metadataOptions:
    type: object
    update: version
    whole: true
    reset: {}
    guards: the protection of its instances' credentials
    weak: [optional]
    aws: LaunchTemplateData.MetadataOptions
    fields:
      httpEndpoint: {choices: [enabled, disabled]}
      httpProtocolIpv6: {choices: [enabled, disabled]}
      httpPutResponseHopLimit: {type: integer}
      httpTokens: {choices: [optional, required]}
      instanceMetadataTags: {choices: [enabled, disabled]}
  monitoring:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.Monitoring
    fields:
      enabled: {type: boolean}
  networkInterfaces:
    type: list
    unordered: true
    update: version
    whole: true
    reset: []
    aws:
      member: LaunchTemplateData.NetworkInterfaces
      names:
        ipv4AddressCount: SecondaryPrivateIpAddressCount
        ipv4Addresses: PrivateIpAddresses
        securityGroups: Groups
    of:
      type: object
      fields:
        deviceIndex: {type: integer}
        networkCardIndex: {type: integer}
        associateCarrierIpAddress: {choices: ["true", "false", ""]}
        associatePublicIpAddress: {choices: ["true", "false", ""]}
        connectionTrackingSpecification:
          type: object
          fields:
            tcpEstablishedTimeout: {type: integer}
            udpStreamTimeout: {type: integer}
            udpTimeout: {type: integer}
        deleteOnTermination: {choices: ["true", "false", ""]}
        description: {}
        enaSrdSpecification:
          type: object
          fields:
            enaSrdEnabled: {type: boolean}
            enaSrdUdpSpecification: {type: object, fields: {enaSrdUdpEnabled: {type: boolean}}}
        interfaceType: {}
        ipv4AddressCount: {type: integer}
        ipv4Addresses: {type: list, of: string, unordered: true}
        ipv4PrefixCount: {type: integer}
        ipv4Prefixes: {type: list, of: string, unordered: true}
        ipv6AddressCount: {type: integer}
        ipv6Addresses: {type: list, of: string, unordered: true}
        ipv6PrefixCount: {type: integer}
        ipv6Prefixes: {type: list, of: string, unordered: true}
        networkInterfaceId: {ref: {to: ec2.NetworkInterface}}
        primaryIpv6: {choices: ["true", "false", ""]}
        privateIpAddress: {}
        securityGroups: {type: list, of: string, unordered: true, ref: {to: ec2.SecurityGroup, name: securityGroupRefs, selector: securityGroupSelector}}
        subnetId: {ref: {to: ec2.Subnet}}
  networkPerformanceOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.NetworkPerformanceOptions
    fields:
      bandwidthWeighting: {}
  placement:
    type: object
    update: version
    whole: true
    reset: {}
    aws: LaunchTemplateData.Placement
    fields:
      affinity: {}
      availabilityZone: {}
      groupId: {}
      groupName: {}
      hostId: {}
      hostResourceGroupArn: {}
      partitionNumber: {type: integer}
      spreadDomain: {}
      tenancy: {choices: [default, dedicated, host]}
  privateDnsNameOptions:
    type: object
    update: version
    whole: true
    reset: {}
    aws:
      member: LaunchTemplateData.PrivateDnsNameOptions
      names:
        enableResourceNameDnsAaaaRecord: EnableResourceNameDnsAAAARecord
    fields:
      enableResourceNameDnsARecord: {type: boolean}
      enableResourceNameDnsAaaaRecord: {type: boolean}
      hostnameType: {choices: [ip-name, resource-name]}
  secondaryInterfaces:
    type: list
    unordered: true
    update: version
    whole: true
    reset: []
    aws: LaunchTemplateData.SecondaryInterfaces
    of:
      type: object
      fields:
        deviceIndex: {type: integer}
        networkCardIndex: {type: integer}
        deleteOnTermination: {type: boolean}
        interfaceType: {}
        privateIpAddressCount: {type: integer}
        privateIpAddresses: {type: list, of: string, unordered: true}
        secondarySubnetId: {}
  tagSpecifications:
    type: list
    unordered: true
    update: version
    whole: true
    reset: []
    aws: LaunchTemplateData.TagSpecifications
    of:
      type: object
      fields:
        resourceType: {}
        tags: {type: map, of: string}

  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [elasticGpuSpecifications, elasticInferenceAccelerator] # AWS has ended both
discover:
  terraform: aws_launch_template
  list:
    call: DescribeLaunchTemplates
    items: LaunchTemplates
    as: {_id: LaunchTemplateId}
    except: {"Tags[*].Key": ["eks:nodegroup-name"]}
  omit: [defaultVersion]
  keep:
    - instanceRequirements.acceleratorCount.max
    - instanceRequirements.vcpuCount.min
    - instanceRequirements.memoryMib.min
    - networkInterfaces.deviceIndex
    - secondaryInterfaces.deviceIndex
    - secondaryInterfaces.deleteOnTermination
calls:
  hooks: ec2.LaunchTemplate
  id: LaunchTemplateId
  target: {LaunchTemplateId: $id}
  tags: {type: launch-template}
  create: {call: CreateLaunchTemplate, id: LaunchTemplate.LaunchTemplateId}
  read:
    call: DescribeLaunchTemplates
    with: {LaunchTemplateIds: [$id]}
    byKey: {Filters: [{Name: launch-template-name, Values: [$name]}]}
    items: LaunchTemplates
    pageSize: 200
    batch: {by: id, member: LaunchTemplateId, with: {LaunchTemplateIds: $batch}}
  also:
    - {call: DescribeLaunchTemplateVersions, with: {LaunchTemplateId: $id, Versions: ["${item.LatestVersionNumber}"]}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:launch-template/${id}"
    latestVersion: LatestVersionNumber
  delete: {call: DeleteLaunchTemplate}
