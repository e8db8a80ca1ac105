kind: SubnetCidrReservation
group: ec2.aws.upbound.io
plural: subnetcidrreservations
versions: [v1beta1]
about: A part of a subnet from which AWS assigns no addresses by itself.
naming: cloud
repeat: key
key: [subnetId, cidrBlock]
overlap: [cidrBlock]
tagging: create
visibility: 5m
disposable: true
fields:
  subnetId: {immutable: true, required: true, ref: {to: ec2.Subnet, pins: true}}
  cidrBlock: {immutable: true, required: true, means: cidr, aws: Cidr}
  reservationType: {immutable: true, required: true, choices: [prefix, explicit]}
  description: {immutable: true}
discover:
  terraform: aws_ec2_subnet_cidr_reservation
  in: subnetId
  list:
    call: GetSubnetCidrReservations
    with: {SubnetId: $subnetId}
    items: [SubnetIpv4CidrReservations, SubnetIpv6CidrReservations]
    as: {_id: SubnetCidrReservationId}
calls:
  id: SubnetCidrReservationId
  target: {SubnetCidrReservationId: $id}
  tags: {type: subnet-cidr-reservation}
  create: {call: CreateSubnetCidrReservation, id: SubnetCidrReservation.SubnetCidrReservationId}
  read:
    call: GetSubnetCidrReservations
    with: {SubnetId: $subnetId}
    items: [SubnetIpv4CidrReservations, SubnetIpv6CidrReservations]
  status: {ownerId: OwnerId}
  delete: {call: DeleteSubnetCidrReservation}
