secretsmanager.Secret:
  {because: has no RemoveRegionsFromReplication, without: [replica], inputs: {replica: null}}
secretsmanager.SecretRotation: {because: has no CancelRotateSecret}
