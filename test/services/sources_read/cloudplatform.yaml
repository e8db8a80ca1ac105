magic-modules:
  - cloudplatform.ProjectIAMCustomRole
  - cloudplatform.ProjectIAMMember
  - cloudplatform.ProjectService
  - cloudplatform.ServiceAccount
  - cloudplatform.ServiceAccountIAMMember
  - cloudplatform.ServiceAccountKey
