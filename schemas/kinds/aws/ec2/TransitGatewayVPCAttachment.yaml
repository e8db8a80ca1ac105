kind: TransitGatewayVPCAttachment
group: ec2.aws.upbound.io
plural: transitgatewayvpcattachments
versions: [v1beta1]
about: Joins a VPC to a transit gateway.
naming: cloud
repeat: key
key: [transitGatewayId, vpcId]
tagging: always
visibility: 5m
fields:
  transitGatewayId: {immutable: true, required: true, ref: {to: ec2.TransitGateway, pins: true}}
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}}
  subnetIds:
    type: list
    of: string
    unordered: true
    required: true
    update: subnets
    ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector, pins: true}
    aws: {update: false}
  applianceModeSupport: {choices: [enable, disable], update: options, reset: disable, aws: Options.ApplianceModeSupport}
  dnsSupport: {choices: [enable, disable], update: options, reset: enable, aws: Options.DnsSupport}
  ipv6Support: {choices: [enable, disable], update: options, reset: disable, aws: Options.Ipv6Support}
  securityGroupReferencingSupport:
    {choices: [enable, disable], update: options, reset: enable, aws: Options.SecurityGroupReferencingSupport}
  # These have no reset, since another resource may have given the attachment its table by then.
  transitGatewayDefaultRouteTableAssociation:
    type: boolean
    update: association
    afterCreate: true
    linkedBy: ec2.TransitGatewayRouteTableAssociation
    linkKey: [id]
    aws: false
  transitGatewayDefaultRouteTablePropagation:
    type: boolean
    update: propagation
    afterCreate: true
    linkedBy: ec2.TransitGatewayRouteTablePropagation
    linkKey: [propagationDefaultRouteTableId, id]
    aws: false
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ec2_transit_gateway_vpc_attachment
  list:
    call: DescribeTransitGatewayVpcAttachments
    items: TransitGatewayVpcAttachments
    as: {_id: TransitGatewayAttachmentId}
    only: {VpcOwnerId: $account}
  keep: [transitGatewayDefaultRouteTableAssociation, transitGatewayDefaultRouteTablePropagation]
calls:
  hooks: ec2.TransitGatewayVPCAttachment
  id: TransitGatewayAttachmentId
  target: {TransitGatewayAttachmentId: $id}
  tags: {type: transit-gateway-attachment}
  create: {call: CreateTransitGatewayVpcAttachment, id: TransitGatewayVpcAttachment.TransitGatewayAttachmentId}
  read:
    call: DescribeTransitGatewayVpcAttachments
    with: {TransitGatewayAttachmentIds: [$id]}
    byKey: {Filters: [{Name: vpc-id, Values: [$vpcId]}]}
    items: TransitGatewayVpcAttachments
    batch:
      {by: id, member: TransitGatewayAttachmentId, with: {Filters: [{Name: transit-gateway-attachment-id, Values: $batch}]}}
  # Whatever accepts the attachment refers to it, and so needs it to be ready first.
  ready: {State: [available, pendingAcceptance]}
  pending: {State: [initiating, initiatingRequest, pending, modifying, rollingBack, failing, rejecting, deleting]}
  gone: {State: [deleted, failed, rejected]}
  reasons: {State: Reason} # EC2 gives none, but with this key refold backs off from an attachment that failed
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:transit-gateway-attachment/${id}"
    vpcOwnerId: VpcOwnerId
  updates:
    subnets: {call: ModifyTransitGatewayVpcAttachment, delta: {field: subnetIds, add: AddSubnetIds, remove: RemoveSubnetIds}}
    options: {call: ModifyTransitGatewayVpcAttachment}
  delete: {call: DeleteTransitGatewayVpcAttachment, underWay: {State: [deleting]}}
