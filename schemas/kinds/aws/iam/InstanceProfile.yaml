kind: InstanceProfile
group: iam.aws.upbound.io
plural: instanceprofiles
versions: [v1beta1]
about: Gives EC2 instances a role.
naming: user
repeat: key
key: [_name]
uniqueIn: account
global: true
tagging: always
visibility: 2m
fields:
  path: {inId: true, immutable: true}
  role:
    means: caseless
    update: role
    afterCreate: true
    reset: ""
    ref: {to: iam.Role, pins: true}
    aws: {read: "Roles[0].RoleName"}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_iam_instance_profile
  list: {call: ListInstanceProfiles, items: InstanceProfiles, as: {_name: InstanceProfileName}}
  defaults: {path: [/]}
calls:
  target: {InstanceProfileName: $_name}
  birth: InstanceProfileId
  tags: {set: TagInstanceProfile, remove: UntagInstanceProfile}
  create: {call: CreateInstanceProfile}
  read: {call: GetInstanceProfile, items: InstanceProfile}
  status: {arn: Arn, uniqueId: InstanceProfileId, createDate: CreateDate}
  updates:
    role:
      aboutPart: true # IAM may not know a new role yet
      attach: {call: AddRoleToInstanceProfile, each: {RoleName: .}}
      detach: {call: RemoveRoleFromInstanceProfile, each: {RoleName: .}}
  delete:
    call: DeleteInstanceProfile
    first:
      - list: GetInstanceProfile
        items: InstanceProfile.Roles
        call: RemoveRoleFromInstanceProfile
        each: {RoleName: RoleName}
