listings:
  list_clusters: "ClusterInfoList[].ClusterArn"
