kind: NetworkACL
group: ec2.aws.upbound.io
plural: networkacls
versions: [v1beta1]
about: A stateless firewall for the subnets of a VPC.
naming: cloud
repeat: token
tagging: always
visibility: 5m
disposable: true
listable: true
stakes: {guards: the rules of its subnets, onlyIf: subnetIds}
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}}
  subnetIds:
    guards: the rules of its subnets
    type: list
    of: string
    unordered: true
    exclusive: true
    update: subnets
    afterCreate: true
    reset: []
    ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_network_acl
  list: {call: DescribeNetworkAcls, items: NetworkAcls, as: {_id: NetworkAclId}, stock: {IsDefault: true}}
  additions: [ec2.NetworkACLRule]
calls:
  hooks: ec2.NetworkACL
  id: NetworkAclId
  target: {NetworkAclId: $id}
  tags: {type: network-acl}
  create: {call: CreateNetworkAcl, with: {ClientToken: $token}, id: NetworkAcl.NetworkAclId}
  read:
    call: DescribeNetworkAcls
    with: {NetworkAclIds: [$id]}
    items: NetworkAcls
    batch: {by: id, member: NetworkAclId, with: {NetworkAclIds: $batch}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:network-acl/${id}"
    ownerId: OwnerId
  delete: {call: DeleteNetworkAcl}
