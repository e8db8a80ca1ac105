ecr.LifecyclePolicy: {type: aws_ecr_lifecycle_policy}
ecr.Repository: {type: aws_ecr_repository, name: name}
ecr.RepositoryPolicy: {type: aws_ecr_repository_policy}
