kind: Route
group: ec2.aws.upbound.io
plural: routes
versions: [v1beta1, v1beta2]
about: Where a route table sends the traffic for one destination.
naming: key
repeat: key
key: [routeTableId, destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId]
visibility: 5m
disposable: true
checks:
  - atMostOne: [destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId]
fields:
  routeTableId:
    {immutable: true, required: true, ref: {to: ec2.RouteTable, pins: true}, aws: {read: $routeTableId}}
  destinationCidrBlock: {immutable: true, means: cidr, reset: ""}
  destinationIpv6CidrBlock: {immutable: true, means: cidr, reset: ""}
  destinationPrefixListId: {immutable: true, reset: "", ref: {to: ec2.ManagedPrefixList, pins: true}}
  carrierGatewayId: {shared: true, update: target, reset: ""}
  coreNetworkArn: {shared: true, update: target, reset: ""}
  egressOnlyGatewayId:
    {shared: true, update: target, reset: "", ref: {to: ec2.EgressOnlyInternetGateway, path: id}, aws: EgressOnlyInternetGatewayId}
  gatewayId: {shared: true, update: target, reset: "", ref: {to: ec2.InternetGateway}}
  instanceId: {shared: true, update: target, reset: "", ref: {to: ec2.Instance}}
  localGatewayId: {shared: true, update: target, reset: ""}
  natGatewayId: {shared: true, update: target, reset: "", ref: {to: ec2.NATGateway}}
  networkInterfaceId: {shared: true, update: target, reset: "", ref: {to: ec2.NetworkInterface}}
  odbNetworkArn: {shared: true, update: target, reset: ""}
  transitGatewayId: {shared: true, update: target, reset: "", ref: {to: ec2.TransitGateway}}
  vpcEndpointId: {shared: true, update: target, reset: "", ref: {to: ec2.VPCEndpoint}}
  vpcPeeringConnectionId: {shared: true, update: target, reset: "", ref: {to: ec2.VPCPeeringConnection}}
discover:
  terraform: aws_route
  in: routeTableId
  inline: true
  list:
    call: DescribeRouteTables
    with: {RouteTableIds: [$routeTableId]}
    items: RouteTables
    within: Routes
    batch: {by: routeTableId, member: RouteTableId, with: {Filters: [{Name: route-table-id, Values: $batch}]}}
    as: {destinationCidrBlock: DestinationCidrBlock, destinationIpv6CidrBlock: DestinationIpv6CidrBlock, destinationPrefixListId: DestinationPrefixListId}
    except: {Origin: [CreateRouteTable, EnableVgwRoutePropagation], GatewayId: local}
  stockIf:
    - {routeTableId: $stock, gatewayId: $stock}
    - {destinationPrefixListId: ".+", vpcEndpointId: ".+"}
    - {destinationPrefixListId: ".+", gatewayId: "vpce-.*"}
  omitWith: {instanceId: networkInterfaceId}
calls:
  variables:
    destination: [$destinationCidrBlock, $destinationIpv6CidrBlock, $destinationPrefixListId]
  needs:
    destination: "the route has no destination: give destinationCidrBlock, destinationIpv6CidrBlock or destinationPrefixListId"
  id: "${routeTableId}_${destination}"
  target: {RouteTableId: $routeTableId}
  create:
    call: CreateRoute
    optional: &destination
      DestinationCidrBlock: $destinationCidrBlock
      DestinationIpv6CidrBlock: $destinationIpv6CidrBlock
      DestinationPrefixListId: $destinationPrefixListId
    overwrites: true
  read:
    call: DescribeRouteTables
    with: {RouteTableIds: [$routeTableId]}
    items: RouteTables
    within: Routes
    batch: {by: routeTableId, member: RouteTableId, with: {Filters: [{Name: route-table-id, Values: $batch}]}}
  failed: {State: {blackhole: "the route drops its traffic, as its target is stopped, detached or gone"}}
  # A route that a VPN gateway propagated may have the same destination, and is not this object.
  gone: {Origin: [EnableVgwRoutePropagation]}
  status: {instanceOwnerId: InstanceOwnerId, origin: Origin, state: State}
  respelled:
    instanceId: {implies: networkInterfaceId}
    vpcEndpointId: {shownAs: gatewayId, prefix: vpce-}
  updates:
    target:
      call: ReplaceRoute
      optional: *destination
      omitZero: true # the targets that were reset
      instead: {GatewayId: {is: local, send: {LocalTarget: true}}}
  delete:
    call: DeleteRoute
    first:
      - {only: {Origin: CreateRouteTable}, refuse: "a table's local route can't be deleted: use deletionPolicy: Orphan"}
    optional:
      DestinationCidrBlock: $item.DestinationCidrBlock
      DestinationIpv6CidrBlock: $item.DestinationIpv6CidrBlock
      DestinationPrefixListId: $item.DestinationPrefixListId
