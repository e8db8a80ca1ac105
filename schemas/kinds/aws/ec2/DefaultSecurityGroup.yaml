kind: DefaultSecurityGroup
group: ec2.aws.upbound.io
plural: defaultsecuritygroups
versions: [v1beta1]
about: The rules of the security group that every VPC comes with.
naming: cloud
repeat: key
key: [vpcId]
tagging: always
visibility: 5m
disposable: true
rules: ec2.DefaultSecurityGroup
stakes: {partOf: vpcId}
fields:
  vpcId: {immutable: true, ref: {to: ec2.VPC, pins: true}}
  ingress:
    type: list
    unordered: true
    whole: true
    update: ingress
    afterCreate: true
    reset: []
    aws: false
    of: &rule
      type: object
      fields:
        fromPort: {type: integer}
        toPort: {type: integer}
        protocol: {means: protocol}
        cidrBlocks: {type: list, of: string, means: cidr, unordered: true}
        ipv6CidrBlocks: {type: list, of: string, means: cidr, unordered: true}
        prefixListIds: {type: list, of: string, unordered: true}
        securityGroups: {type: list, of: string, unordered: true}
        self: {type: boolean}
        description: {}
  egress: {type: list, unordered: true, whole: true, update: egress, afterCreate: true, reset: [], aws: false, of: *rule}
  stockRules: {type: boolean, internal: true, writeOnly: true, afterCreate: true, default: false, update: stockRules}
  revokeRulesOnDelete: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_default_security_group
  unlisted: the cloud makes them
  keep: [ingress.fromPort, ingress.toPort, egress.fromPort, egress.toPort]
calls:
  hooks: ec2.DefaultSecurityGroup
  id: GroupId
  target: {GroupId: $id}
  read:
    call: DescribeSecurityGroups
    with: {GroupIds: [$id]}
    byKey: {Filters: [{Name: vpc-id, Values: [$vpcId]}, {Name: group-name, Values: [default]}]}
    lookup:
      for: vpcId
      call: DescribeVpcs
      with: {Filters: [{Name: is-default, Values: ["true"]}]}
      at: "Vpcs[0].VpcId"
      refuse: "the region has no default VPC: give a vpcId"
    items: SecurityGroups
    batch: {by: id, member: GroupId, with: {Filters: [{Name: group-id, Values: $batch}]}}
  also:
    - call: DescribeSecurityGroupRules
      with: {Filters: [{Name: group-id, Values: [$id]}]}
      batch: {by: id, with: {Filters: [{Name: group-id, Values: $batch}]}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:security-group/${id}"
    description: Description
    name: GroupName
    ownerId: OwnerId
