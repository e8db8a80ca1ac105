rds.Instance: {waiters: [DBInstanceAvailable]}
rds.Cluster: {waiters: [DBClusterAvailable]}
rds.ClusterInstance: {waiters: [DBInstanceAvailable]}
