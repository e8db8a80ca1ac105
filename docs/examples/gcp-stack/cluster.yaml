# A GKE cluster with private nodes, which have a service account of their own.
apiVersion: cloudplatform.gcp.upbound.io/v1beta1
kind: ServiceAccount
metadata: {name: shop-nodes}
spec:
  forProvider:
    displayName: The nodes of the cluster shop
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  forProvider:
    location: europe-north1
    networkRef: {name: shop}
    subnetworkRef: {name: shop}
    initialNodeCount: 1
    removeDefaultNodePool: true
    ipAllocationPolicy: {clusterSecondaryRangeName: pods, servicesSecondaryRangeName: services}
    privateClusterConfig: {enablePrivateNodes: true}
    releaseChannel: {channel: REGULAR}
    deletionProtection: false # in production, leave it on
  writeConnectionSecretToRef: {name: shop-kubeconfig, namespace: default}
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata: {name: shop}
spec:
  forProvider:
    clusterRef: {name: shop}
    autoscaling: {minNodeCount: 1, maxNodeCount: 3}
    nodeConfig:
      machineType: e2-standard-2
      serviceAccountRef: {name: shop-nodes}
      oauthScopes: ["https://www.googleapis.com/auth/cloud-platform"]
