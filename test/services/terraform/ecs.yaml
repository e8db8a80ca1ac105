ecs.Cluster: {type: aws_ecs_cluster, name: name}
ecs.Service: {type: aws_ecs_service, name: name, import: "{cluster}/{id}", needs: [taskDefinition]}
ecs.TaskDefinition: {type: aws_ecs_task_definition, externalName: arn}
