kind: EgressOnlyInternetGateway
group: ec2.aws.upbound.io
plural: egressonlyinternetgateways
versions: [v1beta1]
about: Lets a VPC open IPv6 connections to the internet, and lets none in.
naming: cloud
repeat: token
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}, aws: {read: "Attachments[0].VpcId"}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_egress_only_internet_gateway
  list: {call: DescribeEgressOnlyInternetGateways, items: EgressOnlyInternetGateways, as: {_id: EgressOnlyInternetGatewayId}}
calls:
  id: EgressOnlyInternetGatewayId
  target: {EgressOnlyInternetGatewayId: $id}
  tags: {type: egress-only-internet-gateway}
  create:
    call: CreateEgressOnlyInternetGateway
    with: {ClientToken: $token}
    id: EgressOnlyInternetGateway.EgressOnlyInternetGatewayId
  read:
    call: DescribeEgressOnlyInternetGateways
    with: {EgressOnlyInternetGatewayIds: [$id]}
    items: EgressOnlyInternetGateways
    pageSize: 255
    batch: {by: id, member: EgressOnlyInternetGatewayId, with: {EgressOnlyInternetGatewayIds: $batch}}
  pending: {"Attachments[0].State": [attaching, detaching]}
  delete: {call: DeleteEgressOnlyInternetGateway}
