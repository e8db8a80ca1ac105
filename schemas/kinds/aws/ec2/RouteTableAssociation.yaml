kind: RouteTableAssociation
group: ec2.aws.upbound.io
plural: routetableassociations
versions: [v1beta1]
about: Gives a subnet or a gateway its route table.
# EC2 gives the association a new id whenever its table changes, so refold finds it by its key.
naming: key
randomId: true
repeat: key
key: [subnetId, gatewayId]
visibility: 5m
disposable: true
checks:
  - atMostOne: [subnetId, gatewayId]
fields:
  subnetId: {immutable: true, reset: "", ref: {to: ec2.Subnet, pins: true}}
  gatewayId: {immutable: true, reset: "", ref: {to: ec2.InternetGateway, path: id, pins: true}}
  routeTableId: {shared: true, required: true, update: table, ref: {to: ec2.RouteTable, pins: true}}
discover:
  terraform: aws_route_table_association
  in: routeTableId
  list:
    call: DescribeRouteTables
    with: {RouteTableIds: [$routeTableId]}
    items: "RouteTables[*].Associations"
    as: {subnetId: SubnetId, gatewayId: GatewayId}
    except: {Main: true}
calls:
  variables:
    filter:
      - {Name: association.gateway-id, Values: [$gatewayId]}
      - {Name: association.subnet-id, Values: [$subnetId]}
  needs:
    filter: "there is nothing to associate: give subnetId or gatewayId"
  id: RouteTableAssociationId
  target: {RouteTableId: $routeTableId}
  create: {call: AssociateRouteTable, id: AssociationId, overwrites: true}
  read:
    call: DescribeRouteTables
    with: {Filters: [$filter]}
    items: "RouteTables[*].Associations"
  ready: {AssociationState.State: [associated]}
  pending: {AssociationState.State: [associating, disassociating]}
  gone: {AssociationState.State: [disassociated, failed]}
  status: {id: RouteTableAssociationId} # today's id, where the external name keeps the first
  updates:
    table:
      call: ReplaceRouteTableAssociation
      with: {AssociationId: $item.RouteTableAssociationId}
      omitZero: true
      readsFirst: true
      aboutPart: true # an association that isn't found may only have a new id
  delete: {call: DisassociateRouteTable, with: {AssociationId: $item.RouteTableAssociationId}, readsFirst: true, aboutPart: true}
