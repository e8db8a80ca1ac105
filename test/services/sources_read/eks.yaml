terraform-provider-aws 5.31: [eks.Addon, eks.Cluster, eks.FargateProfile, eks.NodeGroup]
terraform-provider-aws, single later files: [eks.AccessEntry, eks.AccessPolicyAssociation, eks.PodIdentityAssociation]
