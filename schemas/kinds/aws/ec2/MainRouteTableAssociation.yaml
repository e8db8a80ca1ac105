kind: MainRouteTableAssociation
group: ec2.aws.upbound.io
plural: mainroutetableassociations
versions: [v1beta1]
about: Makes a route table its VPC's main one, until a delete puts the original back.
naming: key
randomId: true
repeat: key
key: [vpcId]
visibility: 5m
disposable: true
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}, aws: {read: $vpcId}}
  routeTableId: {shared: true, required: true, update: table, ref: {to: ec2.RouteTable, pins: true}}
discover:
  terraform: aws_main_route_table_association
  unlisted: the cloud makes them
calls:
  hooks: ec2.MainRouteTableAssociation
  id: RouteTableAssociationId
  locator: [originalRouteTableId]
  read:
    call: DescribeRouteTables
    with: {Filters: [{Name: vpc-id, Values: [$vpcId]}]}
    items: RouteTables
    batch: {by: vpcId, member: VpcId, with: {Filters: [{Name: vpc-id, Values: $batch}]}}
  ready: {AssociationState.State: [associated]}
  pending: {AssociationState.State: [associating]}
  status: {id: RouteTableAssociationId, originalRouteTableId: $originalRouteTableId}
  updates:
    table:
      call: ReplaceRouteTableAssociation
      with: {AssociationId: $item.RouteTableAssociationId}
      omitZero: true
      readsFirst: true
      aboutPart: true # an association that isn't found may only have a new id
