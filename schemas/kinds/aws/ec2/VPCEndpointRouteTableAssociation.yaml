kind: VPCEndpointRouteTableAssociation
group: ec2.aws.upbound.io
plural: vpcendpointroutetableassociations
versions: [v1beta1]
about: Sends a route table's traffic for S3 or DynamoDB through a gateway endpoint.
naming: key
repeat: key
key: [vpcEndpointId, routeTableId]
visibility: 5m
disposable: true
fields:
  vpcEndpointId:
    {immutable: true, required: true, ref: {to: ec2.VPCEndpoint, path: id, pins: true}, aws: {member: false, read: $vpcEndpointId}}
  routeTableId: {immutable: true, required: true, ref: {to: ec2.RouteTable, path: id, pins: true}, aws: {member: false, read: .}}
discover:
  terraform: aws_vpc_endpoint_route_table_association
  in: vpcEndpointId
  inline: true
  list:
    call: DescribeVpcEndpoints
    with: {VpcEndpointIds: [$vpcEndpointId]}
    items: "VpcEndpoints[*].RouteTableIds"
    as: {routeTableId: .}
calls:
  id: "${vpcEndpointId}/${routeTableId}"
  target: {VpcEndpointId: $vpcEndpointId}
  create: {call: ModifyVpcEndpoint, with: {VpcEndpointId: $vpcEndpointId, AddRouteTableIds: [$routeTableId]}, overwrites: true}
  read:
    call: DescribeVpcEndpoints
    with: {VpcEndpointIds: [$vpcEndpointId]}
    items: VpcEndpoints
    within: RouteTableIds
    batch: {by: vpcEndpointId, member: VpcEndpointId, with: {VpcEndpointIds: $batch}}
  gone: {State: [deleted, Deleted]}
  delete:
    call: ModifyVpcEndpoint
    with: {VpcEndpointId: $vpcEndpointId, RemoveRouteTableIds: [$routeTableId]}
    readsFirst: true
    aboutPart: true
