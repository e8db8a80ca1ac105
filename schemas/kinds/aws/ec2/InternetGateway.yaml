kind: InternetGateway
group: ec2.aws.upbound.io
plural: internetgateways
versions: [v1beta1]
about: A VPC's way to and from the internet.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  vpcId:
    {interrupts: moves the gateway off its VPC, update: attachment, afterCreate: true, reset: "", ref: {to: ec2.VPC, pins: true}, aws: {read: "Attachments[0].VpcId"}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_internet_gateway
  list: {call: DescribeInternetGateways, items: InternetGateways, as: {_id: InternetGatewayId}}
  stockIf: {vpcId: $stock}
calls:
  id: InternetGatewayId
  target: {InternetGatewayId: $id}
  tags: {type: internet-gateway}
  create: {call: CreateInternetGateway, id: InternetGateway.InternetGatewayId}
  read:
    call: DescribeInternetGateways
    with: {InternetGatewayIds: [$id]}
    items: InternetGateways
    batch: {by: id, member: InternetGatewayId, with: {Filters: [{Name: internet-gateway-id, Values: $batch}]}}
  ready: {"Attachments[0].State": [available, attached]}
  pending: {"Attachments[0].State": [attaching, detaching]}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:internet-gateway/${id}"
    ownerId: OwnerId
  updates:
    attachment:
      attach: {call: AttachInternetGateway, each: {VpcId: .}}
      detach: {call: DetachInternetGateway, each: {VpcId: .}}
      aboutPart: true
  delete:
    call: DeleteInternetGateway
    first:
      - {items: Attachments, call: DetachInternetGateway, each: {VpcId: VpcId}}
    users:
      # A gateway can't leave a VPC in which anything has a public address.
      - {interfaces: vpc-id, of: "Attachments[0].VpcId", onlyPublic: true}
