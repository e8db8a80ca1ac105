terraform-provider-aws 5.31: [secretsmanager.Secret, secretsmanager.SecretVersion]
