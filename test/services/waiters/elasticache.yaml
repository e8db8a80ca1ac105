elasticache.Cluster: {waiters: [CacheClusterAvailable], atRest: [snapshotting]}
elasticache.ReplicationGroup: {waiters: [ReplicationGroupAvailable]}
