eks.Cluster: {because: "has no UpdateClusterConfig, and shows only the tags of the create"}
eks.NodeGroup: {because: "has no UpdateNodegroupConfig, and shows only the tags of the create"}
