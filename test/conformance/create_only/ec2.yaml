Instance:
  names:
    ami: ImageId
    privateIp: PrivateIpAddress
    networkInterface: NetworkInterfaces
    placementGroup: PlacementGroupName
    hibernation: HibernationOptions
    ebsBlockDevice: BlockDeviceMappings
    ephemeralBlockDevice: BlockDeviceMappings
    associatePublicIpAddress: NetworkInterfaces
    primaryNetworkInterface: NetworkInterfaces
    enablePrimaryIpv6: NetworkInterfaces
    cpuCoreCount: CpuOptions
    cpuThreadsPerCore: CpuOptions
    vpcSecurityGroupIds: SecurityGroupIds
  differs:
    ElasticGpuSpecifications: Crossplane has no such field.
    ElasticInferenceAccelerators: Crossplane has no such field.
    LicenseSpecifications: Crossplane has no such field.
    SecurityGroups: Crossplane takes groups by id only, and those can change.
    instanceMarketOptions: CloudFormation lacks it, and only RunInstances takes it.
    placementGroupId: CloudFormation lacks it. It follows placementGroup.
    placementPartitionNumber: CloudFormation lacks it. It follows placementGroup.
    secondaryNetworkInterface: CloudFormation lacks it, and only RunInstances takes it.
SubnetCidrReservation: {type: null}
SecurityGroup:
  names: {name: GroupName, description: GroupDescription}
SecurityGroupRule:
  type: AWS::EC2::SecurityGroupIngress
  names:
    securityGroupId: GroupId
    protocol: IpProtocol
    cidrBlocks: CidrIp
    ipv6CidrBlocks: CidrIpv6
    prefixListIds: SourcePrefixListId
    self: SourceSecurityGroupId
  differs:
    type: CloudFormation has a type for each direction.
    GroupName: Crossplane names groups by id only.
    SourceSecurityGroupName: Crossplane names groups by id only.
    SourceSecurityGroupOwnerId: Crossplane has it within sourceSecurityGroupId.
NetworkACLRule:
  type: AWS::EC2::NetworkAclEntry
SecurityGroupIngressRule:
  type: AWS::EC2::SecurityGroupIngress
  names:
    securityGroupId: GroupId
    cidrIpv4: CidrIp
    prefixListId: SourcePrefixListId
    referencedSecurityGroupId: SourceSecurityGroupId
  differs:
    GroupName: Crossplane names groups by id only.
    SourceSecurityGroupName: Crossplane names groups by id only.
    SourceSecurityGroupOwnerId: Crossplane has it within referencedSecurityGroupId.
SecurityGroupEgressRule:
  type: AWS::EC2::SecurityGroupEgress
  names:
    securityGroupId: GroupId
    cidrIpv4: CidrIp
    prefixListId: DestinationPrefixListId
    referencedSecurityGroupId: DestinationSecurityGroupId
RouteTableAssociation:
  type: AWS::EC2::SubnetRouteTableAssociation
  differs:
    gatewayId: CloudFormation has another type for gateways.
    routeTableId: ReplaceRouteTableAssociation changes it with no gap in routing.
MainRouteTableAssociation: {type: null}
NATGateway:
  names: {privateIp: PrivateIpAddress}
  differs:
    availabilityMode: Only CreateNatGateway takes it.
    availabilityZoneAddress: refold sets a regional gateway's addresses only at creation.
    secondaryAllocationIds: refold sets secondary addresses only at creation.
    secondaryPrivateIpAddresses: refold sets secondary addresses only at creation.
    secondaryPrivateIpAddressCount: refold sets secondary addresses only at creation.
EIP:
  differs:
    TransferAddress: Crossplane has no such field.
    customerOwnedIpv4Pool: CloudFormation lacks it, and only AllocateAddress takes it.
    domain: Only AllocateAddress takes it.
    publicIpv4Pool: Only AllocateAddress takes it.
DefaultSecurityGroup: {type: null}
Tag: {type: null}
VPCEndpointRouteTableAssociation: {type: null}
EBSVolume:
  type: AWS::EC2::Volume
  names: {type: VolumeType}
  differs:
    availabilityZone: &created Only CreateVolume takes it. CloudFormation refuses an edit.
    encrypted: *created
    kmsKeyId: *created
    outpostArn: *created
    snapshotId: *created
    multiAttachEnabled: EC2 changes it only on a detached io2 volume, so upstream replaces too.
FlowLog:
  names:
    vpcId: ResourceId
    subnetId: ResourceId
    eniId: ResourceId
    transitGatewayId: ResourceId
    transitGatewayAttachmentId: ResourceId
    regionalNatGatewayId: ResourceId
    iamRoleArn: DeliverLogsPermissionArn
  differs:
    ResourceType: It follows from the field that names the resource.
KeyPair:
  names: {_name: KeyName, publicKey: PublicKeyMaterial}
  differs:
    KeyFormat: Crossplane only imports keys.
    KeyType: Crossplane only imports keys.
    tags: CreateTags works on a key pair.
LaunchTemplate:
  names: {name: LaunchTemplateName}
ManagedPrefixList:
  type: AWS::EC2::PrefixList
  differs:
    addressFamily: Only CreateManagedPrefixList takes it.
TransitGateway:
  differs:
    amazonSideAsn: ModifyTransitGateway takes it.
TransitGatewayVPCAttachment:
  differs:
    subnetIds: ModifyTransitGatewayVpcAttachment adds and removes subnets.
VPCPeeringConnection:
  differs:
    PeerRoleArn: Crossplane has no such field.
VPCIPv4CidrBlockAssociation:
  type: AWS::EC2::VPCCidrBlock
  differs:
    AmazonProvidedIpv6CidrBlock: &ipv6 Crossplane has another kind for IPv6.
    Ipv6CidrBlock: *ipv6
    Ipv6CidrBlockNetworkBorderGroup: *ipv6
    Ipv6IpamPoolId: *ipv6
    Ipv6NetmaskLength: *ipv6
    Ipv6Pool: *ipv6
