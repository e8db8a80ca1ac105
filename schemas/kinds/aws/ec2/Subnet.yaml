kind: Subnet
group: ec2.aws.upbound.io
plural: subnets
versions: [v1beta1]
about: A range of addresses in one zone of a VPC.
naming: cloud
repeat: key
key: [vpcId, cidrBlock]
overlap: [cidrBlock]
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}}
  cidrBlock: {immutable: true, required: true, means: cidr}
  availabilityZone: {shared: true, immutable: true}
  availabilityZoneId: {immutable: true}
  outpostArn: {immutable: true}
  ipv6CidrBlock: {means: cidr, update: ipv6, reset: ""}
  assignIpv6AddressOnCreation:
    {type: boolean, update: assignIpv6, afterCreate: true, reset: false, aws: {update: AssignIpv6AddressOnCreation.Value}}
  mapPublicIpOnLaunch:
    {type: boolean, update: mapPublicIp, afterCreate: true, reset: false, aws: {update: MapPublicIpOnLaunch.Value}}
  mapCustomerOwnedIpOnLaunch:
    {type: boolean, update: customerIp, afterCreate: true, reset: false, aws: {update: MapCustomerOwnedIpOnLaunch.Value}}
  customerOwnedIpv4Pool: {update: customerIp, afterCreate: true}
  enableDns64: {type: boolean, update: dns64, afterCreate: true, reset: false, aws: {update: EnableDns64.Value}}
  enableLniAtDeviceIndex: {type: integer, update: localInterface, afterCreate: true}
  privateDnsHostnameTypeOnLaunch:
    choices: [ip-name, resource-name]
    update: hostnameType
    reset: ip-name
    afterCreate: true
    aws: {read: PrivateDnsNameOptionsOnLaunch.HostnameType}
  enableResourceNameDnsARecordOnLaunch:
    type: boolean
    update: aRecord
    afterCreate: true
    reset: false
    aws:
      read: PrivateDnsNameOptionsOnLaunch.EnableResourceNameDnsARecord
      update: EnableResourceNameDnsARecordOnLaunch.Value
  enableResourceNameDnsAaaaRecordOnLaunch:
    type: boolean
    update: aaaaRecord
    afterCreate: true
    reset: false
    aws:
      read: PrivateDnsNameOptionsOnLaunch.EnableResourceNameDnsAAAARecord
      update: EnableResourceNameDnsAAAARecordOnLaunch.Value
  tags: {type: map, of: string, means: tags, update: tags}
# With these a subnet has no cidrBlock of its own choosing, and so no natural key.
unsupported: [ipv4IpamPoolId, ipv4NetmaskLength, ipv6IpamPoolId, ipv6NetmaskLength, ipv6Native]
calls:
  hooks: ec2.Subnet
  id: SubnetId
  target: {SubnetId: $id}
  tags: {type: subnet}
  create: {call: CreateSubnet, id: Subnet.SubnetId}
  read:
    call: DescribeSubnets
    with: {SubnetIds: [$id]}
    byKey: {Filters: [{Name: vpc-id, Values: [$vpcId]}]}
    items: Subnets
    batch: {by: id, member: SubnetId, with: {Filters: [{Name: subnet-id, Values: $batch}]}}
  pending: {State: [pending]}
  failed: {State: [unavailable, failed, failed-insufficient-capacity]}
  status: {arn: SubnetArn, ownerId: OwnerId, ipv6Native: Ipv6Native}
  updates:
    assignIpv6: {call: ModifySubnetAttribute}
    mapPublicIp: {call: ModifySubnetAttribute}
    customerIp: {call: ModifySubnetAttribute}
    dns64: {call: ModifySubnetAttribute}
    localInterface: {call: ModifySubnetAttribute}
    hostnameType: {call: ModifySubnetAttribute}
    aRecord: {call: ModifySubnetAttribute}
    aaaaRecord: {call: ModifySubnetAttribute}
  delete:
    call: DeleteSubnet
    users:
      - {interfaces: subnet-id}
