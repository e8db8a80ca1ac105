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
  # IAM shows these two only in the ARN: …:role/aws-service-role/SERVICE/NAME_SUFFIX
  awsServiceName: {immutable: true, required: true, aws: {member: AWSServiceName, read: Path, part: ['/aws-service-role/([^/]*).*']}}
  customSuffix: # Application Auto Scaling takes no suffix, but has an underscore in its roles' own names
    immutable: true
    aws: {read: Arn, part: ['.*\.application-autoscaling\.[^/]*/[^/]*()', '.*/[^/_]*_([^/]*)']}
  description: {update: description, reset: ""}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_iam_service_linked_role
  unlisted: the cloud makes them
calls:
  id: Arn
  substrings: {roleName: {of: $id, part: ['(.*/)?([^/]*)']}}
  target: {RoleName: $roleName}
  birth: RoleId
  tags: {create: false, set: TagRole, remove: UntagRole}
  create: {call: CreateServiceLinkedRole, id: Role.Arn}
  read:
    call: GetRole
    items: Role
    anyName: true
    match: {Path: {matches: /aws-service-role/.*}}
    lookup:
      call: ListRoles
      with: {PathPrefix: "/aws-service-role/${awsServiceName}/"}
      items: Roles
      same: {Path: awsServiceName, Arn: customSuffix}
      at: Arn
  operation: {call: GetServiceLinkedRoleDeletionStatus, with: {DeletionTaskId: $operation}}
  status: {arn: Arn, createDate: CreateDate, name: RoleName, path: Path, uniqueId: RoleId}
  updates:
    description: {call: UpdateRole}
  delete: {call: DeleteServiceLinkedRole, readsFirst: true}
