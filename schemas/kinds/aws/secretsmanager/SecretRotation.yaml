kind: SecretRotation
group: secretsmanager.aws.upbound.io
plural: secretrotations
versions: [v1beta1, v1beta2]
about: The schedule on which a secret gets a new value.
naming: key
repeat: key
key: [secretId]
visibility: 2m
disposable: true
stakes: {guards: the secret's rotation, partOf: secretId}
fields:
  secretId: {immutable: true, required: true, ref: {to: secretsmanager.Secret, path: id}, aws: {read: $secretId}}
  rotationLambdaArn: {update: rotation, ref: {to: lambda.Function, path: arn}, aws: RotationLambdaARN}
  rotationRules:
    type: object
    required: true
    whole: true
    update: rotation
    fields: {automaticallyAfterDays: {type: integer}, duration: {}, scheduleExpression: {}}
  rotateImmediately: {type: boolean, local: true}
discover:
  terraform: aws_secretsmanager_secret_rotation
  in: secretId
calls:
  id: ARN
  shortestToken: 32
  tags: {read: false} # they are the secret's
  target: {SecretId: $secretId}
  create:
    call: RotateSecret
    with: &rotation {SecretId: $secretId, ClientRequestToken: $token}
    overwrites: true
    optional: &when {RotateImmediately: $rotateImmediately}
    omitZero: &blanks [RotationLambdaARN, RotationRules.AutomaticallyAfterDays, RotationRules.Duration, RotationRules.ScheduleExpression]
    needs: &schedule
      oneOf: [RotationRules.AutomaticallyAfterDays, RotationRules.ScheduleExpression]
      refuse: "rotationRules has no schedule: give automaticallyAfterDays or scheduleExpression"
  read: {call: DescribeSecret, match: {RotationEnabled: true}}
  gone: {DeletedDate: true}
  status: {rotationEnabled: RotationEnabled}
  updates:
    rotation: {call: RotateSecret, with: *rotation, optional: *when, omitZero: *blanks, needs: *schedule}
  delete: {call: CancelRotateSecret, readsFirst: true}
