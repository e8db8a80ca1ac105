kind: TransitGatewayRouteTablePropagation
group: ec2.aws.upbound.io
plural: transitgatewayroutetablepropagations
versions: [v1beta1]
about: Adds the routes to an attachment to a transit gateway's route table.
naming: key
repeat: key
key: [transitGatewayRouteTableId, transitGatewayAttachmentId]
visibility: 5m
disposable: true
fields:
  transitGatewayAttachmentId: {immutable: true, required: true, ref: {to: ec2.TransitGatewayVPCAttachment, pins: true}}
  transitGatewayRouteTableId:
    {immutable: true, required: true, ref: {to: ec2.TransitGatewayRouteTable, pins: true}, aws: {read: $transitGatewayRouteTableId}}
discover:
  terraform: aws_ec2_transit_gateway_route_table_propagation
  in: transitGatewayRouteTableId
  list:
    call: GetTransitGatewayRouteTablePropagations
    with: {TransitGatewayRouteTableId: $transitGatewayRouteTableId}
    items: TransitGatewayRouteTablePropagations
    as: {transitGatewayAttachmentId: TransitGatewayAttachmentId}
calls:
  id: "${transitGatewayRouteTableId}_${transitGatewayAttachmentId}"
  target: {TransitGatewayRouteTableId: $transitGatewayRouteTableId, TransitGatewayAttachmentId: $transitGatewayAttachmentId}
  create: {call: EnableTransitGatewayRouteTablePropagation, overwrites: true}
  read:
    call: GetTransitGatewayRouteTablePropagations
    with:
      TransitGatewayRouteTableId: $transitGatewayRouteTableId
      Filters: [{Name: transit-gateway-attachment-id, Values: [$transitGatewayAttachmentId]}]
    items: TransitGatewayRouteTablePropagations
  ready: {State: [enabled]}
  pending: {State: [enabling, disabling]}
  gone: {State: [disabled]}
  status: {resourceId: ResourceId, resourceType: ResourceType}
  delete: {call: DisableTransitGatewayRouteTablePropagation, underWay: {State: [disabling]}, aboutPart: true}
