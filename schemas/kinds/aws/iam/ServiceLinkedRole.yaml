kind: ServiceLinkedRole
group: iam.aws.upbound.io
plural: servicelinkedroles
versions: [v1beta1]
about: A role that one of AWS's services defines, and uses to act in the account.
naming: cloud
randomId: false
repeat: key
key: [awsServiceName, customSuffix]
uniqueIn: account
global: true
tagging: always
visibility: 2m
fields:
  awsServiceName: {immutable: true, required: true, aws: AWSServiceName}
  customSuffix: {immutable: true}
  description: {update: description, reset: ""}
  tags: {type: map, of: string, means: tags, update: tags}
calls:
  hooks: iam.ServiceLinkedRole
  id: Arn
  target: {RoleName: $roleName}
  birth: RoleId
  tags: {create: false, set: TagRole, remove: UntagRole}
  create: {call: CreateServiceLinkedRole, id: Role.Arn}
  operation: {call: GetServiceLinkedRoleDeletionStatus, with: {DeletionTaskId: $operation}}
  status: {arn: Arn, createDate: CreateDate, name: RoleName, path: Path, uniqueId: RoleId}
  updates:
    description: {call: UpdateRole}
  delete: {call: DeleteServiceLinkedRole, readsFirst: true}
