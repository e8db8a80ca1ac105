magic-modules:
  [cloudplatform.ProjectIAMMember, cloudplatform.ServiceAccount, cloudplatform.ServiceAccountIAMMember]
