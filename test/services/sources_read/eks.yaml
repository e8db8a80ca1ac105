terraform-provider-aws 5.31: [eks.Cluster, eks.NodeGroup]
