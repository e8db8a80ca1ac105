absent: [LifecyclePolicyNotFoundException, RepositoryNotFoundException, RepositoryPolicyNotFoundException]
conflict: [RepositoryAlreadyExistsException]
unknown: [ServerException]
