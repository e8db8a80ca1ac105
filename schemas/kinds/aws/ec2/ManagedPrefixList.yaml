kind: ManagedPrefixList
group: ec2.aws.upbound.io
plural: managedprefixlists
versions: [v1beta1]
about: A named set of address ranges, for security group rules and routes.
naming: cloud
repeat: token
tagging: always
visibility: 5m
listable: true
rules: ec2.ManagedPrefixList
fields:
  name: {required: true, update: name, aws: PrefixListName}
  addressFamily: {immutable: true, required: true, choices: [IPv4, IPv6]}
  maxEntries: {type: integer, required: true, update: entries}
  entry:
    type: list
    unordered: true
    update: entries
    reset: []
    aws: Entries
    of:
      type: object
      fields:
        cidr: {required: true, means: cidr, ref: {to: ec2.VPCIPv4CidrBlockAssociation, path: cidrBlock}}
        description: {reset: ""}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ec2_managed_prefix_list
  list: {call: DescribeManagedPrefixLists, items: PrefixLists, as: {_id: PrefixListId}, only: {OwnerId: $account}}
calls:
  hooks: ec2.ManagedPrefixList
  id: PrefixListId
  target: {PrefixListId: $id}
  tags: {type: prefix-list}
  create: {call: CreateManagedPrefixList, with: {ClientToken: $token}, id: PrefixList.PrefixListId}
  read:
    call: DescribeManagedPrefixLists
    with: {PrefixListIds: [$id]}
    items: PrefixLists
    pageSize: 100
    batch: {by: id, member: PrefixListId, with: {Filters: [{Name: prefix-list-id, Values: $batch}]}}
  also:
    - {call: GetManagedPrefixListEntries}
  # A list whose last change failed works as it did before.
  ready: {State: [create-complete, modify-complete, modify-failed, restore-complete, restore-failed]}
  pending: {State: [create-in-progress, modify-in-progress, restore-in-progress, delete-in-progress]}
  failed: {State: [create-failed, delete-failed]}
  reasons: {State: StateMessage}
  gone: {State: [delete-complete]}
  status: {arn: PrefixListArn, ownerId: OwnerId, version: Version}
  updates:
    name: {call: ModifyManagedPrefixList}
  delete: {call: DeleteManagedPrefixList, underWay: {State: [delete-in-progress]}}
