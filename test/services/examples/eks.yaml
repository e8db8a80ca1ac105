listings:
  list_clusters: "clusters[]"
