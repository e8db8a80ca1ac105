kind: Role
group: iam.aws.upbound.io
plural: roles
versions: [v1beta1]
about: An identity that services and other principals assume.
naming: user
repeat: key
key: [_name]
uniqueIn: account
global: true
tagging: always
visibility: 2m
rules: iam.Role
stakes: {forcedBy: forceDetachPolicies}
fields:
  path: {inId: true, immutable: true}
  assumeRolePolicy:
    {required: true, means: policy, update: trust, guards: its Deny statements, aws: {member: AssumeRolePolicyDocument, update: PolicyDocument}}
  description: {update: settings, reset: ""}
  maxSessionDuration: {type: integer, update: settings, reset: 3600}
  permissionsBoundary: {guards: its permissions boundary, weak: ["*"], update: boundary, reset: "", aws: {read: PermissionsBoundary.PermissionsBoundaryArn}}
  inlinePolicy:
    shared: true
    type: list
    of: {type: object, fields: {name: {}, policy: {means: policy, grants: what the policy allows}}}
    unordered: true
    update: inlinePolicies
    reset: []
    othersAdd: iam.RolePolicy
    guards: its Deny statements
    afterCreate: true
  managedPolicyArns:
    type: list
    of: string
    unordered: true
    update: managedPolicies
    reset: []
    othersAdd: iam.RolePolicyAttachment
    afterCreate: true
    ref: {to: iam.Policy, path: arn, pins: true}
  forceDetachPolicies: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_iam_role
  list: {call: ListRoles, items: Roles, as: {_name: RoleName}, except: {Path: {matches: "/aws-(service-role|reserved)/.*"}}}
  defaults: {path: [/]}
  additions: [iam.RolePolicyAttachment, iam.RolePolicy]
calls:
  hooks: iam.Role
  target: {RoleName: $_name}
  birth: RoleId
  tags: {set: TagRole, remove: UntagRole}
  create: {call: CreateRole}
  read: {call: GetRole, items: Role}
  sweep: {from: [roleSettings, roles], by: _name}
  status: {arn: Arn, uniqueId: RoleId, createDate: CreateDate}
  updates:
    trust: {call: UpdateAssumeRolePolicy}
    settings: {call: UpdateRole, keep: [Description, MaxSessionDuration]}
    boundary: {call: PutRolePermissionsBoundary, clear: DeleteRolePermissionsBoundary}
    inlinePolicies:
      by: name
      attach: {call: PutRolePolicy, each: {PolicyName: name, PolicyDocument: policy}}
      detach: {call: DeleteRolePolicy, each: {PolicyName: name}}
    managedPolicies:
      aboutPart: true # IAM may not know a new policy yet
      attach: {call: AttachRolePolicy, each: {PolicyArn: .}}
      detach: {call: DetachRolePolicy, each: {PolicyArn: .}}
  delete:
    call: DeleteRole
    blocked:
      code: DeleteConflict
      passes: true
      advice: "the role still has policies or an instance profile: remove them, or set forceDetachPolicies: true and delete again. Applying its manifest calls the deletion off"
    first:
      - when: [forceDetachPolicies, managedPolicyArns]
        list: ListAttachedRolePolicies
        items: AttachedPolicies
        call: DetachRolePolicy
        each: {PolicyArn: PolicyArn}
      - when: [forceDetachPolicies, inlinePolicy]
        list: ListRolePolicies
        items: PolicyNames
        call: DeleteRolePolicy
        each: {PolicyName: .}
      - when: [forceDetachPolicies]
        list: ListInstanceProfilesForRole
        items: InstanceProfiles
        call: RemoveRoleFromInstanceProfile
        each: {InstanceProfileName: InstanceProfileName}
    users:
      - {unless: [forceDetachPolicies, managedPolicyArns], list: ListAttachedRolePolicies, items: AttachedPolicies, id: PolicyArn, what: the attached policy}
      - {unless: [forceDetachPolicies, inlinePolicy], list: ListRolePolicies, items: PolicyNames, id: ., what: the inline policy}
      - unless: [forceDetachPolicies]
        list: ListInstanceProfilesForRole
        items: InstanceProfiles
        id: InstanceProfileName
        what: the instance profile
        unlink: {call: RemoveRoleFromInstanceProfile, each: {InstanceProfileName: InstanceProfileName}}
