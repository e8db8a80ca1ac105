kind: Service
group: ecs.aws.upbound.io
plural: services
versions: [v1beta1, v1beta2]
about: Keeps a number of tasks running in a cluster.
naming: user
repeat: key
key: [cluster, _name]
tagging: always
rules: ecs.Service
checks:
  - atMostOne: [launchType, capacityProviderStrategy]
normalize:
  desiredCount: {notWith: {schedulingStrategy: [DAEMON]}}
  deploymentMaximumPercent: {notWith: {schedulingStrategy: [DAEMON]}}
fields:
  cluster: {immutable: true, default: default, ref: {to: ecs.Cluster, pins: true}, aws: {read: $cluster}}
  launchType: {immutable: true, choices: [EC2, FARGATE, EXTERNAL, MANAGED_INSTANCES]}
  schedulingStrategy: {immutable: true, choices: [REPLICA, DAEMON]}
  iamRole: {immutable: true, ref: {to: iam.Role, path: arn}, aws: {create: role, read: roleArn}}
  taskDefinition: {update: settings, ref: {to: ecs.TaskDefinition, path: arn}}
  desiredCount: {type: integer, update: settings}
  platformVersion: {update: settings, reset: LATEST}
  availabilityZoneRebalancing: {update: settings, choices: [ENABLED, DISABLED]}
  enableEcsManagedTags: {type: boolean, update: settings, reset: false, aws: enableECSManagedTags}
  enableExecuteCommand:
    {type: boolean, update: settings, reset: false, guards: the ban on running commands in its containers, weak: ["true"]}
  healthCheckGracePeriodSeconds: {type: integer, update: settings, reset: 0}
  propagateTags: {update: settings, reset: NONE, choices: [TASK_DEFINITION, SERVICE, NONE]}
  capacityProviderStrategy:
    type: list
    of: {type: object, fields: {base: {type: integer}, capacityProvider: {required: true}, weight: {type: integer}}}
    unordered: true
    update: settings
    reset: []
  networkConfiguration:
    type: object
    update: settings
    whole: true
    guards: the privacy of its tasks' addresses
    weak: ["true"]
    aws:
      member: networkConfiguration.awsvpcConfiguration
      names: {assignPublicIp: {as: {"true": ENABLED, "false": DISABLED}}}
    fields:
      assignPublicIp: {type: boolean}
      subnets:
        type: list
        of: string
        unordered: true
        required: true
        ref: {to: ec2.Subnet, name: subnetRefs, selector: subnetSelector, pins: true}
      securityGroups:
        type: list
        of: string
        unordered: true
        ref: {to: ec2.SecurityGroup, name: securityGroupRefs, selector: securityGroupSelector, pins: true}
  loadBalancer:
    type: list
    unordered: true
    update: settings
    reset: []
    aws: {member: loadBalancers, names: {elbName: loadBalancerName}}
    of:
      type: object
      fields:
        containerName: {}
        containerPort: {type: integer}
        elbName: {}
        targetGroupArn: {ref: {to: elbv2.LBTargetGroup}}
        advancedConfiguration:
          type: object
          fields: {alternateTargetGroupArn: {}, productionListenerRule: {}, roleArn: {}, testListenerRule: {}}
  orderedPlacementStrategy:
    type: list
    of: {type: object, fields: {field: {means: caseless}, type: {choices: [random, spread, binpack]}}}
    update: settings
    reset: []
    aws: placementStrategy
  placementConstraints:
    type: list
    of: {type: object, fields: {expression: {}, type: {choices: [distinctInstance, memberOf]}}}
    unordered: true
    update: settings
    reset: []
  deploymentController: {type: object, update: settings, reset: {type: ECS}, fields: {type: {choices: [ECS, CODE_DEPLOY, EXTERNAL]}}}
  deploymentMaximumPercent: {type: integer, update: settings, reset: 200, aws: deploymentConfiguration.maximumPercent}
  deploymentMinimumHealthyPercent:
    {type: integer, update: settings, reset: 100, aws: deploymentConfiguration.minimumHealthyPercent}
  deploymentCircuitBreaker:
    type: object
    update: settings
    reset: {enable: false, rollback: false}
    aws: deploymentConfiguration.deploymentCircuitBreaker
    fields: {enable: {type: boolean}, rollback: {type: boolean}}
  alarms:
    type: object
    update: settings
    reset: {alarmNames: [], enable: false, rollback: false}
    aws: deploymentConfiguration.alarms
    fields: {alarmNames: {type: list, of: string, unordered: true}, enable: {type: boolean}, rollback: {type: boolean}}
  deploymentConfiguration:
    type: object
    update: settings
    aws: {names: {lifecycleHook: lifecycleHooks}}
    fields:
      strategy: {reset: ROLLING, choices: [ROLLING, BLUE_GREEN, LINEAR, CANARY]}
      bakeTimeInMinutes: {}
      canaryConfiguration: {type: object, fields: {canaryBakeTimeInMinutes: {}, canaryPercent: {type: number}}}
      linearConfiguration: {type: object, fields: {stepBakeTimeInMinutes: {}, stepPercent: {type: number}}}
      lifecycleHook:
        type: list
        unordered: true
        reset: []
        of:
          type: object
          fields:
            hookDetails: {unsupported: true}
            hookTargetArn: {}
            lifecycleStages: {type: list, of: string, unordered: true}
            roleArn: {}
  serviceRegistries:
    type: object
    update: settings
    whole: true
    reset: {registryArn: ""}
    aws: "serviceRegistries[0]"
    fields: {containerName: {}, containerPort: {type: integer}, port: {type: integer}, registryArn: {required: true}}
  # Only a deployment shows the next three.
  serviceConnectConfiguration:
    type: object
    update: settings
    whole: true
    reset: {enabled: false}
    aws:
      read: "Primary[0].serviceConnectConfiguration"
      names:
        clientAlias: "clientAliases[0]"
        issuerCertAuthority: issuerCertificateAuthority
        secretOption: secretOptions
        service: services
        testTrafficRules: {single: true}
    fields:
      enabled: {type: boolean, required: true}
      namespace: {}
      accessLogConfiguration:
        {type: object, fields: {format: {choices: [TEXT, JSON]}, includeQueryParameters: {choices: [DISABLED, ENABLED]}}}
      logConfiguration:
        type: object
        fields:
          logDriver: {}
          options: {type: map, of: string, private: true}
          secretOption: {type: list, of: {type: object, fields: {name: {}, valueFrom: {}}}, unordered: true}
      service:
        type: list
        of:
          type: object
          fields:
            portName: {required: true}
            discoveryName: {}
            ingressPortOverride: {type: integer}
            clientAlias:
              type: object
              fields:
                dnsName: {}
                port: {type: integer, required: true}
                testTrafficRules:
                  type: list
                  of:
                    type: object
                    fields: {header: {type: object, fields: {name: {}, value: {type: object, fields: {exact: {}}}}}}
            timeout: {type: object, fields: {idleTimeoutSeconds: {type: integer}, perRequestTimeoutSeconds: {type: integer}}}
            tls:
              type: object
              fields: {issuerCertAuthority: {type: object, fields: {awsPcaAuthorityArn: {}}}, kmsKey: {}, roleArn: {}}
  volumeConfiguration:
    type: object
    update: settings
    whole: true
    reset: {name: ""}
    aws:
      member: "volumeConfigurations[0]"
      read: "Primary[0].volumeConfigurations[0]"
      names: {managedEbsVolume: managedEBSVolume, fileSystemType: filesystemType, sizeInGb: sizeInGiB, tags: {pairs: true}}
    fields:
      name: {required: true}
      managedEbsVolume:
        type: object
        fields:
          encrypted: {type: boolean}
          fileSystemType: {choices: [ext3, ext4, xfs, ntfs]}
          iops: {type: integer}
          kmsKeyId: {}
          roleArn: {required: true}
          sizeInGb: {type: integer}
          snapshotId: {}
          throughput: {type: integer}
          volumeInitializationRate: {type: integer}
          volumeType: {}
          tagSpecifications:
            type: list
            of:
              type: object
              fields:
                propagateTags: {choices: [TASK_DEFINITION, SERVICE, NONE]}
                resourceType: {choices: [volume]}
                tags: {type: map, of: string}
  vpcLatticeConfigurations:
    type: list
    of: {type: object, fields: {portName: {}, roleArn: {}, targetGroupArn: {}}}
    unordered: true
    update: settings
    reset: []
    aws: {read: "Primary[0].vpcLatticeConfigurations"}
  triggers: {type: map, of: string, writeOnly: true, update: settings, aws: false}
  forceNewDeployment: {type: boolean, local: true}
  forceDelete: {type: boolean, local: true}
  waitForSteadyState: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [sigintRollback]
