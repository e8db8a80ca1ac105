absent: [NoSuchDistribution, NoSuchOriginAccessControl, NoSuchResource]
conflict: [DistributionAlreadyExists, OriginAccessControlAlreadyExists]
denied: [AccessDenied, RealtimeLogConfigOwnerMismatch]
not yet:
  [DistributionNotDisabled, EntityNotFound, InvalidIfMatchVersion, InvalidOriginAccessControl, InvalidViewerCertificate,
   NoSuchCachePolicy, NoSuchContinuousDeploymentPolicy, NoSuchFieldLevelEncryptionConfig, NoSuchOriginRequestPolicy,
   NoSuchRealtimeLogConfig, NoSuchResponseHeadersPolicy, OriginAccessControlInUse, PreconditionFailed]
