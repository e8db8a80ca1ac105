kind: AutoscalingGroup
group: autoscaling.aws.upbound.io
plural: autoscalinggroups
versions: [v1beta1, v1beta2, v1beta3]
about: A group of EC2 instances that is kept at a size.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
checks:
  - exactlyOne: [launchTemplate, mixedInstancesPolicy, launchConfiguration]
  - exactlyOne: [vpcZoneIdentifier, availabilityZones]
fields:
  minSize: {type: integer, required: true, update: settings}
  maxSize: {type: integer, required: true, update: settings}
  desiredCapacity: {type: integer, update: settings}
  desiredCapacityType: {choices: [units, vcpu, memory-mib], update: settings, reset: units, aws: {otherwise: units}}
  availabilityZones: {type: list, of: string, unordered: true, update: settings, givesWayTo: [vpcZoneIdentifier]}
  vpcZoneIdentifier:
    type: list
    of: string
    unordered: true
    update: settings
    ref: {to: ec2.Subnet, pins: true}
    aws: {member: VPCZoneIdentifier, read: false}
  launchConfiguration:
    update: settings
    givesWayTo: [launchTemplate, mixedInstancesPolicy]
    ref: {to: autoscaling.LaunchConfiguration, pins: true}
    aws: LaunchConfigurationName
  launchTemplate:
    type: object
    update: settings
    givesWayTo: [launchConfiguration, mixedInstancesPolicy]
    fields:
      id: {givesWayTo: [name], ref: &template {to: ec2.LaunchTemplate, path: id, pins: true}}
      name: {givesWayTo: [id]}
      version: {reset: $Default}
    aws: {names: {id: LaunchTemplateId, name: LaunchTemplateName, version: {otherwise: $Default}}}
  mixedInstancesPolicy:
    type: object
    update: settings
    givesWayTo: [launchConfiguration, launchTemplate]
    fields:
      instancesDistribution:
        type: object
        fields:
          onDemandAllocationStrategy: {}
          onDemandBaseCapacity: {type: integer, reset: 0}
          onDemandPercentageAboveBaseCapacity: {type: integer, reset: 100}
          spotAllocationStrategy: {}
          spotInstancePools: {type: integer}
          spotMaxPrice: {reset: ""}
      launchTemplate:
        type: object
        fields:
          launchTemplateSpecification: &specification
            type: object
            fields: {launchTemplateId: {ref: *template}, launchTemplateName: {}, version: {}}
          override:
            type: list
            whole: true
            reset: []
            of:
              type: object
              fields:
                instanceType: {}
                weightedCapacity: {}
                launchTemplateSpecification: *specification
                instanceRequirements:
                  type: object
                  fields:
                    vcpuCount: &needed
                      {type: object, required: true, fields: {min: {type: integer, required: true}, max: {type: integer}}}
                    memoryMib: *needed
                    acceleratorCount: &range {type: object, fields: {min: {type: integer}, max: {type: integer}}}
                    acceleratorTotalMemoryMib: *range
                    baselineEbsBandwidthMbps: *range
                    networkInterfaceCount: *range
                    memoryGibPerVcpu: &fractions {type: object, fields: {min: {type: number}, max: {type: number}}}
                    networkBandwidthGbps: *fractions
                    totalLocalStorageGb: *fractions
                    acceleratorManufacturers: &strings {type: list, of: string, unordered: true}
                    acceleratorNames: *strings
                    acceleratorTypes: *strings
                    allowedInstanceTypes: *strings
                    excludedInstanceTypes: *strings
                    cpuManufacturers: *strings
                    instanceGenerations: *strings
                    localStorageTypes: *strings
                    bareMetal: &wanted {choices: [included, excluded, required]}
                    burstablePerformance: *wanted
                    localStorage: *wanted
                    requireHibernateSupport: {type: boolean}
                    maxSpotPriceAsPercentageOfOptimalOnDemandPrice: {type: integer}
                    onDemandMaxPricePercentageOverLowestPrice: {type: integer}
                    spotMaxPricePercentageOverLowestPrice: {type: integer}
    aws:
      names:
        override: Overrides
        version: {otherwise: $Default}
        vcpuCount: VCpuCount
        memoryMib: MemoryMiB
        acceleratorTotalMemoryMib: AcceleratorTotalMemoryMiB
        memoryGibPerVcpu: MemoryGiBPerVCpu
        totalLocalStorageGb: TotalLocalStorageGB
  availabilityZoneDistribution:
    type: object
    update: settings
    reset: {capacityDistributionStrategy: balanced-best-effort}
    fields: {capacityDistributionStrategy: {}}
  capacityRebalance: {type: boolean, update: settings, reset: false}
  capacityReservationSpecification:
    type: object
    update: settings
    reset: {capacityReservationPreference: default}
    fields:
      capacityReservationPreference: {choices: [capacity-reservations-only, capacity-reservations-first, none, default]}
      capacityReservationTarget:
        {type: object, fields: {capacityReservationIds: *strings, capacityReservationResourceGroupArns: *strings}}
  context: {update: settings}
  defaultCooldown: {type: integer, update: settings, reset: 300}
  defaultInstanceWarmup: {type: integer, update: settings, reset: -1, aws: {otherwise: -1}}
  healthCheckGracePeriod: {type: integer, update: settings, default: 300, reset: 300}
  healthCheckType: {update: settings, reset: EC2}
  instanceMaintenancePolicy:
    type: object
    update: settings
    reset: &no-policy {minHealthyPercentage: -1, maxHealthyPercentage: -1}
    fields: {minHealthyPercentage: {type: integer, required: true}, maxHealthyPercentage: {type: integer, required: true}}
    aws: {otherwise: *no-policy}
  maxInstanceLifetime: {type: integer, update: settings, reset: 0}
  placementGroup: {update: settings, reset: "", ref: {to: ec2.PlacementGroup, path: id, pins: true}}
  protectFromScaleIn: {type: boolean, update: settings, reset: false, aws: NewInstancesProtectedFromScaleIn}
  serviceLinkedRoleArn: {update: settings, ref: {to: iam.Role, path: arn}, aws: ServiceLinkedRoleARN}
  terminationPolicies: {type: list, of: string, update: settings, reset: [Default]}
  initialLifecycleHook:
    type: list
    unordered: true
    immutable: true
    writeOnly: true
    of:
      type: object
      fields:
        name: {required: true}
        lifecycleTransition: {required: true}
        defaultResult: {choices: [CONTINUE, ABANDON]}
        heartbeatTimeout: {type: integer}
        notificationMetadata: {}
        notificationTargetArn: {}
        roleArn: {}
    aws:
      member: LifecycleHookSpecificationList
      names: {name: LifecycleHookName, notificationTargetArn: NotificationTargetARN, roleArn: RoleARN}
  suspendedProcesses:
    {type: list, of: string, unordered: true, update: processes, afterCreate: true, reset: [], aws: {member: false, read: "SuspendedProcesses[*].ProcessName"}}
  enabledMetrics:
    {type: list, of: string, unordered: true, update: metrics, afterCreate: true, reset: [], aws: {member: false, read: "EnabledMetrics[*].Metric"}}
  metricsGranularity: {choices: [1Minute], local: true}
  trafficSource:
    type: list
    unordered: true
    update: traffic
    reset: []
    of: {type: object, fields: {identifier: {required: true}, type: {choices: [elb, elbv2, vpc-lattice]}}}
    aws: TrafficSources
  warmPool:
    type: object
    update: warmPool
    afterCreate: true
    byPresence: true
    fields:
      minSize: {type: integer, reset: 0}
      maxGroupPreparedCapacity: {type: integer, reset: -1}
      poolState: {choices: [Stopped, Running, Hibernated], reset: Stopped}
      instanceReusePolicy: {type: object, reset: {reuseOnScaleIn: false}, fields: {reuseOnScaleIn: {type: boolean}}}
    aws: {member: ., read: WarmPoolConfiguration, names: {maxGroupPreparedCapacity: {otherwise: -1}}}
  tag:
    type: list
    unordered: true
    update: tagList
    reset: []
    of:
      type: object
      fields: {key: {required: true}, value: {required: true}, propagateAtLaunch: {type: boolean, required: true}}
    aws: {member: Tags, create: false}
  forceDelete: {type: boolean, local: true, aws: {delete: ForceDelete}}
  forceDeleteWarmPool: {type: boolean, local: true, default: false}
  ignoreFailedScalingActivities: {type: boolean, local: true}
  waitForCapacityTimeout: {local: true}
