magic-modules:
  - secretmanager.Secret
  - secretmanager.SecretVersion
