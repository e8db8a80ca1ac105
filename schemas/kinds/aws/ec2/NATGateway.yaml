kind: NATGateway
group: ec2.aws.upbound.io
plural: natgateways
versions: [v1beta1]
about: Lets private subnets open connections to the outside.
naming: cloud
repeat: token
tagging: always
visibility: 5m
listable: true
checks:
  - when: {availabilityMode: regional}
    forbid: [subnetId, allocationId, privateIp, secondaryAllocationIds, secondaryPrivateIpAddresses, secondaryPrivateIpAddressCount]
  - when: {availabilityMode: regional}
    require: [vpcId]
  - unless: {availabilityMode: regional}
    forbid: [vpcId, availabilityZoneAddress]
    message: can't be given with availabilityMode zonal, which is the default
  - unless: {availabilityMode: regional}
    require: [subnetId]
fields:
  subnetId: {immutable: true, ref: {to: ec2.Subnet, pins: true}}
  connectivityType: {immutable: true, choices: [public, private]}
  allocationId: {immutable: true, ref: {to: ec2.EIP, path: id, pins: true}}
  privateIp: {shared: true, immutable: true, aws: PrivateIpAddress}
  secondaryAllocationIds:
    {type: list, of: string, unordered: true, immutable: true, ref: {to: ec2.EIP, path: id, pins: true}}
  secondaryPrivateIpAddresses: {shared: true, type: list, of: string, unordered: true, immutable: true}
  secondaryPrivateIpAddressCount: {type: integer, immutable: true}
  availabilityMode: {immutable: true, choices: [zonal, regional], aws: {otherwise: zonal}}
  vpcId: {immutable: true, ref: {to: ec2.VPC, pins: true}}
  availabilityZoneAddress:
    type: list
    immutable: true
    unordered: true
    aws: {create: AvailabilityZoneAddresses, read: false}
    of:
      type: object
      fields:
        availabilityZone: {}
        availabilityZoneId: {}
        allocationIds: {type: list, of: string, unordered: true, ref: {to: ec2.EIP, path: id, pins: true}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_nat_gateway
  list: {call: DescribeNatGateways, items: NatGateways, as: {_id: NatGatewayId}}
  omit: [privateIp, secondaryPrivateIpAddressCount]
  omitWith: {vpcId: subnetId}
  defaults: {connectivityType: [public], availabilityMode: [zonal]}
calls:
  hooks: ec2.NATGateway
  id: NatGatewayId
  target: {NatGatewayId: $id}
  tags: {type: natgateway}
  create:
    call: CreateNatGateway
    with: {ClientToken: $token}
    omitZero: [SecondaryPrivateIpAddressCount]
    omitWith: {SecondaryPrivateIpAddressCount: SecondaryPrivateIpAddresses}
    id: NatGateway.NatGatewayId
  read:
    call: DescribeNatGateways
    with: {NatGatewayIds: [$id]}
    filters: Filter
    items: NatGateways
    batch: {by: id, member: NatGatewayId, with: {Filter: [{Name: nat-gateway-id, Values: $batch}]}}
  ready: {State: [available]}
  # EC2 removes a failed gateway after about an hour, and only then does refold create another.
  failed: {State: [failed]}
  reasons: {State: FailureMessage}
  pending: {State: [pending, deleting]}
  gone: {State: [deleted]}
  status:
    autoProvisionZones: AutoProvisionZones
    autoScalingIps: AutoScalingIps
    failureMessage: FailureMessage
    routeTableId: RouteTableId
    state: State
  delete: {call: DeleteNatGateway, underWay: {State: [deleting]}}
