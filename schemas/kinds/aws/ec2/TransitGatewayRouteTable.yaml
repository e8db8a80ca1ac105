kind: TransitGatewayRouteTable
group: ec2.aws.upbound.io
plural: transitgatewayroutetables
versions: [v1beta1]
about: A set of routes for a transit gateway's attachments.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  transitGatewayId: {immutable: true, required: true, ref: {to: ec2.TransitGateway, pins: true}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ec2_transit_gateway_route_table
  list:
    call: DescribeTransitGatewayRouteTables
    items: TransitGatewayRouteTables
    as: {_id: TransitGatewayRouteTableId}
    except: {DefaultAssociationRouteTable: true, DefaultPropagationRouteTable: true}
calls:
  id: TransitGatewayRouteTableId
  target: {TransitGatewayRouteTableId: $id}
  tags: {type: transit-gateway-route-table}
  create: {call: CreateTransitGatewayRouteTable, id: TransitGatewayRouteTable.TransitGatewayRouteTableId}
  read:
    call: DescribeTransitGatewayRouteTables
    with: {TransitGatewayRouteTableIds: [$id]}
    items: TransitGatewayRouteTables
    batch:
      {by: id, member: TransitGatewayRouteTableId, with: {Filters: [{Name: transit-gateway-route-table-id, Values: $batch}]}}
  ready: {State: [available]}
  pending: {State: [pending, deleting]}
  gone: {State: [deleted]}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:transit-gateway-route-table/${id}"
    defaultAssociationRouteTable: DefaultAssociationRouteTable
    defaultPropagationRouteTable: DefaultPropagationRouteTable
  delete:
    call: DeleteTransitGatewayRouteTable
    underWay: {State: [deleting]}
    users:
      - list: GetTransitGatewayRouteTableAssociations
        items: Associations
        except: {State: [disassociating, disassociated]}
        id: TransitGatewayAttachmentId
        alias: [TransitGatewayAttachmentId]
        what: the attachment
