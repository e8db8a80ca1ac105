secretsmanager.SecretVersion:
  differences:
    atProvider.arn: moto's listing of versions gives the secret as it was named, and not its ARN.
    version_stages: >-
      AWS labels a secret's first version AWSCURRENT, and won't take that label off it. The provider
      plans to, if the manifest lists other labels only.
