terraform-provider-aws 5.31: [ecs.Cluster, ecs.Service, ecs.TaskDefinition]
