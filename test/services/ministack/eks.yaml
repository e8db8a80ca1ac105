eks.Cluster: {because: "has no UpdateClusterConfig, and shows only the tags of the create"}
eks.NodeGroup: {because: "has no UpdateNodegroupConfig, and shows only the tags of the create"}
eks.AccessEntry: {because: shows only the tags of the create}
eks.Addon: {because: "shows only the tags of the create, and pod identities as objects instead of ARNs"}
eks.FargateProfile: {because: has no Fargate profiles}
eks.PodIdentityAssociation: {because: refuses to tag an association}
