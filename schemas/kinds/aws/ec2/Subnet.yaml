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
  ipv6CidrBlock: {means: cidr, update: ipv6, reset: "", aws: {read: "Ipv6Blocks[0].Ipv6CidrBlock"}}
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
# With these fields EC2 chooses the cidrBlock, so the subnet would have no natural key to find it by.
unsupported: [ipv4IpamPoolId, ipv4NetmaskLength, ipv6IpamPoolId, ipv6NetmaskLength, ipv6Native]
discover:
  terraform: aws_subnet
  list: {call: DescribeSubnets, items: Subnets, as: {_id: SubnetId}, stock: {DefaultForAz: true}, only: {OwnerId: $account}}
  omit: [availabilityZoneId]
calls:
  hooks: ec2.Subnet
  id: SubnetId
  target: {SubnetId: $id}
  tags: {type: subnet}
  create: {call: CreateSubnet, omitWith: {AvailabilityZoneId: AvailabilityZone}, id: Subnet.SubnetId}
  read:
    call: DescribeSubnets
    with: {SubnetIds: [$id]}
    byKey: {Filters: [{Name: vpc-id, Values: [$vpcId]}]}
    items: Subnets
    batch: {by: id, member: SubnetId, with: {Filters: [{Name: subnet-id, Values: $batch}]}}
  picks:
    # EC2 goes on listing the blocks that have been given up.
    Ipv6Blocks: {items: Ipv6CidrBlockAssociationSet, only: {Ipv6CidrBlockState.State: [associating, associated]}}
  ready: {State: [available]}
  pending:
    State: [pending]
    "Ipv6CidrBlockAssociationSet[*].Ipv6CidrBlockState.State": [associating, disassociating]
  failed: {State: [unavailable, failed, failed-insufficient-capacity]}
  status:
    arn: SubnetArn
    ownerId: OwnerId
    ipv6Native: Ipv6Native
    ipv6CidrBlockAssociationId: "Ipv6Blocks[0].AssociationId"
  updates:
    ipv6:
      attach: {call: AssociateSubnetCidrBlock, each: {Ipv6CidrBlock: .}}
      detach:
        call: DisassociateSubnetCidrBlock
        with: {AssociationId: "$item.Ipv6Blocks[0].AssociationId"}
        first:
          # EC2 keeps a block for as long as the subnet hands out addresses from it, or has DNS64.
          - only: {AssignIpv6AddressOnCreation: true}
            call: ModifySubnetAttribute
            with: {SubnetId: $id, AssignIpv6AddressOnCreation: {Value: false}}
          - only: {EnableDns64: true}
            call: ModifySubnetAttribute
            with: {SubnetId: $id, EnableDns64: {Value: false}}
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
