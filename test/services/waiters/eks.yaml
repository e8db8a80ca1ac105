eks.Cluster: {waiters: [ClusterActive]}
eks.NodeGroup: {waiters: [NodegroupActive]}
eks.Addon: {waiters: [AddonActive]}
eks.FargateProfile: {waiters: [FargateProfileActive]}
