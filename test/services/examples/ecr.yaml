listings:
  describe_repositories: "repositories[].repositoryArn"
