terraform-provider-aws 5.31: [ecr.LifecyclePolicy, ecr.Repository, ecr.RepositoryPolicy]
