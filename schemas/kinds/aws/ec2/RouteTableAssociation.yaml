kind: RouteTableAssociation
group: ec2.aws.upbound.io
plural: routetableassociations
versions: [v1beta1]
about: Gives a subnet or a gateway its route table.
# EC2 gives the association a new id whenever its table changes.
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
calls:
  hooks: ec2.RouteTableAssociation
  id: RouteTableAssociationId
  target: {RouteTableId: $routeTableId}
  create: {call: AssociateRouteTable, id: AssociationId, overwrites: true}
  read:
    call: DescribeRouteTables
    with: {Filters: [{Name: $filter, Values: [$holder]}]}
    items: "RouteTables[*].Associations"
  pending: {AssociationState.State: [associating, disassociating]}
  gone: {AssociationState.State: [disassociated, failed]}
  delete: {call: DisassociateRouteTable, with: {AssociationId: $item.RouteTableAssociationId}}
