cloudwatchlogs.Group: {because: has no AssociateKmsKey, without: [kmsKeyId]}
