kind: SecurityGroupRule
group: ec2.aws.upbound.io
plural: securitygrouprules
versions: [v1beta1]
about: Lets one kind of traffic into or out of a security group, for one or more sources.
naming: key
repeat: key
key: [securityGroupId, type, protocol, fromPort, toPort, cidrBlocks, ipv6CidrBlocks, prefixListIds, sourceSecurityGroupId, self]
overlap: [cidrBlocks, ipv6CidrBlocks, prefixListIds, sourceSecurityGroupId, self]
tagging: always
visibility: 5m
disposable: true
rules: ec2.SecurityGroupRule
checks:
  - portsOnlyWith: {protocol: [tcp, udp, icmp, icmpv6]} # ICMP's type and code go in the ports
fields:
  securityGroupId: {immutable: true, required: true, ref: {to: ec2.SecurityGroup, pins: true}, aws: GroupId}
  type: {immutable: true, required: true, choices: [ingress, egress], aws: {read: $type}}
  protocol: {immutable: true, required: true, means: protocol, aws: IpProtocol}
  fromPort: {type: integer, immutable: true, required: true, aws: {read: $fromPort}}
  toPort: {type: integer, immutable: true, required: true, aws: {read: $toPort}}
  cidrBlocks:
    type: list
    of: string
    means: cidr
    unordered: true
    immutable: true
    update: sources
    reset: []
    ref: {to: ec2.VPC, path: cidrBlock}
  ipv6CidrBlocks:
    type: list
    of: string
    means: cidr
    unordered: true
    immutable: true
    update: sources
    reset: []
    ref: {to: ec2.VPC, path: ipv6CidrBlock}
  prefixListIds:
    type: list
    of: string
    unordered: true
    immutable: true
    update: sources
    reset: []
    ref: {to: ec2.ManagedPrefixList, name: prefixListIdRefs, selector: prefixListIdSelector, pins: true}
  sourceSecurityGroupId: {immutable: true, update: sources, reset: "", ref: {to: ec2.SecurityGroup, pins: true}}
  self: {type: boolean, immutable: true, update: sources, reset: false}
  description: {shared: true, update: description, reset: ""}
discover:
  terraform: aws_security_group_rule
  unlisted: their objects are listed as other kinds or fields
  literal: [cidrBlocks, ipv6CidrBlocks]
calls:
  hooks: ec2.SecurityGroupRule
  id: "sgrule-${hash}"
  target: {GroupId: $securityGroupId}
  tags: {type: security-group-rule, with: {Resources: $item.RuleIds}}
  read:
    call: DescribeSecurityGroupRules
    with: {Filters: [{Name: group-id, Values: [$securityGroupId]}]}
    items: SecurityGroupRules
    batch: {by: securityGroupId, member: GroupId, with: {Filters: [{Name: group-id, Values: $batch}]}}
