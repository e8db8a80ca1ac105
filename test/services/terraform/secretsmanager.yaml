secretsmanager.Secret: {type: aws_secretsmanager_secret}
secretsmanager.SecretVersion: {type: aws_secretsmanager_secret_version, needs: [secretStringSecretRef]}
