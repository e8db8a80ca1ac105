# An EKS cluster with nodes, add-ons, a role for its pods, and a kubeconfig.
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata: {name: shop-cluster}
spec:
  forProvider:
    assumeRolePolicy: |
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
       "Principal": {"Service": "eks.amazonaws.com"}, "Action": "sts:AssumeRole"}]}
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: shop-cluster}
spec:
  forProvider:
    roleRef: {name: shop-cluster}
    policyArn: arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata: {name: shop-nodes}
spec:
  forProvider:
    assumeRolePolicy: |
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
       "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: shop-nodes}
spec:
  forProvider:
    roleRef: {name: shop-nodes}
    policyArn: arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: shop-nodes-network}
spec:
  forProvider:
    roleRef: {name: shop-nodes}
    policyArn: arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata: {name: shop-nodes-images}
spec:
  forProvider:
    roleRef: {name: shop-nodes}
    policyArn: arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    roleArnRef: {name: shop-cluster}
    accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: true}
    vpcConfig:
      subnetIdRefs: [{name: shop-private-a}, {name: shop-private-b}]
      endpointPrivateAccess: true
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
    nodeRoleArnRef: {name: shop-nodes}
    subnetIdRefs: [{name: shop-private-a}, {name: shop-private-b}]
    instanceTypes: [t3.medium]
    scalingConfig: {minSize: 2, desiredSize: 2, maxSize: 4}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Addon
metadata: {name: shop-network}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
    addonName: vpc-cni
    resolveConflictsOnCreate: OVERWRITE
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Addon
metadata: {name: shop-dns}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
    addonName: coredns
    resolveConflictsOnCreate: OVERWRITE
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Addon
metadata: {name: shop-pod-identity}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
    addonName: eks-pod-identity-agent
    resolveConflictsOnCreate: OVERWRITE
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata: {name: shop-pods}
spec:
  forProvider:
    assumeRolePolicy: |
      {"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
       "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}]}
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: PodIdentityAssociation
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
    roleArnRef: {name: shop-pods}
    namespace: shop
    serviceAccount: shop
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: ClusterAuth
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    clusterNameRef: {name: shop}
  writeConnectionSecretToRef: {name: shop-kubeconfig, namespace: default}
