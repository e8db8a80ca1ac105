kind: ClusterAuth
group: eks.aws.upbound.io
plural: clusterauths
versions: [v1beta1]
about: A kubeconfig for a cluster, with a short-lived token that refold renews.
credential: true
naming: key
repeat: key
key: [clusterName]
rules: eks.ClusterAuth
secrets: [kubeconfig]
connection: {kubeconfig: kubeconfig, endpoint: endpoint, clusterCA: clusterCA}
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster}, aws: name}
  refreshPeriod: {local: true}
discover:
  unlisted: they are no objects of their own
calls:
  hooks: eks.ClusterAuth
  id: $clusterName
  target: {name: $clusterName}
  read: {call: DescribeCluster, items: cluster}
  ready: {status: [ACTIVE, UPDATING]}
  pending: {status: [CREATING, PENDING]}
  gone: {status: [DELETING]}
  status: {endpoint: endpoint}