discover:
  terraform: aws_ecs_service
  in: cluster
  list: {call: ListServices, with: {cluster: $cluster}, items: serviceArns, as: {_name: .}}
  parts: {_name: ".*/(.*)", cluster: ".*/(.*)"}
  omit: [iamRole]
  defaults: {schedulingStrategy: [REPLICA]}
  keep:
    - desiredCount
    - capacityProviderStrategy.weight
    - serviceConnectConfiguration.service.timeout.idleTimeoutSeconds
    - serviceConnectConfiguration.service.timeout.perRequestTimeoutSeconds
calls:
  hooks: ecs.Service
  target: {cluster: $cluster, service: $_name}
  birth: createdAt
  tags: {with: {resourceArn: $item.serviceArn}}
  create: {call: CreateService, with: {serviceName: $_name}, overwrites: true}
  read:
    call: DescribeServices
    with: {cluster: $cluster, services: [$_name], include: [TAGS]}
    items: services
    # A batch asks one cluster for all of its names, so it may show another service's namesake.
    match: {serviceName: $_name, clusterArn: "arn:${partition}:ecs:${region}:${account}:cluster/${cluster}"}
    batch: {by: _name, member: serviceName, with: {cluster: $cluster, services: $batch, include: [TAGS]}, size: 10}
  picks:
    Primary: {items: deployments, only: {status: PRIMARY}}
  pending: {status: [DRAINING]}
  failed: {"Primary[0].rolloutState": {FAILED: its latest deployment has failed}}
  gone: {status: [INACTIVE]}
  status: {id: serviceArn, arn: serviceArn}
  respelled:
    iamRole: &name {aliases: ["!arn:*"], ifShown: true}
    serviceConnectConfiguration.namespace: *name
  updates:
    # With CodeDeploy, ECS refuses most settings even at their present values.
    settings: {call: UpdateService, changedOnly: true, optional: {forceNewDeployment: $forceNewDeployment}}
  # ECS drains the tasks itself. To scale to zero first would leave a service down if the delete failed.
  delete: {call: DeleteService, with: {cluster: $cluster, service: $_name, force: true}, underWay: {status: [DRAINING]}}
