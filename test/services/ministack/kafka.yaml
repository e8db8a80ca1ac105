kafka.Cluster: {because: has none of the calls that update a cluster}
