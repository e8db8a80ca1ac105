kind: AccessEntry
group: eks.aws.upbound.io
plural: accessentries
versions: [v1beta1]
about: Lets an IAM role or user sign in to a cluster.
naming: key
repeat: key
key: [clusterName, principalArn]
tagging: always
visibility: 2m
disposable: true
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}}
  # EKS ties the entry to the role's unique id, so an entry that outlives its role admits nobody.
  principalArn:
    immutable: true
    required: true
    ref: {to: iam.Role, path: arn, name: principalArnFromRoleRef, selector: principalArnFromRoleSelector, pins: true}
  type: {immutable: true, choices: [STANDARD, FARGATE_LINUX, EC2_LINUX, EC2_WINDOWS, EC2, HYBRID_LINUX, HYPERPOD_LINUX]}
  kubernetesGroups: {type: list, of: string, unordered: true, update: settings, reset: []}
  userName: {update: settings, grants: what the cluster binds to that user name, aws: username}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eks_access_entry
  in: clusterName
  list: {call: ListAccessEntries, with: {clusterName: $clusterName}, items: accessEntries, as: {principalArn: .}}
  stockIf: {principalArn: ".*:role/aws-service-role/.*"}
  defaults: {type: [STANDARD]}
calls:
  id: "${clusterName}:${principalArn}"
  target: {clusterName: $clusterName, principalArn: $principalArn}
  birth: accessEntryArn
  tags: {with: {resourceArn: $item.accessEntryArn}}
  create: {call: CreateAccessEntry, optional: &token {clientRequestToken: $token}, overwrites: true}
  read: {call: DescribeAccessEntry, items: accessEntry}
  status: {accessEntryArn: accessEntryArn, createdAt: createdAt, modifiedAt: modifiedAt}
  updates:
    settings: {call: UpdateAccessEntry, optional: *token, keep: [kubernetesGroups, username]}
  delete: {call: DeleteAccessEntry}
