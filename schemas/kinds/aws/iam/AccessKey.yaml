kind: AccessKey
group: iam.aws.upbound.io
plural: accesskeys
versions: [v1beta1]
about: A user's long-lived credentials. AWS shows the secret only once.
naming: cloud
repeat: list
uniqueIn: account
global: true
visibility: 2m
secrets: [secret]
connection: {username: id, password: secret, attribute.secret: secret}
fields:
  user: {inId: true, immutable: true, required: true, means: caseless, ref: {to: iam.User, pins: true}, aws: UserName}
  status: {update: status, afterCreate: true, choices: [Active, Inactive], reset: Active, guards: its deactivation, weak: [Active], aws: {create: false}}
unsupported: [pgpKey]
discover:
  terraform: aws_iam_access_key
  in: user
  list: {call: ListAccessKeys, with: {UserName: $user}, items: AccessKeyMetadata, as: {_id: AccessKeyId}}
calls:
  id: AccessKeyId
  made: CreateDate
  locator: [user]
  target: {UserName: $user, AccessKeyId: $id}
  create:
    call: CreateAccessKey
    with: {UserName: $user}
    id: AccessKey.AccessKeyId
    secrets: {secret: AccessKey.SecretAccessKey}
  read: {call: ListAccessKeys, with: {UserName: $user}, items: AccessKeyMetadata}
  status: {createDate: CreateDate}
  updates:
    status: {call: UpdateAccessKey}
  delete: {call: DeleteAccessKey}
