eks.Cluster: {waiters: [ClusterActive]}
eks.NodeGroup: {waiters: [NodegroupActive]}
