kind: FargateProfile
group: eks.aws.upbound.io
plural: fargateprofiles
versions: [v1beta1]
about: Chooses the pods of a cluster that run on Fargate.
naming: user
repeat: key
key: [clusterName, _name]
tagging: always
visibility: 2m
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}}
  podExecutionRoleArn: {immutable: true, required: true, ref: {to: iam.Role, path: arn}}
  selector:
    type: list
    of: {type: object, fields: {namespace: {required: true}, labels: {type: map, of: string}}}
    unordered: true
    immutable: true
    required: true
    aws: selectors
  subnetIds:
    type: list
    of: string
    unordered: true
    immutable: true
    ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector, pins: true}
    aws: subnets
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eks_fargate_profile
  attributes: {_name: fargate_profile_name}
  in: clusterName
  list: {call: ListFargateProfiles, with: {clusterName: $clusterName}, items: fargateProfileNames, as: {_name: .}}
calls:
  target: {clusterName: $clusterName, fargateProfileName: $_name}
  birth: fargateProfileArn
  tags: {with: {resourceArn: $item.fargateProfileArn}}
  create: {call: CreateFargateProfile, optional: {clientRequestToken: $token}, overwrites: true}
  read: {call: DescribeFargateProfile, items: fargateProfile}
  pending: {status: [CREATING, DELETING]}
  failed: {status: [CREATE_FAILED, DELETE_FAILED]}
  reasons: {status: "health.issues[0].message"}
  status: {id: "${clusterName}:${_name}", arn: fargateProfileArn, status: status}
  delete:
    call: DeleteFargateProfile
    underWay: {status: [DELETING]}
    blocked: {code: ResourceInUseException, passes: true, advice: EKS changes one profile of a cluster at a time}