unsupported: [instanceRefresh, minElbCapacity, waitForElbCapacity, tags]
discover:
  terraform: aws_autoscaling_group
  list:
    call: DescribeAutoScalingGroups
    items: AutoScalingGroups
    as: {_name: AutoScalingGroupName}
    except: {"Tags[*].Key": ["eks:nodegroup-name"]}
  omit: [desiredCapacity] # scaling changes it
  omitWith: {mixedInstancesPolicy.launchTemplate.launchTemplateSpecification.launchTemplateName: mixedInstancesPolicy}
  keep: [mixedInstancesPolicy.launchTemplate.override.instanceRequirements.acceleratorCount.max]
calls:
  hooks: autoscaling.AutoscalingGroup
  target: {AutoScalingGroupName: $_name}
  birth: AutoScalingGroupARN
  tags: {set: CreateOrUpdateTags, remove: DeleteTags, with: {}}
  create: {call: CreateAutoScalingGroup}
  read:
    call: DescribeAutoScalingGroups
    with: {AutoScalingGroupNames: [$_name]}
    items: AutoScalingGroups
    match: {AutoScalingGroupName: $_name}
    batch: {by: id, member: AutoScalingGroupName, with: {AutoScalingGroupNames: $batch}, size: 50}
  pending: {Status: &deleting [Delete in progress]}
  status:
    arn: AutoScalingGroupARN
    loadBalancers: LoadBalancerNames
    targetGroupArns: TargetGroupARNs
    predictedCapacity: PredictedCapacity
    warmPoolSize: WarmPoolSize
  updates:
    settings: {call: UpdateAutoScalingGroup}
    processes:
      attach: {call: SuspendProcesses, each: {ScalingProcesses: .}}
      detach: {call: ResumeProcesses, each: {ScalingProcesses: .}}
      atOnce: true
    metrics:
      attach: {call: EnableMetricsCollection, with: {AutoScalingGroupName: $_name, Granularity: 1Minute}, each: {Metrics: .}}
      detach: {call: DisableMetricsCollection, each: {Metrics: .}}
      atOnce: true
    warmPool: {call: PutWarmPool}
  delete:
    call: DeleteAutoScalingGroup
    readsFirst: true
    underWay: {Status: *deleting}
    first:
      - only: {DeletionProtection: prevent-all-deletion}
        refuse: the group is protected from deletion; turn that off in EC2 Auto Scaling first
      - items: WarmPoolConfiguration
        except: {Status: PendingDelete}
        call: DeleteWarmPool
        with: {AutoScalingGroupName: $_name, ForceDelete: $forceDeleteWarmPool}
      - except: {MaxSize: 0}
        call: UpdateAutoScalingGroup
        with: {AutoScalingGroupName: $_name, MinSize: 0, MaxSize: 0, DesiredCapacity: 0}
    blocked:
      code: ResourceInUse
      passes: true
      advice: "its instances are ending; if they are protected from scale-in, end that or set forceDelete: true"
