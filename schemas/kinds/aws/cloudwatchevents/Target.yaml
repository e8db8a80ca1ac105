kind: Target
group: cloudwatchevents.aws.upbound.io
plural: targets
versions: [v1beta1, v1beta2]
about: One place to which a rule sends its events.
naming: key
repeat: key
key: [eventBusName, rule, targetId]
visibility: 2m
disposable: true
checks:
  - atMostOne: [input, inputPath, inputTransformer]
fields:
  eventBusName:
    {immutable: true, default: default, reset: default, ref: {to: cloudwatchevents.Bus, pins: true}, aws: {member: false, read: $eventBusName}}
  rule: {immutable: true, required: true, ref: {to: cloudwatchevents.Rule, pins: true}, aws: {member: false, read: $rule}}
  targetId: {immutable: true, default: $name, aws: Id}
  arn: {required: true, update: target}
  roleArn: {update: target, reset: "", ref: {to: iam.Role, path: arn}}
  input: {private: true, means: json, update: target, reset: "", givesWayTo: [inputPath, inputTransformer]}
  inputPath: {update: target, reset: "", givesWayTo: [input, inputTransformer]}
  inputTransformer:
    type: object
    whole: true
    update: target
    reset: {}
    givesWayTo: [input, inputPath]
    fields: {inputTemplate: {private: true, required: true}, inputPaths: {type: map, of: string}}
    aws: {names: {inputPaths: InputPathsMap}}
  deadLetterConfig: {type: object, whole: true, update: target, reset: {}, fields: {arn: {}}}
  retryPolicy:
    type: object
    whole: true
    update: target
    reset: {}
    fields: {maximumEventAgeInSeconds: {type: integer}, maximumRetryAttempts: {type: integer}}
  appsyncTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields: {graphqlOperation: {}}
    aws: {member: AppSyncParameters, names: {graphqlOperation: GraphQLOperation}}
  batchTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields: {jobDefinition: {required: true}, jobName: {required: true}, arraySize: {type: integer}, jobAttempts: {type: integer}}
    aws: {member: BatchParameters, names: {arraySize: ArrayProperties.Size, jobAttempts: RetryStrategy.Attempts}}
  ecsTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields:
      taskDefinitionArn: {required: true, ref: {to: ecs.TaskDefinition, path: arn}}
      taskCount: {type: integer}
      launchType: {}
      platformVersion: {}
      group: {}
      capacityProviderStrategy:
        type: list
        unordered: true
        of: {type: object, fields: {capacityProvider: {required: true}, base: {type: integer}, weight: {type: integer}}}
      networkConfiguration:
        type: object
        fields:
          subnets: {type: list, of: string, unordered: true, required: true}
          securityGroups: {type: list, of: string, unordered: true}
          assignPublicIp: {type: boolean}
      orderedPlacementStrategy: {type: list, of: {type: object, fields: {type: {required: true}, field: {}}}}
      placementConstraint: {type: list, unordered: true, of: {type: object, fields: {type: {required: true}, expression: {}}}}
      enableEcsManagedTags: {type: boolean}
      enableExecuteCommand: {type: boolean}
      propagateTags: {choices: [TASK_DEFINITION]}
      tags: {type: map, of: string}
    aws:
      member: EcsParameters
      names:
        capacityProvider: capacityProvider
        base: base
        weight: weight
        networkConfiguration: NetworkConfiguration.awsvpcConfiguration
        assignPublicIp: {as: {"true": ENABLED, "false": DISABLED}}
        orderedPlacementStrategy: PlacementStrategy
        placementConstraint: PlacementConstraints
        type: type
        field: field
        expression: expression
        enableEcsManagedTags: EnableECSManagedTags
        tags: {pairs: true}
  httpTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields:
      headerParameters: {private: true, type: map, of: string}
      pathParameterValues: {type: list, of: string}
      queryStringParameters: {private: true, type: map, of: string}
    aws: HttpParameters
  kinesisTarget: {type: object, whole: true, update: target, reset: {}, fields: {partitionKeyPath: {}}, aws: KinesisParameters}
  redshiftTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields: {database: {required: true}, dbUser: {}, secretsManagerArn: {}, sql: {}, statementName: {}, withEvent: {type: boolean}}
    aws: {member: RedshiftDataParameters, names: {secretsManagerArn: SecretManagerArn}}
  runCommandTargets:
    type: list
    whole: true
    update: target
    reset: []
    of: {type: object, fields: {key: {required: true}, values: {type: list, of: string, required: true}}}
    aws: RunCommandParameters.RunCommandTargets
  sagemakerPipelineTarget:
    type: object
    whole: true
    update: target
    reset: {}
    fields:
      pipelineParameterList: {type: list, unordered: true, of: {type: object, fields: {name: {required: true}, value: {required: true}}}}
    aws: SageMakerPipelineParameters
  sqsTarget: {type: object, whole: true, update: target, reset: {}, fields: {messageGroupId: {}}, aws: SqsParameters}
  forceDestroy: {type: boolean, local: true, aws: {delete: Force}}
discover:
  terraform: aws_cloudwatch_event_target
  in: {kind: cloudwatchevents.Rule, as: {rule: _id, eventBusName: eventBusName}}
  list: {call: ListTargetsByRule, with: {Rule: $rule, EventBusName: $eventBusName}, items: Targets, as: {targetId: Id}}
  keep: [retryPolicy.maximumRetryAttempts]
calls:
  id: "${eventBusName}-${rule}-${targetId}"
  target: {Rule: $rule, EventBusName: $eventBusName}
  create:
    call: PutTargets
    into: "Targets[0]"
    overwrites: true
    failure: &failure {code: "FailedEntries[0].ErrorCode", message: "FailedEntries[0].ErrorMessage"}
    blocked: &busy {code: ConcurrentModificationException, passes: true, advice: the rule is being changed by another call}
  read: {call: ListTargetsByRule, items: Targets}
  updates:
    target:
      call: PutTargets
      with: {Rule: $rule, EventBusName: $eventBusName, Targets: [{Id: $targetId}]}
      into: "Targets[0]"
      keepFields: true
      failure: *failure
      blocked: *busy
  delete:
    call: RemoveTargets
    with: {Rule: $rule, EventBusName: $eventBusName, Ids: [$targetId]}
    readsFirst: true
    failure: *failure
    blocked: *busy
