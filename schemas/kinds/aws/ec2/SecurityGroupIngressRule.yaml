kind: SecurityGroupIngressRule
group: ec2.aws.upbound.io
plural: securitygroupingressrules
versions: [v1beta1]
about: Lets one kind of traffic into a security group, from one source.
naming: cloud
repeat: key
key: [securityGroupId, ipProtocol, fromPort, toPort, cidrIpv4, cidrIpv6, prefixListId, referencedSecurityGroupId]
tagging: always
visibility: 5m
disposable: true
rules: ec2.SingleRule
checks:
  - portsOnlyWith: {ipProtocol: [tcp, udp, icmp, icmpv6]} # ICMP's type and code go in the ports
  - atMostOne: [cidrIpv4, cidrIpv6, prefixListId, referencedSecurityGroupId]
fields:
  securityGroupId: {immutable: true, required: true, ref: {to: ec2.SecurityGroup, pins: true}, aws: GroupId}
  ipProtocol: {immutable: true, required: true, means: protocol, update: rule}
  fromPort: {type: integer, immutable: true, update: rule}
  toPort: {type: integer, immutable: true, update: rule}
  cidrIpv4: {immutable: true, means: cidr, update: rule, reset: ""}
  cidrIpv6: {immutable: true, means: cidr, update: rule, reset: ""}
  prefixListId: {immutable: true, update: rule, reset: "", ref: {to: ec2.ManagedPrefixList, pins: true}}
  referencedSecurityGroupId:
    immutable: true
    update: rule
    reset: ""
    ref: {to: ec2.SecurityGroup, pins: true}
    aws: {read: ReferencedGroupInfo.GroupId}
  description: {shared: true, update: rule, reset: ""}
  tags: {shared: true, type: map, of: string, means: tags, update: tags}
calls:
  hooks: ec2.SingleRule
  id: SecurityGroupRuleId
  target: {GroupId: $securityGroupId, SecurityGroupRuleIds: [$id]}
  tags: {type: security-group-rule}
  read:
    call: DescribeSecurityGroupRules
    with: {SecurityGroupRuleIds: [$id]}
    byKey: {Filters: [{Name: group-id, Values: [$securityGroupId]}]}
    items: SecurityGroupRules
    batch: {by: id, member: SecurityGroupRuleId, with: {Filters: [{Name: security-group-rule-id, Values: $batch}]}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:security-group-rule/${id}"
    securityGroupRuleId: SecurityGroupRuleId
  delete: {call: RevokeSecurityGroupIngress}
