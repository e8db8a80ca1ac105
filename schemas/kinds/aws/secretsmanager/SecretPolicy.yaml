kind: SecretPolicy
group: secretsmanager.aws.upbound.io
plural: secretpolicies
versions: [v1beta1]
about: Who may do what with a secret.
naming: key
repeat: key
key: [secretArn]
visibility: 2m
disposable: true
stakes: {guards: the secret's policy, onlyIf: policy, partOf: secretArn}
fields:
  secretArn: {immutable: true, required: true, ref: {to: secretsmanager.Secret, path: arn}, aws: {member: SecretId, read: $secretArn}}
  policy: {guards: its Deny statements, required: true, shared: true, means: policy, update: policy, aws: ResourcePolicy}
  blockPublicPolicy: {guards: its block on a public policy, type: boolean, writeOnly: true, update: policy, reset: false}
discover:
  terraform: aws_secretsmanager_secret_policy
  in: secretArn
  inline: true
calls:
  id: ARN
  target: {SecretId: $secretArn}
  setting:
    stock: {ResourcePolicy: [null, ""]}
  create: {call: PutResourcePolicy, overwrites: true}
  read: {call: GetResourcePolicy}
  updates:
    policy: {call: PutResourcePolicy, keepFields: true}
  delete: {call: DeleteResourcePolicy}
