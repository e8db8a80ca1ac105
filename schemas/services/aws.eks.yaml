permissions:
  - {calls: [CreateCluster, CreateNodegroup], also: [eks:TagResource, ec2:DescribeSubnets, iam:GetRole, iam:ListAttachedRolePolicies]}
  - {calls: [CreateCluster, CreateNodegroup], also: [iam:PassRole], to: [eks.amazonaws.com]}
  - {calls: [CreateCluster], also: [iam:CreateServiceLinkedRole], to: [eks.amazonaws.com]}
  - {calls: [CreateNodegroup], also: [iam:CreateServiceLinkedRole], to: [eks-nodegroup.amazonaws.com]}
  - {calls: [CreateCluster], for: [encryptionConfig], also: [kms:CreateGrant, kms:DescribeKey]}
  - {calls: [CreateCluster], for: [nodeRoleArn], also: [eks:CreateAccessEntry, eks:AssociateAccessPolicy]}
  - {calls: [CreateCluster, CreateNodegroup], for: [nodeRoleArn], also: [iam:PassRole], to: [ec2.amazonaws.com*]}
  - {calls: [CreateNodegroup], for: [remoteAccess], also: [ec2:DescribeKeyPairs, ec2:DescribeSecurityGroups]}
  - {calls: [CreateAccessEntry, CreateAddon, CreateFargateProfile, CreatePodIdentityAssociation], also: [eks:TagResource]}
  - {calls: [CreateFargateProfile], also: [iam:GetRole, iam:PassRole], to: [eks.amazonaws.com, eks-fargate-pods.amazonaws.com]}
  - {calls: [CreateFargateProfile], also: [iam:CreateServiceLinkedRole], to: [eks-fargate.amazonaws.com]}
  - calls: [CreatePodIdentityAssociation, UpdatePodIdentityAssociation]
    also: [iam:GetRole, iam:PassRole]
    to: [pods.eks.amazonaws.com]
  - {calls: [CreateAddon, UpdateAddon], for: [serviceAccountRoleArn], also: [iam:GetRole, iam:PassRole], to: [eks.amazonaws.com]}
  - calls: [CreateAddon, UpdateAddon, DeleteAddon]
    for: [podIdentityAssociation]
    also: [eks:CreatePodIdentityAssociation, eks:DeletePodIdentityAssociation, eks:UpdatePodIdentityAssociation]
  - {calls: [CreateAddon, UpdateAddon], for: [podIdentityAssociation], also: [iam:GetRole, iam:PassRole], to: [pods.eks.amazonaws.com]}
  # EKS checks that the caller could launch the template.
  - calls: [CreateNodegroup]
    for: [launchTemplate]
    also: [ec2:CreateTags, ec2:DescribeLaunchTemplates, ec2:DescribeLaunchTemplateVersions, ec2:RunInstances]

calls:
  camelCase: true
  shortestToken: 33 # EKS refuses a shorter client token, although its model states no limit
  ready: {status: [ACTIVE]}
  tags: {member: tags, map: true, keys: tagKeys, set: TagResource, remove: UntagResource}

errors:
  - {codes: [ClientException], calls: [DescribeCluster, DeleteCluster], saying: "No cluster found for name", is: absent}
  # EKS has several ways to say that it can't use a role, which may just be too new.
  - codes: &bad-parameter [InvalidParameterException]
    saying: "roleArn, arn:"
    is: not yet
    advice: &role if this lasts, check the role, its trust policy and its permissions
  - {codes: *bad-parameter, saying: role params, is: not yet, advice: *role}
  - {codes: *bad-parameter, saying: could not be assumed, is: not yet, advice: *role}
  - {codes: *bad-parameter, saying: provided role doesn't have, is: not yet, advice: *role}
  - {codes: *bad-parameter, saying: role's policy must include, is: not yet, advice: *role}
  - {codes: *bad-parameter, saying: invalid principal, is: not yet, advice: "if this lasts, check that the principal exists"}
  - {codes: *bad-parameter, saying: trust policy, is: not yet, advice: *role}
  - {codes: *bad-parameter, calls: [CreateAddon], saying: CREATE_FAILED, is: not yet}
  # A cluster creates or deletes one Fargate profile at a time.
  - {codes: [ResourceInUseException], calls: [CreateFargateProfile], saying: currently has, is: not yet}
  - codes: [InvalidRequestException]
    saying: authentication mode must be set
    is: invalid
    advice: set the cluster's accessConfig.authenticationMode to API or API_AND_CONFIG_MAP
  - codes: *bad-parameter
    calls: [Create*, UpdateAddon, UpdatePodIdentityAssociation]
    saying: does not exist
    is: not yet
    advice: if this lasts, check that it exists in this account and region
  - codes: [InvalidStateException]
    is: invalid
    advice: clear the cluster's upgrade insights, or set forceUpdateVersion
