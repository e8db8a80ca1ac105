terraform-provider-aws 5.31:
  [secretsmanager.Secret, secretsmanager.SecretPolicy, secretsmanager.SecretRotation, secretsmanager.SecretVersion]
