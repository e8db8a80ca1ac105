kind: TransitGatewayRouteTableAssociation
group: ec2.aws.upbound.io
plural: transitgatewayroutetableassociations
versions: [v1beta1]
about: Gives a transit gateway's attachment its route table.
naming: key
repeat: key
key: [transitGatewayAttachmentId] # an attachment has at most one table
visibility: 5m
disposable: true
fields:
  transitGatewayAttachmentId: {immutable: true, required: true, ref: {to: ec2.TransitGatewayVPCAttachment, pins: true}}
  transitGatewayRouteTableId:
    {immutable: true, required: true, ref: {to: ec2.TransitGatewayRouteTable, pins: true}, aws: {read: $transitGatewayRouteTableId}}
unsupported: [replaceExistingAssociation]
discover:
  terraform: aws_ec2_transit_gateway_route_table_association
  in: transitGatewayRouteTableId
  list:
    call: GetTransitGatewayRouteTableAssociations
    with: {TransitGatewayRouteTableId: $transitGatewayRouteTableId}
    items: Associations
    as: {transitGatewayAttachmentId: TransitGatewayAttachmentId}
calls:
  id: "${transitGatewayRouteTableId}_${transitGatewayAttachmentId}"
  locator: [transitGatewayRouteTableId]
  target: {TransitGatewayRouteTableId: $transitGatewayRouteTableId, TransitGatewayAttachmentId: $transitGatewayAttachmentId}
  create:
    call: AssociateTransitGatewayRouteTable
    overwrites: true
    blocked:
      code: Resource.AlreadyAssociated
      passes: true
      advice: "if this lasts, set transitGatewayDefaultRouteTableAssociation: false on the attachment"
  read:
    call: GetTransitGatewayRouteTableAssociations
    with:
      TransitGatewayRouteTableId: $transitGatewayRouteTableId
      Filters: [{Name: transit-gateway-attachment-id, Values: [$transitGatewayAttachmentId]}]
    items: Associations
  ready: {State: [associated]}
  pending: {State: [associating, disassociating]}
  gone: {State: [disassociated]}
  status: {resourceId: ResourceId, resourceType: ResourceType}
  delete: {call: DisassociateTransitGatewayRouteTable, underWay: {State: [disassociating]}, aboutPart: true}
