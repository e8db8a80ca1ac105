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
checks:
  - forbid: [recoveryWindowInDays]
    unless: {recoveryWindowInDays: [7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]}
    message: expected 0, to delete for good at once, or one of 7 to 30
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
  recoveryWindowInDays: {type: integer, local: true, aws: {delete: RecoveryWindowInDays}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_secretsmanager_secret
  list: {call: ListSecrets, items: SecretList, as: {_id: ARN}, except: {OwningService: {matches: ".+"}}}
calls:
  hooks: secretsmanager.Secret
  id: ARN
  target: {SecretId: $id}
  tags: {set: TagResource, remove: UntagResource, keys: TagKeys}
  create:
    call: CreateSecret
    id: ARN
    alongWith: {AddReplicaRegions: {ForceOverwriteReplicaSecret: $forceOverwriteReplicaSecret}}
    blocked:
      code: InvalidRequestException
      passes: true
      advice: "a secret of this name may be awaiting deletion; if this lasts, restore and adopt it, or choose another name"
  read: {call: DescribeSecret, byKey: {SecretId: $name}}
  gone: {DeletedDate: true}
  extras:
    policy: {call: GetResourcePolicy, at: ResourcePolicy}
  status: {arn: ARN}
  respelled: {kmsKeyId: {noneAs: alias/aws/secretsmanager}} # reads leave out the key that AWS manages
  updates:
    settings: {call: UpdateSecret}
  delete:
    call: DeleteSecret
    instead: {RecoveryWindowInDays: {is: 0, send: {ForceDeleteWithoutRecovery: true}}}
