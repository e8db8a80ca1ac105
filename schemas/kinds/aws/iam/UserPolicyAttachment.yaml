kind: UserPolicyAttachment
group: iam.aws.upbound.io
plural: userpolicyattachments
versions: [v1beta1]
about: Gives a user a managed policy.
naming: key
repeat: key
key: [user, policyArn]
uniqueIn: account
global: true
visibility: 2m
disposable: true
stakes: {guards: a Deny policy, onlyIf: policyArn}
fields:
  user:
    {immutable: true, required: true, means: caseless, ref: {to: iam.User, pins: true}, aws: {member: UserName, read: $user}}
  policyArn: {immutable: true, required: true, ref: {to: iam.Policy, path: arn, pins: true}}
discover:
  terraform: aws_iam_user_policy_attachment
  in: user
  list: {call: ListAttachedUserPolicies, with: {UserName: $user}, items: AttachedPolicies, swept: AttachedManagedPolicies, as: {policyArn: PolicyArn}}
calls:
  id: "${user}/${policyArn}"
  target: {UserName: $user, PolicyArn: $policyArn}
  create: {call: AttachUserPolicy, overwrites: true}
  read: {call: ListAttachedUserPolicies, with: {UserName: $user}, items: AttachedPolicies}
  sweep: {from: [users], by: user, items: AttachedManagedPolicies}
  delete: {call: DetachUserPolicy}
