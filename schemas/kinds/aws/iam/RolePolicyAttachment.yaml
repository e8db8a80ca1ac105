kind: RolePolicyAttachment
group: iam.aws.upbound.io
plural: rolepolicyattachments
versions: [v1beta1]
about: Gives a role a managed policy.
naming: key
repeat: key
key: [role, policyArn]
uniqueIn: account
global: true
visibility: 2m
disposable: true
stakes: {guards: a Deny policy, onlyIf: policyArn}
fields:
  role:
    {immutable: true, required: true, means: caseless, ref: {to: iam.Role, pins: true}, aws: {member: RoleName, read: $role}}
  policyArn: {immutable: true, required: true, ref: {to: iam.Policy, path: arn, pins: true}}
discover:
  terraform: aws_iam_role_policy_attachment
  in: role
  inline: true
  list: {call: ListAttachedRolePolicies, with: {RoleName: $role}, items: AttachedPolicies, swept: AttachedManagedPolicies, as: {policyArn: PolicyArn}}
  coveredBy: {kind: iam.Role, by: role, same: {role: _id, policyArn: managedPolicyArns}}
calls:
  id: "${role}/${policyArn}"
  target: {RoleName: $role, PolicyArn: $policyArn}
  create: {call: AttachRolePolicy}
  read: {call: ListAttachedRolePolicies, with: {RoleName: $role}, items: AttachedPolicies}
  sweep: {from: [roles], by: role, items: AttachedManagedPolicies}
  delete: {call: DetachRolePolicy}
