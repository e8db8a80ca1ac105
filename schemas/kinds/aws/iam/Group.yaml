kind: Group
group: iam.aws.upbound.io
plural: groups
versions: [v1beta1]
about: A set of users who share policies.
naming: user
repeat: key
key: [_name]
uniqueIn: account
global: true
visibility: 2m
fields:
  path: {inId: true, update: path, reset: /, aws: {update: NewPath}}
discover:
  terraform: aws_iam_group
  list: {call: ListGroups, items: Groups, as: {_name: GroupName}}
  additions: [iam.GroupPolicyAttachment]
calls:
  target: {GroupName: $_name}
  birth: GroupId
  create: {call: CreateGroup, birth: Group.GroupId}
  read: {call: GetGroup, with: {GroupName: $_name, MaxItems: 1000}, items: Group}
  sweep: {from: [groups], by: _name}
  status: {arn: Arn, uniqueId: GroupId}
  updates:
    path: {call: UpdateGroup}
  delete:
    call: DeleteGroup
    blocked: {code: DeleteConflict, passes: true, advice: "the group still has users or policies: remove them"}
    users:
      - {list: GetGroup, items: Users, id: UserName, what: the member}
      - {list: ListAttachedGroupPolicies, items: AttachedPolicies, id: PolicyArn, what: the attached policy}
      - {list: ListGroupPolicies, items: PolicyNames, name: ., what: the inline policy}
