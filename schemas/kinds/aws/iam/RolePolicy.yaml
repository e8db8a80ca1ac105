kind: RolePolicy
group: iam.aws.upbound.io
plural: rolepolicies
versions: [v1beta1]
about: A policy that is part of one role.
naming: user
repeat: key
key: [role, _name]
uniqueIn: account
global: true
visibility: 2m
disposable: true
stakes: {guards: a Deny policy, onlyIf: policy}
fields:
  role:
    {immutable: true, required: true, means: caseless, ref: {to: iam.Role, pins: true}, aws: {member: RoleName, read: $role}}
  policy: {guards: its Deny statements, shared: true, required: true, means: policy, update: document, aws: PolicyDocument}
discover:
  terraform: aws_iam_role_policy
  in: role
  inline: true
  list: {call: ListRolePolicies, with: {RoleName: $role}, items: PolicyNames, swept: "RolePolicyList[*].PolicyName", as: {_name: .}}
  coveredBy: {kind: iam.Role, by: role, same: {role: _id, _name: "inlinePolicy[*].name"}}
calls:
  target: {RoleName: $role, PolicyName: $_name}
  create: {call: PutRolePolicy, overwrites: true}
  read: {call: GetRolePolicy}
  sweep: {from: [roles], by: role, items: RolePolicyList, only: {PolicyName: $_name}}
  status: {id: "${role}:${_name}"}
  updates:
    document: {call: PutRolePolicy}
  delete: {call: DeleteRolePolicy}
