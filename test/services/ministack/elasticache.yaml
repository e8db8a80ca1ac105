elasticache.Cluster: {because: doesn't lower-case a maintenance window, without: []}
elasticache.ParameterGroup:
  because: can't reset a parameter for which it has no default
  inputs: {parameter: [{name: timeout, value: "30"}]}
elasticache.ReplicationGroup: {because: doesn't list a new replica under MemberClusters, without: [numCacheClusters]}
elasticache.User: {because: ignores a new engine, without: [engine]}
elasticache.UserGroup: {because: ignores a new engine, without: [engine]}
