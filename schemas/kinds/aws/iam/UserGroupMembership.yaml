kind: UserGroupMembership
group: iam.aws.upbound.io
plural: usergroupmemberships
versions: [v1beta1]
about: Puts a user in some groups, and leaves the user's other groups alone.
naming: user # IAM has no such object. The name lets several resources share a user.
repeat: key
key: [user, _name]
uniqueIn: account
global: true
visibility: 2m
disposable: true
checks:
  - require: [groups]
fields:
  user: {immutable: true, required: true, means: caseless, ref: {to: iam.User, pins: true}, aws: {member: false, read: $user}}
  groups:
    type: list
    of: string
    unordered: true
    required: true
    means: caseless
    update: groups
    ref: {to: iam.Group, name: groupRefs, selector: groupSelector, pins: true}
    aws: {member: false, read: Groups}
discover:
  terraform: aws_iam_user_group_membership
  attributes: {_name: id}
  in: user
  list:
    call: ListGroupsForUser
    with: {UserName: $user}
    as: {_name: $user, groups: "Groups[*].GroupName"}
    only: {"Groups[*].GroupName": {matches: .+}}
  coveredBy: {kind: iam.UserGroupMembership, by: user, same: {user: user}}
calls:
  hooks: iam.UserGroupMembership
  target: {UserName: $user}
