kind: EIP
group: ec2.aws.upbound.io
plural: eips
versions: [v1beta1]
about: A public IPv4 address that stays the account's until it is released.
naming: cloud
repeat: tag
tagging: always
visibility: 5m
listable: true
stakes: {holds: its address, restorable: true}
fields:
  domain: {immutable: true, default: vpc, choices: [vpc, standard]}
  vpc: {type: boolean, local: true} # the older way to write domain: vpc
  address: {shared: true, immutable: true, aws: {read: PublicIp}}
  publicIpv4Pool: {immutable: true}
  customerOwnedIpv4Pool: {immutable: true}
  ipamPoolId: {immutable: true, writeOnly: true}
  networkBorderGroup: {immutable: true}
  instance: {exclusive: true, interrupts: moves the address off its instance, update: association, afterCreate: true, reset: "", ref: {to: ec2.Instance}, aws: InstanceId}
  networkInterface:
    {exclusive: true, update: association, afterCreate: true, reset: "", interrupts: moves the address off its interface, ref: {to: ec2.NetworkInterface}, aws: NetworkInterfaceId}
  associateWithPrivateIp: {shared: true, update: association, afterCreate: true, aws: PrivateIpAddress}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eip
  list: {call: DescribeAddresses, items: Addresses, as: {_id: AllocationId}, except: {ServiceManaged: {matches: ".+"}}}
  omit: [address, networkBorderGroup, networkInterface, associateWithPrivateIp]
  defaults: {publicIpv4Pool: [amazon]}
calls:
  hooks: ec2.EIP
  id: AllocationId
  target: {AllocationId: $id}
  tags: {type: elastic-ip}
  create: {call: AllocateAddress}
  read:
    call: DescribeAddresses
    with: {AllocationIds: [$id]}
    items: Addresses
    pageSize: false
    batch: {by: id, member: AllocationId, with: {Filters: [{Name: allocation-id, Values: $batch}]}}
  extras:
    ptrRecord:
      {call: DescribeAddressesAttribute, with: {AllocationIds: [$id], Attribute: domain-name}, at: "Addresses[0].PtrRecord"}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:elastic-ip/${id}"
    allocationId: AllocationId
    associationId: AssociationId
    carrierIp: CarrierIp
    customerOwnedIp: CustomerOwnedIp
    privateIp: PrivateIpAddress
    publicIp: PublicIp
  respelled:
    instance: {implies: networkInterface}
  delete:
    call: ReleaseAddress
    readsFirst: true
    optional: {NetworkBorderGroup: $item.NetworkBorderGroup} # an address in a Local Zone needs it
    blocked: {code: InvalidIPAddress.InUse, passes: true, advice: "if this lasts, disassociate the address"}
    users:
      # An association that the manifest didn't ask for is someone else's, so the delete leaves it.
      - {unless: [instance, networkInterface], interfaces: network-interface-id, of: NetworkInterfaceId}
