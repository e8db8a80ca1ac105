kind: PodIdentityAssociation
group: eks.aws.upbound.io
plural: podidentityassociations
versions: [v1beta1]
about: Gives the pods of one service account an IAM role.
naming: cloud
repeat: key
key: [clusterName, namespace, serviceAccount]
tagging: always
visibility: 2m
disposable: true
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}}
  namespace: {immutable: true, required: true}
  serviceAccount: {immutable: true, required: true}
  roleArn: {required: true, update: settings, ref: {to: iam.Role, path: arn}}
  targetRoleArn: {update: settings, reset: "", ref: {to: iam.Role, path: arn}}
  disableSessionTags:
    {type: boolean, update: settings, reset: false, guards: the session tags that policies may test, weak: ["true"]}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eks_pod_identity_association
  attributes: {_id: association_id}
  in: clusterName
  list:
    call: ListPodIdentityAssociations
    with: {clusterName: $clusterName}
    items: associations
    as: {_id: associationId}
    except: {ownerArn: {matches: .+}}
calls:
  id: associationId
  target: {clusterName: $clusterName, associationId: $id}
  tags: {with: {resourceArn: $item.associationArn}}
  create:
    call: CreatePodIdentityAssociation
    with: {clientRequestToken: $token}
    id: association.associationId
    overwrites: true
  read:
    call: DescribePodIdentityAssociation
    items: association
    lookup:
      call: ListPodIdentityAssociations
      with: {clusterName: $clusterName, namespace: $namespace, serviceAccount: $serviceAccount}
      items: associations
      same: {namespace: namespace, serviceAccount: serviceAccount}
      at: associationId
  status: {associationArn: associationArn, associationId: associationId, externalId: externalId}
  updates:
    settings:
      call: UpdatePodIdentityAssociation
      optional: {clientRequestToken: $token}
      keep: [disableSessionTags, targetRoleArn]
  delete: {call: DeletePodIdentityAssociation}
