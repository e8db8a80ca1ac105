terraform-provider-aws 5.31: [kms.Alias, kms.Key]
magic-modules:
  - kms.CryptoKey
  - kms.KeyRing
