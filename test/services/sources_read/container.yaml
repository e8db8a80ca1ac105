magic-modules: [container.Cluster, container.NodePool]
