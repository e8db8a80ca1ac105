kind: LifecyclePolicy
group: ecr.aws.upbound.io
plural: lifecyclepolicies
versions: [v1beta1]
about: The rules by which a repository's images expire.
naming: key
repeat: key
key: [repository]
disposable: true
stakes: {partOf: repository}
fields:
  repository: {immutable: true, required: true, ref: {to: ecr.Repository}, aws: repositoryName}
  policy:
    {retains: images that it now keeps, weak: [expire], required: true, means: json, update: policy, aws: lifecyclePolicyText}
discover:
  terraform: aws_ecr_lifecycle_policy
  in: repository
calls:
  id: $repository
  target: {repositoryName: $repository}
  create: {call: PutLifecyclePolicy, overwrites: true}
  read: {call: GetLifecyclePolicy}
  status: {registryId: registryId}
  respelled:
    policy: {reordered: true} # rules run by their priority, whatever their order
  updates:
    policy: {call: PutLifecyclePolicy}
  delete: {call: DeleteLifecyclePolicy}
