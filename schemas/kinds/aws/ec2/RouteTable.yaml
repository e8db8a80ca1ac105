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
calls:
  hooks: ec2.RouteTable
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
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:route-table/${id}"
    ownerId: OwnerId
    propagatingVgws: "PropagatingVgws[*].GatewayId"
  delete:
    call: DeleteRouteTable
    users:
      - items: Associations
        except: {AssociationState.State: disassociated}
        id: RouteTableAssociationId
        alias: [SubnetId, GatewayId, $vpcId] # the id changes whenever the association's table does
        what: the association
