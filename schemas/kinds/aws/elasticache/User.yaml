kind: User
group: elasticache.aws.upbound.io
plural: users
versions: [v1beta1, v1beta2]
about: An account on Redis or Valkey caches, with the commands and keys that it may use.
naming: user
repeat: key
key: [_name]
tagging: always
rules: elasticache.User
connection: {attribute.passwords.0: "passwordsSecretRef[0]", attribute.passwords.1: "passwordsSecretRef[1]"}
normalize:
  _name: {format: lowerCase}
  engine: {format: lowerCase}
  noPasswordRequired: {omitIfZero: true}
checks:
  - atMostOne: [passwordsSecretRef, passwordsWoSecretRef, noPasswordRequired]
fields:
  userName: {immutable: true, required: true}
  engine: {required: true, update: engine, means: caseless}
  accessString: {required: true, update: access}
  # The kind's rules move these passwords to the top level, and state the type that any password implies.
  authenticationMode:
    type: object
    update: authentication
    guards: its need for a password
    weak: [no-password-required]
    givesWayTo: [noPasswordRequired]
    aws: {read: Authentication, names: {passwordsSecretRef: false}}
    fields:
      type: {required: true, choices: [password, iam, no-password-required, no-password]}
      passwordsSecretRef: {type: list, of: {secretRef: true}, writeOnly: true}
  passwordsSecretRef:
    type: list
    of: {secretRef: true}
    writeOnly: true
    update: authentication
    givesWayTo: [authenticationMode, noPasswordRequired]
    aws: Passwords
  passwordsWoSecretRef:
    {secretRef: true, writeOnly: true, update: authentication, givesWayTo: [authenticationMode, noPasswordRequired], aws: "Passwords[0]"}
  passwordsWoVersion: {type: integer, local: true}
  noPasswordRequired:
    type: boolean
    update: authentication
    guards: its need for a password
    weak: ["true"]
    grants: access without a password
    givesWayTo: [authenticationMode]
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_elasticache_user
  attributes: {_name: user_id}
  list: {call: DescribeUsers, items: Users, as: {_name: UserId}, except: {UserId: default}}
calls:
  hooks: elasticache.User
  target: {UserId: $_name}
  tags: {listed: true}
  create: {call: CreateUser}
  read: {call: DescribeUsers, items: Users}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.ARN}, empty: [UserNotFound, InvalidUserState]}
  ready: {Status: [active]}
  pending: {Status: [creating, modifying, deleting]}
  status: {arn: ARN, authenticationMode.passwordCount: Authentication.PasswordCount}
  switches:
    noPasswordRequired: {at: Authentication.Type, trueFor: [no-password, no-password-required]}
  updates:
    engine: {call: ModifyUser}
    access: {call: ModifyUser}
    authentication: {call: ModifyUser}
  delete: {call: DeleteUser, underWay: {Status: [deleting]}}
