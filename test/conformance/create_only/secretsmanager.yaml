SecretVersion: {type: null}
SecretPolicy:
  type: AWS::SecretsManager::ResourcePolicy
  names: {secretArn: SecretId}
SecretRotation: {type: "AWS::SecretsManager::RotationSchedule"}
