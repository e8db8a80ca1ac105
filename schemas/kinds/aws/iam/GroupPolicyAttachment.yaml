kind: GroupPolicyAttachment
group: iam.aws.upbound.io
plural: grouppolicyattachments
versions: [v1beta1]
about: Gives a group a managed policy.
naming: key
repeat: key
key: [group, policyArn]
uniqueIn: account
global: true
visibility: 2m
disposable: true
stakes: {guards: a Deny policy, onlyIf: policyArn}
fields:
  group:
    {immutable: true, required: true, means: caseless, ref: {to: iam.Group, pins: true}, aws: {member: GroupName, read: $group}}
  policyArn: {immutable: true, required: true, ref: {to: iam.Policy, path: arn, pins: true}}
discover:
  terraform: aws_iam_group_policy_attachment
  in: group
  list: {call: ListAttachedGroupPolicies, with: {GroupName: $group}, items: AttachedPolicies, swept: AttachedManagedPolicies, as: {policyArn: PolicyArn}}
calls:
  id: "${group}/${policyArn}"
  target: {GroupName: $group, PolicyArn: $policyArn}
  create: {call: AttachGroupPolicy, overwrites: true}
  read: {call: ListAttachedGroupPolicies, with: {GroupName: $group}, items: AttachedPolicies}
  status: {id: "${group}-${policyArn}"}
  sweep: {from: [groups], by: group, items: AttachedManagedPolicies}
  delete: {call: DetachGroupPolicy}
