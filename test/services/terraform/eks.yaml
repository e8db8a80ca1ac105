eks.Cluster: {type: aws_eks_cluster, name: name}
eks.NodeGroup:
  type: aws_eks_node_group
  name: node_group_name
  import: "{clusterName}:{id}"
  adds: {scalingConfig: {minSize: 1, maxSize: 3, desiredSize: 2}}
eks.Addon: {type: aws_eks_addon}
eks.AccessEntry: {type: aws_eks_access_entry}
eks.AccessPolicyAssociation: {type: aws_eks_access_policy_association}
eks.PodIdentityAssociation: {type: aws_eks_pod_identity_association, import: "{clusterName},{id}"}
eks.FargateProfile: {type: aws_eks_fargate_profile, name: fargate_profile_name, import: "{clusterName}:{id}"}
