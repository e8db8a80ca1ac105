kind: NetworkACLRule
group: ec2.aws.upbound.io
plural: networkaclrules
versions: [v1beta1]
about: One numbered entry of a network ACL.
naming: key
repeat: key
key: [networkAclId, egress, ruleNumber]
visibility: 5m
disposable: true
checks:
  - atMostOne: [cidrBlock, ipv6CidrBlock]
  - portsOnlyWith: {protocol: [tcp, udp]}
normalize:
  fromPort: {onlyWith: {protocol: [tcp, udp]}}
  toPort: {onlyWith: {protocol: [tcp, udp]}}
  icmpType: {onlyWith: {protocol: [icmp, icmpv6]}}
  icmpCode: {onlyWith: {protocol: [icmp, icmpv6]}}
stakes: {guards: a deny rule, onlyIf: ruleAction, is: deny}
fields:
  networkAclId:
    {immutable: true, required: true, ref: {to: ec2.NetworkACL, path: id, pins: true}, aws: {read: $networkAclId}}
  egress: {type: boolean, immutable: true, default: false, reset: false}
  ruleNumber: {type: integer, immutable: true, required: true}
  protocol: {required: true, means: protocol, update: entry}
  ruleAction: {guards: a deny rule, weak: [allow], required: true, means: caseless, update: entry}
  cidrBlock: {means: cidr, update: entry, reset: ""}
  ipv6CidrBlock: {means: cidr, update: entry, reset: ""}
  fromPort: {type: integer, update: entry, reset: 0, aws: PortRange.From}
  toPort: {type: integer, update: entry, reset: 0, aws: PortRange.To}
  icmpType: {type: integer, update: entry, reset: 0, aws: IcmpTypeCode.Type}
  icmpCode: {type: integer, update: entry, reset: 0, aws: IcmpTypeCode.Code}
discover:
  terraform: aws_network_acl_rule
  in: networkAclId
  inline: true
  list:
    call: DescribeNetworkAcls
    with: {NetworkAclIds: [$networkAclId]}
    items: NetworkAcls
    within: Entries
    batch: {by: networkAclId, member: NetworkAclId, with: {NetworkAclIds: $batch}}
    as: {ruleNumber: RuleNumber, egress: Egress}
  stockIf:
    - {ruleNumber: "3276[78]"}
    - {networkAclId: $stock, ruleNumber: "10[01]", protocol: "-1", ruleAction: allow}
calls:
  id: "${networkAclId}:${ruleNumber}:${egress}"
  target: {NetworkAclId: $networkAclId, RuleNumber: $ruleNumber, Egress: $egress}
  create:
    call: CreateNetworkAclEntry
    canonical: &spellings {Protocol: protocol, RuleAction: ruleAction}
    # EC2 wants both numbers of a pair where the protocol uses it, and neither where it doesn't.
    onlyIf: &pairs
      PortRange: {parameter: Protocol, is: ["6", "17"], defaults: {From: 0, To: 0}}
      IcmpTypeCode: {parameter: Protocol, is: ["1", "58"], defaults: {Type: 0, Code: 0}}
  read:
    call: DescribeNetworkAcls
    with: {NetworkAclIds: [$networkAclId]}
    items: NetworkAcls
    within: Entries
    batch: {by: networkAclId, member: NetworkAclId, with: {NetworkAclIds: $batch}}
  updates:
    entry: {call: ReplaceNetworkAclEntry, canonical: *spellings, onlyIf: *pairs, omitZero: [CidrBlock, Ipv6CidrBlock]}
  delete: {call: DeleteNetworkAclEntry}
