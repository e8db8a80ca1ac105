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
  ipProtocol: {immutable: true, required: true, means: protocol, update: rule, aws: {create: "IpPermissions[0].IpProtocol", update: false}}
  fromPort: {type: integer, immutable: true, update: rule, aws: {create: "IpPermissions[0].FromPort", update: false}}
  toPort: {type: integer, immutable: true, update: rule, aws: {create: "IpPermissions[0].ToPort", update: false}}
  cidrIpv4: {immutable: true, means: cidr, update: rule, reset: "", aws: {create: "IpPermissions[0].IpRanges[0].CidrIp", update: false}}
  cidrIpv6: {immutable: true, means: cidr, update: rule, reset: "", aws: {create: "IpPermissions[0].Ipv6Ranges[0].CidrIpv6", update: false}}
  prefixListId:
    {immutable: true, update: rule, reset: "", ref: {to: ec2.ManagedPrefixList, pins: true}, aws: {create: "IpPermissions[0].PrefixListIds[0].PrefixListId", update: false}}
  referencedSecurityGroupId:
    immutable: true
    update: rule
    reset: ""
    ref: {to: ec2.SecurityGroup, pins: true}
    aws: {create: "IpPermissions[0].UserIdGroupPairs[0].GroupId", read: ReferencedGroupInfo.GroupId, update: false}
  description: {shared: true, update: rule, reset: "", aws: {create: false}}
  tags: {shared: true, type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_vpc_security_group_ingress_rule
  in: securityGroupId
  inline: true
  list:
    call: DescribeSecurityGroupRules
    with: {Filters: [{Name: group-id, Values: [$securityGroupId]}]}
    items: SecurityGroupRules
    batch: {by: securityGroupId, member: GroupId, with: {Filters: [{Name: group-id, Values: $batch}]}}
    as: {_id: SecurityGroupRuleId}
    except: {IsEgress: true}
  stockIf: {securityGroupId: $stock, ipProtocol: "-1", referencedSecurityGroupId: $stock}
  coveredBy:
    kind: ec2.SecurityGroupRule
    by: securityGroupId
    where: {type: ingress}
    same:
      securityGroupId: securityGroupId
      ipProtocol: protocol
      fromPort: fromPort
      toPort: toPort
      cidrIpv4: cidrBlocks
      cidrIpv6: ipv6CidrBlocks
      prefixListId: prefixListIds
      referencedSecurityGroupId: [sourceSecurityGroupId, securityGroupId]
  keep: [fromPort, toPort]
calls:
  hooks: ec2.SingleRule
  id: SecurityGroupRuleId
  target: {GroupId: $securityGroupId, SecurityGroupRuleIds: [$id]}
  tags: {type: security-group-rule}
  create:
    call: AuthorizeSecurityGroupIngress
    with: {GroupId: $securityGroupId}
    canonical: {"IpPermissions[0].IpProtocol": ipProtocol}
    # The description goes beside whichever address range or group the rule has.
    alongWith:
      "IpPermissions[0].IpRanges": {"IpPermissions[0].IpRanges[0].Description": $description}
      "IpPermissions[0].Ipv6Ranges": {"IpPermissions[0].Ipv6Ranges[0].Description": $description}
      "IpPermissions[0].PrefixListIds": {"IpPermissions[0].PrefixListIds[0].Description": $description}
      "IpPermissions[0].UserIdGroupPairs": {"IpPermissions[0].UserIdGroupPairs[0].Description": $description}
    needs:
      oneOf: ["IpPermissions[0].IpRanges", "IpPermissions[0].Ipv6Ranges", "IpPermissions[0].PrefixListIds", "IpPermissions[0].UserIdGroupPairs"]
      refuse: "the rule needs one of cidrIpv4, cidrIpv6, prefixListId and referencedSecurityGroupId: give one"
    id: "SecurityGroupRules[0].SecurityGroupRuleId"
  read:
    call: DescribeSecurityGroupRules
    with: {SecurityGroupRuleIds: [$id]}
    byKey: {Filters: [{Name: group-id, Values: [$securityGroupId]}]}
    items: SecurityGroupRules
    batch: {by: id, member: SecurityGroupRuleId, with: {Filters: [{Name: security-group-rule-id, Values: $batch}]}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:security-group-rule/${id}"
    securityGroupRuleId: SecurityGroupRuleId
  updates:
    rule:
      call: ModifySecurityGroupRules
      readsFirst: true
      with: {GroupId: $item.GroupId, SecurityGroupRules: [{SecurityGroupRuleId: $id}]}
      into: "SecurityGroupRules[0].SecurityGroupRule"
      canonical: {"SecurityGroupRules[0].SecurityGroupRule.IpProtocol": ipProtocol}
      # The call replaces the whole rule. These come from the recorded key if the manifest omits them.
      optional:
        "SecurityGroupRules[0].SecurityGroupRule.IpProtocol": $ipProtocol
        "SecurityGroupRules[0].SecurityGroupRule.FromPort": $fromPort
        "SecurityGroupRules[0].SecurityGroupRule.ToPort": $toPort
        "SecurityGroupRules[0].SecurityGroupRule.CidrIpv4": $cidrIpv4
        "SecurityGroupRules[0].SecurityGroupRule.CidrIpv6": $cidrIpv6
        "SecurityGroupRules[0].SecurityGroupRule.PrefixListId": $prefixListId
  delete: {call: RevokeSecurityGroupIngress}
