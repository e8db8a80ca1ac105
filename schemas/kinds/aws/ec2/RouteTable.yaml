kind: RouteTable
group: ec2.aws.upbound.io
plural: routetables
versions: [v1beta1]
about: A set of routes for a VPC's subnets or gateways.
naming: cloud
repeat: token
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_route_table
  list: {call: DescribeRouteTables, items: RouteTables, as: {_id: RouteTableId}, stock: {"Associations[*].Main": true}}
  additions: [ec2.Route]
calls:
  id: RouteTableId
  target: {RouteTableId: $id}
  tags: {type: route-table}
  create: {call: CreateRouteTable, with: {ClientToken: $token}, id: RouteTable.RouteTableId}
  read:
    call: DescribeRouteTables
    with: {RouteTableIds: [$id]}
    items: RouteTables
    pageSize: 100
    batch: {by: id, member: RouteTableId, with: {Filters: [{Name: route-table-id, Values: $batch}]}}
  picks:
    # The routes that someone created, under upstream's names.
    CreatedRoutes:
      items: Routes
      only: {Origin: CreateRoute}
      as:
        carrierGatewayId: CarrierGatewayId
        cidrBlock: DestinationCidrBlock
        coreNetworkArn: CoreNetworkArn
        destinationPrefixListId: DestinationPrefixListId
        egressOnlyGatewayId: EgressOnlyInternetGatewayId
        gatewayId: GatewayId
        ipv6CidrBlock: DestinationIpv6CidrBlock
        localGatewayId: LocalGatewayId
        natGatewayId: NatGatewayId
        networkInterfaceId: NetworkInterfaceId
        odbNetworkArn: OdbNetworkArn
        transitGatewayId: TransitGatewayId
        vpcPeeringConnectionId: VpcPeeringConnectionId
  respelled:
    vpcEndpointId: {shownAs: gatewayId, prefix: vpce-, in: route}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:route-table/${id}"
    ownerId: OwnerId
    propagatingVgws: "PropagatingVgws[*].GatewayId"
    route: CreatedRoutes
  delete:
    call: DeleteRouteTable
    users:
      - items: Associations
        except: {AssociationState.State: disassociated}
        id: RouteTableAssociationId
        alias: [SubnetId, GatewayId, $vpcId] # EC2 gives an association a new id when it moves to another table
        what: the association
