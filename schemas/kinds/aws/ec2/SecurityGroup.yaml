kind: SecurityGroup
group: ec2.aws.upbound.io
plural: securitygroups
versions: [v1beta1]
about: A firewall for network interfaces, which starts with no rules in either direction.
naming: cloud
repeat: key
key: [vpcId, name]
tagging: always
visibility: 5m
disposable: true
listable: true
fields:
  vpcId: {immutable: true, ref: {to: ec2.VPC, pins: true}}
  name: {immutable: true, means: caseless, default: $name, aws: GroupName}
  # This is upstream's default. Crossplane would ask to replace a group that had another.
  description: {immutable: true, default: Managed by Terraform, formerDefault: Managed by refold}
  defaultEgress:
    {type: boolean, internal: true, writeOnly: true, afterCreate: true, default: false, update: defaultEgress}
  revokeRulesOnDelete: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_security_group
  list:
    call: DescribeSecurityGroups
    items: SecurityGroups
    as: {_id: GroupId}
    stock: {GroupName: default}
    except: {"Tags[*].Key": ["aws:eks:cluster-name"]}
  additions: [ec2.SecurityGroupIngressRule, ec2.SecurityGroupEgressRule]
calls:
  hooks: ec2.SecurityGroup
  id: GroupId
  target: {GroupId: $id}
  tags: {type: security-group}
  create: {call: CreateSecurityGroup}
  read:
    call: DescribeSecurityGroups
    with: {GroupIds: [$id]}
    byKey: {Filters: [{Name: vpc-id, Values: [$vpcId]}, {Name: group-name, Values: [$name]}]}
    # EC2 creates a group without a vpcId in the default VPC, so a search by name must look there.
    lookup:
      for: vpcId
      call: DescribeVpcs
      with: {Filters: [{Name: is-default, Values: ["true"]}]}
      at: "Vpcs[0].VpcId"
      refuse: "the region has no default VPC: give a vpcId"
    items: SecurityGroups
    batch: {by: id, member: GroupId, with: {Filters: [{Name: group-id, Values: $batch}]}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:security-group/${id}"
    ownerId: OwnerId
  delete:
    call: DeleteSecurityGroup
    first:
      - when: [revokeRulesOnDelete]
        items: IpPermissions
        call: RevokeSecurityGroupIngress
        each: {IpPermissions: $item.IpPermissions}
      - when: [revokeRulesOnDelete]
        items: IpPermissionsEgress
        call: RevokeSecurityGroupEgress
        each: {IpPermissions: $item.IpPermissionsEgress}
    users:
      - {interfaces: group-id}
      - list: DescribeSecurityGroups
        with: {Filters: [{Name: vpc-id, Values: [$item.VpcId]}]}
        items: SecurityGroups
        only: {"IpPermissions[*].UserIdGroupPairs[*].GroupId": $id, "IpPermissionsEgress[*].UserIdGroupPairs[*].GroupId": $id}
        except: {GroupId: $id}
        id: GroupId
        what: a rule of the security group
