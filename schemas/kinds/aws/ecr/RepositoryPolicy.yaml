kind: RepositoryPolicy
group: ecr.aws.upbound.io
plural: repositorypolicies
versions: [v1beta1]
about: Who may pull from and push to a repository.
naming: key
repeat: key
key: [repository]
disposable: true
stakes: {guards: a Deny policy, onlyIf: policy, partOf: repository}
fields:
  repository: {immutable: true, required: true, ref: {to: ecr.Repository}, aws: repositoryName}
  policy: {guards: its Deny statements, required: true, means: policy, update: policy, aws: policyText}
discover:
  terraform: aws_ecr_repository_policy
  in: repository
calls:
  id: $repository
  target: {repositoryName: $repository}
  create: {call: SetRepositoryPolicy, overwrites: true}
  read: {call: GetRepositoryPolicy}
  status: {registryId: registryId}
  updates:
    policy: {call: SetRepositoryPolicy}
  delete: {call: DeleteRepositoryPolicy}
