secretsmanager.Secret: {type: aws_secretsmanager_secret}
secretsmanager.SecretVersion: {type: aws_secretsmanager_secret_version, needs: [secretStringSecretRef]}
secretsmanager.SecretPolicy: {type: aws_secretsmanager_secret_policy}
secretsmanager.SecretRotation: {type: aws_secretsmanager_secret_rotation, needs: [rotationRules]}
