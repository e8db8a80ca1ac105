kind: SecretVersion
group: secretsmanager.aws.upbound.io
plural: secretversions
versions: [v1beta1]
about: One value of a secret in Secrets Manager. Deleting it only takes its own labels off.
naming: cloud
repeat: token
visibility: 5m
disposable: true # a replacement loses nothing, since AWS keeps the old version
checks:
  - exactlyOne: [secretStringSecretRef, secretBinarySecretRef]
connection: {attribute.secret_string: secretStringSecretRef, attribute.secret_binary: secretBinarySecretRef}
fields:
  secretId: {inId: true, immutable: true, required: true, ref: {to: secretsmanager.Secret, path: arn}, aws: {read: $secretId}}
  secretStringSecretRef: {secretRef: true, immutable: true, writeOnly: true, aws: {create: SecretString, read: false}}
  secretBinarySecretRef: {secretRef: true, immutable: true, writeOnly: true, aws: {create: SecretBinary, read: false}}
  versionStages: {type: list, of: string, unordered: true, update: stages, aws: {update: false}}
unsupported: [secretStringWoSecretRef, secretStringWoVersion]
discover:
  terraform: aws_secretsmanager_secret_version
  unlisted: they are data, which no read shows
calls:
  hooks: secretsmanager.SecretVersion
  id: "${secretId}|${versionId}"
  showsToken: $token # the version's id was made from the token
  target: {SecretId: $secretId}
  create: {call: PutSecretValue}
  read: {call: ListSecretVersionIds, with: {SecretId: $secretId, IncludeDeprecated: true}}
  status: {versionId: VersionId, arn: ARN}
