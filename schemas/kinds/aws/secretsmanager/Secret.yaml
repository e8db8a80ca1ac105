kind: Secret
group: secretsmanager.aws.upbound.io
plural: secrets
versions: [v1beta1]
about: A named holder of secret values in Secrets Manager.
naming: cloud
repeat: key
key: [name]
tagging: always
visibility: 5m
rules: secretsmanager.Secret
stakes:
  holds: its values
  rescue: aws secretsmanager restore-secret --secret-id ${id} --region ${region}
fields:
  name: {immutable: true, default: $name}
  description: {update: settings, reset: ""}
  kmsKeyId: {guards: its encryption, update: settings, reset: "", ref: {to: kms.Key}}
  replica:
    type: list
    unordered: true
    update: replicas
    reset: []
    of: {type: object, fields: {region: {required: true}, kmsKeyId: {}}}
    aws: {create: AddReplicaRegions, read: ReplicationStatus, update: false}
  forceOverwriteReplicaSecret: {type: boolean, local: true}
  recoveryWindowInDays: {type: integer, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
calls:
  hooks: secretsmanager.Secret
  id: ARN
  target: {SecretId: $id}
  tags: {set: TagResource, remove: UntagResource, keys: TagKeys}
  create:
    call: CreateSecret
    id: ARN
    blocked:
      code: InvalidRequestException
      passes: true
      advice: "a secret of this name may be awaiting deletion; if this lasts, restore and adopt it, or choose another name"
  read: {call: DescribeSecret, byKey: {SecretId: $name}}
  gone: {DeletedDate: true}
  extras:
    policy: {call: GetResourcePolicy, at: ResourcePolicy}
  status: {arn: ARN}
  updates:
    settings: {call: UpdateSecret}
