magic-modules:
  - artifact.RegistryRepository
