kind: Policy
group: iam.aws.upbound.io
plural: policies
versions: [v1beta1]
about: A managed policy, to attach to roles, users and groups.
naming: user
repeat: key
key: [_name]
uniqueIn: account
global: true
tagging: always
visibility: 2m
disposable: true
stakes: {guards: a Deny policy, onlyIf: policy}
fields:
  path: {inId: true, immutable: true, default: /}
  description: {immutable: true}
  policy:
    {guards: its Deny statements, required: true, means: policy, update: document, aws: {create: PolicyDocument, read: PolicyVersion.Document}}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [delayAfterPolicyCreationInMs]
discover:
  terraform: aws_iam_policy
  attributes: {path: path}
  list: {call: ListPolicies, with: {Scope: Local}, items: Policies, as: {_name: PolicyName, path: Path}}
calls:
  hooks: iam.Policy
  target: {PolicyArn: "arn:${partition}:iam::${account}:policy${path}${_name}"}
  locator: [path]
  birth: PolicyId
  tags: {set: TagPolicy, remove: UntagPolicy}
  create: {call: CreatePolicy, with: {PolicyName: $_name}}
  read: {call: GetPolicy, items: Policy}
  also:
    - {call: GetPolicyVersion, with: {PolicyArn: $item.Arn, VersionId: $item.DefaultVersionId}}
  status: {id: Arn, arn: Arn, policyId: PolicyId}
  delete:
    call: DeletePolicy
    blocked:
      code: DeleteConflict
      passes: true
      advice: "the policy is still attached, or is a permissions boundary: detach it"
    first:
      - {list: ListPolicyVersions, items: Versions, except: {IsDefaultVersion: true}, call: DeletePolicyVersion, each: {VersionId: VersionId}}
    users:
      - {list: ListEntitiesForPolicy, items: PolicyRoles, id: RoleName, what: the role}
      - {list: ListEntitiesForPolicy, items: PolicyUsers, id: UserName, what: the user}
      - {list: ListEntitiesForPolicy, items: PolicyGroups, id: GroupName, what: the group}
