kind: TaskDefinition
group: ecs.aws.upbound.io
plural: taskdefinitions
versions: [v1beta1, v1beta2]
about: One revision of the description of a task's containers.
naming: cloud
randomId: false
repeat: tag
tagging: always
disposable: true
rules: ecs.TaskDefinition
fields:
  family: {immutable: true, required: true, inId: true}
  containerDefinitions: {immutable: true, required: true, means: json, private: true, aws: {read: false}}
  cpu: {immutable: true}
  memory: {immutable: true}
  networkMode: {immutable: true, choices: [bridge, host, awsvpc, none]}
  ipcMode: {immutable: true, choices: [host, task, none]}
  pidMode: {immutable: true, choices: [host, task]}
  executionRoleArn: {immutable: true, ref: {to: iam.Role, path: arn}}
  taskRoleArn: {immutable: true}
  enableFaultInjection: {type: boolean, immutable: true}
  requiresCompatibilities:
    {type: list, of: {choices: [EC2, FARGATE, EXTERNAL, MANAGED_INSTANCES]}, unordered: true, immutable: true}
  ephemeralStorage: {type: object, immutable: true, fields: {sizeInGib: {type: integer}}, aws: {names: {sizeInGib: sizeInGiB}}}
  runtimePlatform:
    {type: object, immutable: true, fields: {cpuArchitecture: {choices: [X86_64, ARM64]}, operatingSystemFamily: {}}}
  placementConstraints:
    type: list
    of: {type: object, fields: {expression: {}, type: {choices: [memberOf]}}}
    unordered: true
    immutable: true
  proxyConfiguration:
    type: object
    immutable: true
    aws: {names: {properties: {pairs: name}}}
    fields: {containerName: {}, properties: {type: map, of: string}, type: {choices: [APPMESH]}}
  volume:
    type: list
    unordered: true
    immutable: true
    aws: {member: volumes, names: {configureAtLaunch: configuredAtLaunch, hostPath: host.sourcePath}}
    of:
      type: object
      fields:
        name: {required: true}
        hostPath: {}
        configureAtLaunch: {type: boolean}
        dockerVolumeConfiguration:
          type: object
          fields:
            autoprovision: {type: boolean}
            driver: {}
            driverOpts: {type: map, of: string, private: true}
            labels: {type: map, of: string}
            scope: {choices: [task, shared]}
        efsVolumeConfiguration:
          type: object
          fields:
            authorizationConfig: {type: object, fields: {accessPointId: {}, iam: {choices: [ENABLED, DISABLED]}}}
            fileSystemId: {}
            rootDirectory: {}
            transitEncryption: {choices: [ENABLED, DISABLED]}
            transitEncryptionPort: {type: integer}
        fsxWindowsFileServerVolumeConfiguration:
          type: object
          fields:
            authorizationConfig: {type: object, fields: {credentialsParameter: {}, domain: {}}}
            fileSystemId: {}
            rootDirectory: {}
        s3filesVolumeConfiguration:
          type: object
          fields: {accessPointArn: {}, fileSystemArn: {}, rootDirectory: {}, transitEncryptionPort: {type: integer}}
  skipDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [inferenceAccelerator, trackLatest]
discover:
  terraform: aws_ecs_task_definition
  attributes: {_id: arn}
  list:
    call: ListTaskDefinitionFamilies
    with: {status: ACTIVE}
    items: families
    also: {call: DescribeTaskDefinition, with: {taskDefinition: $entry}} # the latest revision
    as: {_id: taskDefinition.taskDefinitionArn}
  coveredBy: {kind: ecs.TaskDefinition, by: family, same: {family: family}}
calls:
  hooks: ecs.TaskDefinition
  id: taskDefinitionArn
  target: {taskDefinition: $id}
  tags: {with: {resourceArn: $item.taskDefinitionArn}}
  create: {call: RegisterTaskDefinition, id: taskDefinition.taskDefinitionArn}
  status:
    id: family
    arn: taskDefinitionArn
    arnWithoutRevision: "arn:${partition}:ecs:${region}:${account}:task-definition/${item.family}"
    revision: revision
  respelled:
    executionRoleArn: &name {aliases: ["!arn:*"], ifShown: true}
    taskRoleArn: *name
  delete: {call: DeregisterTaskDefinition, readsFirst: true, keptBy: [skipDestroy]}
