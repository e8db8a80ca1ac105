eks.Cluster: {type: aws_eks_cluster, name: name}
eks.NodeGroup:
  type: aws_eks_node_group
  name: node_group_name
  import: "{clusterName}:{id}"
  adds: {scalingConfig: {minSize: 1, maxSize: 3, desiredSize: 2}}
