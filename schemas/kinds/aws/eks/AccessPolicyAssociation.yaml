kind: AccessPolicyAssociation
group: eks.aws.upbound.io
plural: accesspolicyassociations
versions: [v1beta1]
about: Gives an access entry one of EKS's access policies, in the whole cluster or in some namespaces.
naming: key
repeat: key
key: [clusterName, principalArn, policyArn]
visibility: 2m
disposable: true
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}, aws: {read: $clusterName}}
  principalArn:
    {immutable: true, required: true, ref: {to: eks.AccessEntry, path: principalArn, pins: true}, aws: {read: $principalArn}}
  policyArn: {immutable: true, required: true}
  accessScope:
    type: object
    required: true
    update: scope
    whole: true
    guards: its limit to some namespaces
    weak: [cluster]
    fields:
      type: {required: true, choices: [cluster, namespace]}
      namespaces: {type: list, of: string, unordered: true}
discover:
  terraform: aws_eks_access_policy_association
  in: {kind: eks.AccessEntry, as: {clusterName: clusterName, principalArn: principalArn}}
  list:
    call: ListAssociatedAccessPolicies
    with: {clusterName: $clusterName, principalArn: $principalArn}
    items: associatedAccessPolicies
    as: {policyArn: policyArn}
  stockIf: {principalArn: ".*:role/aws-service-role/.*"}
calls:
  id: "${clusterName}#${principalArn}#${policyArn}"
  target: {clusterName: $clusterName, principalArn: $principalArn, policyArn: $policyArn}
  create: {call: AssociateAccessPolicy, omitZero: [accessScope.namespaces], overwrites: true}
  read:
    call: ListAssociatedAccessPolicies
    with: {clusterName: $clusterName, principalArn: $principalArn}
    items: associatedAccessPolicies
  status: {associatedAt: associatedAt, modifiedAt: modifiedAt}
  updates:
    scope: {call: AssociateAccessPolicy, omitZero: [accessScope.namespaces], readsFirst: true}
  delete: {call: DisassociateAccessPolicy, readsFirst: true}
