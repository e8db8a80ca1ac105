kind: VPC
group: ec2.aws.upbound.io
plural: vpcs
versions: [v1beta1]
about: A private network in one region.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  cidrBlock: {immutable: true, means: cidr}
  ipv4IpamPoolId: {immutable: true, writeOnly: true, ref: {to: ec2.VPCIpamPool, path: id}}
  ipv4NetmaskLength: {type: integer, immutable: true, writeOnly: true}
  instanceTenancy: {choices: [default, dedicated], update: tenancy, reset: default}
  enableDnsSupport:
    {type: boolean, update: dnsSupport, afterCreate: true, reset: true, aws: EnableDnsSupport.Value}
  enableDnsHostnames:
    {type: boolean, update: dnsHostnames, afterCreate: true, reset: false, aws: EnableDnsHostnames.Value}
  enableNetworkAddressUsageMetrics:
    type: boolean
    update: usageMetrics
    afterCreate: true
    reset: false
    aws: EnableNetworkAddressUsageMetrics.Value
  assignGeneratedIpv6CidrBlock: {type: boolean, update: ipv6, reset: false, aws: AmazonProvidedIpv6CidrBlock}
  ipv6CidrBlock: {means: cidr, update: ipv6, aws: {read: "Ipv6Blocks[0].Ipv6CidrBlock"}}
  ipv6CidrBlockNetworkBorderGroup: {update: ipv6, aws: {read: "Ipv6Blocks[0].NetworkBorderGroup"}}
  ipv6IpamPoolId: {update: ipv6, writeOnly: true}
  ipv6NetmaskLength: {type: integer, update: ipv6}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_vpc
  list: {call: DescribeVpcs, items: Vpcs, as: {_id: VpcId}, stock: {IsDefault: true}, only: {OwnerId: $account}}
  omit: [ipv6CidrBlockNetworkBorderGroup, ipv6NetmaskLength]
  omitWith: {ipv6CidrBlock: assignGeneratedIpv6CidrBlock}
calls:
  hooks: ec2.VPC
  id: VpcId
  target: {VpcId: $id}
  tags: {type: vpc}
  create: {call: CreateVpc, omitZero: [Ipv4NetmaskLength, Ipv6NetmaskLength], id: Vpc.VpcId}
  read:
    call: DescribeVpcs
    with: {VpcIds: [$id]}
    items: Vpcs
    batch: {by: id, member: VpcId, with: {Filters: [{Name: vpc-id, Values: $batch}]}}
  also:
    - {call: DescribeVpcAttribute, with: {VpcId: $id, Attribute: enableDnsSupport}}
    - {call: DescribeVpcAttribute, with: {VpcId: $id, Attribute: enableDnsHostnames}}
    - {call: DescribeVpcAttribute, with: {VpcId: $id, Attribute: enableNetworkAddressUsageMetrics}}
  picks:
    # EC2 goes on listing the blocks that have been given up.
    Ipv6Blocks: {items: Ipv6CidrBlockAssociationSet, only: {Ipv6CidrBlockState.State: [associating, associated]}}
  switches:
    assignGeneratedIpv6CidrBlock: {at: "Ipv6Blocks[0].Ipv6Pool", trueFor: [Amazon]}
  ready: {State: [available]}
  pending:
    State: [pending, deleting]
    "Ipv6CidrBlockAssociationSet[*].Ipv6CidrBlockState.State": [associating, disassociating]
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:vpc/${id}"
    ownerId: OwnerId
    dhcpOptionsId: DhcpOptionsId
    ipv6AssociationId: "Ipv6Blocks[0].AssociationId"
  extras:
    defaultNetworkAclId:
      call: DescribeNetworkAcls
      with: {Filters: [{Name: vpc-id, Values: [$id]}, {Name: default, Values: ["true"]}]}
      at: NetworkAcls[0].NetworkAclId
    defaultSecurityGroupId:
      call: DescribeSecurityGroups
      with: {Filters: [{Name: vpc-id, Values: [$id]}, {Name: group-name, Values: [default]}]}
      at: SecurityGroups[0].GroupId
    defaultRouteTableId:
      call: DescribeRouteTables
      with: {Filters: [{Name: vpc-id, Values: [$id]}, {Name: association.main, Values: ["true"]}]}
      at: RouteTables[0].RouteTableId
    mainRouteTableId:
      call: DescribeRouteTables
      with: {Filters: [{Name: vpc-id, Values: [$id]}, {Name: association.main, Values: ["true"]}]}
      at: RouteTables[0].RouteTableId
  updates:
    tenancy: {call: ModifyVpcTenancy}
    dnsSupport: {call: ModifyVpcAttribute}
    dnsHostnames: {call: ModifyVpcAttribute}
    usageMetrics: {call: ModifyVpcAttribute}
  delete:
    call: DeleteVpc
    users:
      - {interfaces: vpc-id}
      - {list: DescribeSubnets, with: &inside {Filters: [{Name: vpc-id, Values: [$id]}]}, items: Subnets, id: SubnetId, what: the subnet}
      - {list: DescribeSecurityGroups, with: *inside, items: SecurityGroups, except: {GroupName: default}, id: GroupId, what: the security group, idle: true}
      - {list: DescribeNetworkAcls, with: *inside, items: NetworkAcls, except: {IsDefault: true}, id: NetworkAclId, what: the network ACL, idle: true}
      - {list: DescribeRouteTables, with: *inside, items: RouteTables, except: {"Associations[*].Main": true}, id: RouteTableId, what: the route table, idle: true}
      - {list: DescribeVpcEndpoints, with: *inside, items: VpcEndpoints, except: {State: deleted}, id: VpcEndpointId, what: the endpoint}
      - list: DescribeInternetGateways
        with: {Filters: [{Name: attachment.vpc-id, Values: [$id]}]}
        items: InternetGateways
        id: InternetGatewayId
        what: the internet gateway
