kind: VPCPeeringConnection
group: ec2.aws.upbound.io
plural: vpcpeeringconnections
versions: [v1beta1, v1beta2]
about: A private link between two VPCs.
naming: cloud
repeat: key
key: [vpcId, peerVpcId]
tagging: always
visibility: 5m
listable: true
checks:
  - when: {autoAccept: true}
    forbid: [peerRegion]
normalize:
  autoAccept: {omitIfZero: true} # an acceptance can't be taken back
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}, aws: {read: RequesterVpcInfo.VpcId}}
  peerVpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}, aws: {read: AccepterVpcInfo.VpcId}}
  peerOwnerId: {immutable: true, aws: {read: AccepterVpcInfo.OwnerId}}
  peerRegion: {immutable: true, aws: {read: AccepterVpcInfo.Region}}
  autoAccept: {type: boolean, update: accept, afterCreate: true, aws: false}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_vpc_peering_connection
  list:
    call: DescribeVpcPeeringConnections
    items: VpcPeeringConnections
    as: {_id: VpcPeeringConnectionId}
    only: {RequesterVpcInfo.OwnerId: $account}
calls:
  id: VpcPeeringConnectionId
  target: {VpcPeeringConnectionId: $id}
  tags: {type: vpc-peering-connection}
  # For two VPCs that are peers already, EC2 answers with their connection.
  create: {call: CreateVpcPeeringConnection, id: VpcPeeringConnection.VpcPeeringConnectionId, overwrites: true}
  read:
    call: DescribeVpcPeeringConnections
    with: {VpcPeeringConnectionIds: [$id]}
    byKey: {Filters: [{Name: requester-vpc-info.vpc-id, Values: [$vpcId]}]}
    items: VpcPeeringConnections
    batch: {by: id, member: VpcPeeringConnectionId, with: {Filters: [{Name: vpc-peering-connection-id, Values: $batch}]}}
  # Whatever accepts the connection refers to it, and so needs it to be ready first.
  ready: {Status.Code: [active, pending-acceptance]}
  pending: {Status.Code: [initiating-request, provisioning, deleting]}
  gone: {Status.Code: [deleted, rejected, failed, expired]}
  reasons: {Status.Code: Status.Message}
  switches:
    autoAccept: {at: Status.Code, trueFor: [provisioning, active]}
  status:
    acceptStatus: Status.Code
    accepter.allowRemoteVpcDnsResolution: AccepterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc
    requester.allowRemoteVpcDnsResolution: RequesterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc
  updates:
    accept: {call: AcceptVpcPeeringConnection}
  delete: {call: DeleteVpcPeeringConnection, underWay: {Status.Code: [deleting]}}
