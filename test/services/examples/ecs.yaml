listings:
  list_task_definitions: "taskDefinitionArns[]"
  list_clusters: "clusterArns[]"
