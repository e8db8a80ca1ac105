kind: TransitGateway
group: ec2.aws.upbound.io
plural: transitgateways
versions: [v1beta1]
about: A router between VPCs and other networks.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
listable: true
fields:
  description: {update: settings, reset: ""}
  amazonSideAsn: {type: integer, update: settings, aws: Options.AmazonSideAsn}
  autoAcceptSharedAttachments: {choices: [enable, disable], update: settings, reset: disable, aws: Options.AutoAcceptSharedAttachments}
  # These have no reset, since a gateway that started without a default table can't turn them on.
  defaultRouteTableAssociation: {choices: [enable, disable], update: settings, aws: Options.DefaultRouteTableAssociation}
  defaultRouteTablePropagation: {choices: [enable, disable], update: settings, aws: Options.DefaultRouteTablePropagation}
  dnsSupport: {choices: [enable, disable], update: settings, reset: enable, aws: Options.DnsSupport}
  securityGroupReferencingSupport:
    {choices: [enable, disable], update: settings, reset: disable, aws: Options.SecurityGroupReferencingSupport}
  vpnEcmpSupport: {choices: [enable, disable], update: settings, reset: enable, aws: Options.VpnEcmpSupport}
  multicastSupport: {choices: [enable, disable], immutable: true, aws: Options.MulticastSupport}
  transitGatewayCidrBlocks:
    type: list
    of: string
    means: cidr
    unordered: true
    update: blocks
    reset: []
    aws: {member: Options.TransitGatewayCidrBlocks, update: false}
  encryptionSupport:
    choices: [enable, disable]
    update: encryption
    afterCreate: true
    reset: disable
    guards: the encryption of its traffic
    weak: [disable]
    aws: {update: Options.EncryptionSupport, read: "Encryption[0].Support", otherwise: disable}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ec2_transit_gateway
  list: {call: DescribeTransitGateways, items: TransitGateways, as: {_id: TransitGatewayId}, only: {OwnerId: $account}}
  defaults: {amazonSideAsn: [64512], defaultRouteTableAssociation: [enable], defaultRouteTablePropagation: [enable], multicastSupport: [disable]}
calls:
  variables: {enable: enable}
  id: TransitGatewayId
  target: {TransitGatewayId: $id}
  tags: {type: transit-gateway}
  create: {call: CreateTransitGateway, omitZero: [Options.AmazonSideAsn], id: TransitGateway.TransitGatewayId}
  read:
    call: DescribeTransitGateways
    with: {TransitGatewayIds: [$id]}
    items: TransitGateways
    batch: {by: id, member: TransitGatewayId, with: {Filters: [{Name: transit-gateway-id, Values: $batch}]}}
  picks:
    # A request says enable, and a read gives a state.
    Encryption: {items: Options.EncryptionSupport, only: {EncryptionState: [enabling, enabled]}, as: {Support: $enable}}
  ready: {State: [available]}
  pending: {State: [pending, modifying, deleting]}
  gone: {State: [deleted]}
  status:
    arn: TransitGatewayArn
    associationDefaultRouteTableId: Options.AssociationDefaultRouteTableId
    ownerId: OwnerId
    propagationDefaultRouteTableId: Options.PropagationDefaultRouteTableId
  updates:
    settings: {call: ModifyTransitGateway, changedOnly: true}
    blocks:
      call: ModifyTransitGateway
      delta: {field: transitGatewayCidrBlocks, add: Options.AddTransitGatewayCidrBlocks, remove: Options.RemoveTransitGatewayCidrBlocks}
    encryption: {call: ModifyTransitGateway}
  delete:
    call: DeleteTransitGateway
    underWay: {State: [deleting]}
    users:
      - list: DescribeTransitGatewayAttachments
        with: &inside {Filters: [{Name: transit-gateway-id, Values: [$id]}]}
        items: TransitGatewayAttachments
        except: {State: [deleting, deleted, failed, rejected]}
        id: TransitGatewayAttachmentId
        what: the attachment
      - list: DescribeTransitGatewayRouteTables
        with: *inside
        items: TransitGatewayRouteTables
        except: {State: [deleting, deleted], DefaultAssociationRouteTable: true, DefaultPropagationRouteTable: true}
        id: TransitGatewayRouteTableId
        what: the route table
        idle: true
