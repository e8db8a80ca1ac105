kind: NodePool
group: container.gcp.upbound.io
plural: nodepools
versions: [v1beta1, v1beta2]
about: A group of like nodes in a GKE cluster.
naming: user
repeat: key
key: [_name, cluster, location]
uniqueIn: account
accountField: project
global: true
stakes: {partOf: cluster}
rules: gcp.NodePool
normalize:
  project: {format: gcpProject}
  nodeDrainConfig: {omitIfZero: true}
  nodeConfig.nodeImageConfig: {omitIfZero: true}
checks:
  - atMostOne: [nodeCount, initialNodeCount]
fields:
  project: {immutable: true, gcp: false}
  cluster: {immutable: true, required: true, ref: {to: container.Cluster, path: id}, gcp: {member: false, read: $cluster}}
  location: {immutable: true, gcp: {member: false, read: $location}}
  initialNodeCount: {type: integer, local: true, gcp: {create: initialNodeCount, read: initialNodeCount}}
  ignoreNodeCountChanges: {type: boolean, local: true}
  maxPodsPerNode: {type: integer, immutable: true, gcp: {member: maxPodsConstraint.maxPodsPerNode, text: true}}
  placementPolicy: {type: object, immutable: true, fields: {policyName: {}, tpuTopology: {}, type: {}}}
  queuedProvisioning: {type: object, immutable: true, fields: {enabled: &boolean {type: boolean}}}
  autoscaling:
    type: object
    byPresence: true
    update: settings
    reset: {enabled: false}
    gcp: {switchedBy: enabled}
    fields:
      enabled: {type: boolean, internal: true}
      locationPolicy: {choices: [BALANCED, ANY]}
      maxNodeCount: &limit {type: integer, reset: 0}
      minNodeCount: *limit
      totalMaxNodeCount: *limit
      totalMinNodeCount: *limit
  nodeCount: {type: integer, update: settings, gcp: {create: initialNodeCount, read: false}}
  management:
    type: object
    update: settings
    reset: {autoRepair: true, autoUpgrade: true}
    fields: {autoRepair: *boolean, autoUpgrade: *boolean}
  nodeLocations: {type: list, of: string, unordered: true, update: settings, interrupts: adds or removes nodes, gcp: locations}
  upgradeSettings:
    type: object
    update: settings
    gcp: {names: {strategy: {otherwise: SURGE}}}
    fields:
      strategy: {choices: [SURGE, BLUE_GREEN, SHORT_LIVED]}
      maxSurge: &integer {type: integer}
      maxUnavailable: *integer
      blueGreenSettings:
        type: object
        fields:
          nodePoolSoakDuration: {}
          standardRolloutPolicy: {type: object, fields: {batchNodeCount: *integer, batchPercentage: {type: number}, batchSoakDuration: {}}}
  nodeDrainConfig:
    type: list
    update: settings
    gcp: {single: true}
    of: {type: object, fields: {graceTerminationDuration: {}, pdbTimeoutDuration: {}, respectPdbDuringNodePoolDeletion: *boolean}}
  networkConfig:
    type: object
    update: settings
    interrupts: recreates its nodes
    gcp: {names: {disabled: disable, maxPodsPerNode: {member: maxPodsPerNode.maxPodsPerNode, text: true}}}
    fields:
      acceleratorNetworkProfile: {}
      additionalNodeNetworkConfigs: {type: list, of: {type: object, fields: {network: &link {means: link}, subnetwork: *link}}}
      additionalPodNetworkConfigs: {type: list, of: {type: object, fields: {maxPodsPerNode: *integer, secondaryPodRange: {}, subnetwork: *link}}}
      createPodRange: {type: boolean, writeOnly: true}
      enablePrivateNodes: *boolean
      networkPerformanceConfig: {type: object, fields: {totalEgressBandwidthTier: {}}}
      podCidrOverprovisionConfig: {type: object, fields: {disabled: *boolean}}
      podIpv4CidrBlock: {}
      podRange: {}
      subnetwork: *link
  version: {update: settings, interrupts: recreates its nodes}
  nodeConfig:
    type: object
    update: nodeConfig
    interrupts: may recreate its nodes
    gcp:
      member: config
      names:
        cpuCfsQuota: {otherwise: true}
        cpuManagerPolicy: {otherwise: none}
        diskCount: &text {text: true}
        gpudirectStrategy: gpuDirectConfig.gpuDirectStrategy
        guestAccelerator:
          member: accelerators
          names: {type: acceleratorType, count: {member: acceleratorCount, text: true}, maxSharedClientsPerGpu: *text}
        hugepagesConfig: hugepages
        hugepageSize1G: hugepageSize1g
        hugepageSize2M: hugepageSize2m
        insecureKubeletReadonlyPortEnabled: &readonlyPort {as: &truth {"TRUE": true, "FALSE": false}, otherwise: "FALSE"}
        loggingVariant: &loggingVariant {member: loggingConfig.variantConfig.variant, otherwise: DEFAULT}
        nodeAffinity: nodeAffinities
        nodeImageConfig: {single: true}
        osversion: osVersion
        podPidsLimit: *text
        provisionedIops: *text
        provisionedThroughput: *text
        resourceManagerTags: resourceManagerTags.tags
        sizeGb: *text
        swapSizeGib: *text
        taint: taints
        threadsPerCore: *text
    fields:
      advancedMachineFeatures:
        type: object
        fields: {enableNestedVirtualization: *boolean, performanceMonitoringUnit: {}, threadsPerCore: *integer}
      bootDisk: {type: object, fields: {diskType: {}, provisionedIops: *integer, provisionedThroughput: *integer, sizeGb: *integer}}
      bootDiskKmsKey: {}
      confidentialNodes: {type: object, fields: {confidentialInstanceType: {}, enabled: *boolean}}
      containerdConfig: &containerd
        type: object
        fields:
          privateRegistryAccessConfig:
            type: object
            reset: {enabled: false, certificateAuthorityDomainConfig: []}
            fields:
              enabled: *boolean
              certificateAuthorityDomainConfig:
                type: list
                of: {type: object, fields: {fqdns: &strings {type: list, of: string}, gcpSecretManagerCertificateConfig: {type: object, fields: {secretUri: {}}}}}
          registryHosts:
            type: list
            reset: []
            of:
              type: object
              fields:
                server: {}
                hosts:
                  type: list
                  of:
                    type: object
                    fields:
                      ca: {type: list, of: &secret {type: object, fields: {gcpSecretManagerSecretUri: {}}}}
                      capabilities: *strings
                      client: {type: list, of: {type: object, fields: {cert: *secret, key: *secret}}}
                      dialTimeout: {}
                      header: {type: list, of: {type: object, fields: {key: {}, value: *strings}}}
                      host: {}
                      overridePath: *boolean
          writableCgroups: &feature {type: object, fields: {enabled: {type: boolean, reset: false}}}
      diskSizeGb: *integer
      diskType: {}
      enableConfidentialStorage: *boolean
      ephemeralStorageLocalSsdConfig: {type: object, fields: {dataCacheCount: *integer, localSsdCount: *integer}}
      fastSocket: *feature
      flexStart: *boolean
      gcfsConfig: *feature
      gpudirectStrategy: {means: caseless}
      guestAccelerator:
        type: list
        of:
          type: object
          fields:
            type: {}
            count: *integer
            gpuDriverInstallationConfig: {type: object, fields: {gpuDriverVersion: {}}}
            gpuPartitionSize: {}
            gpuSharingConfig: {type: object, fields: {gpuSharingStrategy: {}, maxSharedClientsPerGpu: *integer}}
      gvnic: *feature
      hostMaintenancePolicy: {unsupported: true} # only in the beta API
      imageType: {means: caseless}
      index: {unsupported: true}
      kubeletConfig:
        type: object
        fields:
          allowedUnsafeSysctls: {type: list, of: string, reset: []}
          containerLogMaxFiles: *integer
          containerLogMaxSize: {}
          cpuCfsQuota: {type: boolean, reset: true}
          cpuCfsQuotaPeriod: {}
          cpuManagerPolicy: {reset: none}
          crashLoopBackOff: {type: object, fields: {maxContainerRestartPeriod: {}}}
          evictionMaxPodGracePeriodSeconds: *integer
          evictionMinimumReclaim: &signals
            type: object
            fields: {imagefsAvailable: {}, imagefsInodesFree: {}, memoryAvailable: {}, nodefsAvailable: {}, nodefsInodesFree: {}, pidAvailable: {}}
          evictionSoft: *signals
          evictionSoftGracePeriod: *signals
          imageGcHighThresholdPercent: *integer
          imageGcLowThresholdPercent: *integer
          imageMaximumGcAge: {}
          imageMinimumGcAge: {}
          insecureKubeletReadonlyPortEnabled: &port {choices: ["TRUE", "FALSE"], reset: "FALSE"}
          maxParallelImagePulls: *integer
          memoryManager: {type: object, fields: {policy: {}}}
          podPidsLimit: *integer
          shutdownGracePeriodCriticalPodsSeconds: *integer
          shutdownGracePeriodSeconds: *integer
          singleProcessOomKill: *boolean
          topologyManager: {type: object, fields: {policy: {}, scope: {}}}
      labels: &map {type: map, of: string, reset: {}}
      linuxNodeConfig:
        type: object
        fields:
          accurateTimeConfig: {type: object, fields: {enablePtpKvmTimeSync: *boolean}}
          cgroupMode: {}
          hugepagesConfig: {type: object, fields: {hugepageSize1G: *integer, hugepageSize2M: *integer}}
          nodeKernelModuleLoading: &modules {type: object, fields: {policy: {}}}
          swapConfig:
            type: object
            fields:
              bootDiskProfile: &swap {type: object, fields: {swapSizeGib: *integer, swapSizePercent: *integer}}
              dedicatedLocalSsdProfile: {type: object, fields: {diskCount: *integer}}
              enabled: *boolean
              encryptionConfig: {type: object, fields: {disabled: *boolean}}
              ephemeralLocalSsdProfile: *swap
          sysctls: *map
          transparentHugepageDefrag: {}
          transparentHugepageEnabled: {}
      localNvmeSsdBlockConfig: {type: object, fields: {localSsdCount: *integer}}
      localSsdCount: *integer
      localSsdEncryptionMode: {}
      loggingVariant: &variant {choices: [DEFAULT, MAX_THROUGHPUT], reset: DEFAULT}
      machineType: {}
      maxRunDuration: {}
      metadata: {type: map, of: string}
      minCpuPlatform: {}
      nodeGroup: {}
      nodeImageConfig: {type: list, of: {type: object, fields: {image: {}, imageProject: {}}}}
      oauthScopes: &set {type: list, of: string, unordered: true}
      preemptible: *boolean
      reservationAffinity: {type: object, fields: {consumeReservationType: {}, key: {}, values: *set}}
      resourceLabels: *map
      resourceManagerTags: *map
      sandboxConfig: {type: object, fields: {type: {means: caseless}}}
      secondaryBootDisks: {type: list, of: {type: object, fields: {diskImage: {}, mode: {}}}}
      serviceAccount: {ref: {to: cloudplatform.ServiceAccount, path: email}, grants: the account's roles to the nodes}
      shieldedInstanceConfig: &shielded {type: object, fields: {enableIntegrityMonitoring: *boolean, enableSecureBoot: *boolean}}
      soleTenantConfig:
        type: object
        fields:
          minNodeCpus: *integer
          nodeAffinity: {type: list, unordered: true, of: {type: object, fields: {key: {}, operator: {}, values: *strings}}}
      spot: *boolean
      storagePools: *strings
      tags: &tags {type: list, of: string, unordered: true, reset: []}
      taint:
        type: list
        unordered: true
        reset: []
        of:
          type: object
          fields: {key: {required: true}, value: {reset: ""}, effect: {required: true, choices: [NO_SCHEDULE, PREFER_NO_SCHEDULE, NO_EXECUTE]}}
      taintConfig: {type: object, fields: {architectureTaintBehavior: {}}}
      windowsNodeConfig: {type: object, fields: {osversion: {}}}
      workloadMetadataConfig: {type: object, fields: {mode: {}}}
discover:
  terraform: google_container_node_pool
  in: cluster
  list:
    call: container.projects.locations.clusters.nodePools.list
    with: {parent: $cluster}
    items: nodePools
    as: {_name: name}
  omitWith: {initialNodeCount: nodeCount, nodeCount: autoscaling}
  keep: [upgradeSettings.maxSurge]
calls:
  hooks: node_pool
  needs: {location: "give location, or name the cluster as projects/PROJECT/locations/LOCATION/clusters/NAME"}
  variables:
    parent: "projects/${project}/locations/${location}/clusters/${cluster}"
    pool: "projects/${project}/locations/${location}/clusters/${cluster}/nodePools/${_name}"
  target: {name: $pool}
  create:
    call: container.projects.locations.clusters.nodePools.create
    with: {parent: $parent, body: {nodePool: {name: $_name}}}
    into: body.nodePool
  read:
    call: container.projects.locations.clusters.nodePools.get
    list: {call: container.projects.locations.clusters.nodePools.list, with: {parent: $parent}, items: nodePools, name: $_name}
  status: {id: $pool, project: $project, instanceGroupUrls: instanceGroupUrls}
  respelled:
    networkConfig.podIpv4CidrBlock: {aliases: ["/*"]}
  updates:
    settings:
      call: container.projects.locations.clusters.nodePools.update
      into: body
      parts:
        - {of: autoscaling, call: container.projects.locations.clusters.nodePools.setAutoscaling, send: {autoscaling: autoscaling}}
        - {of: nodeCount, call: container.projects.locations.clusters.nodePools.setSize, send: {nodeCount: nodeCount}}
        - {of: management, call: container.projects.locations.clusters.nodePools.setManagement, send: {management: management}}
        - {of: upgradeSettings, send: {upgradeSettings: upgradeSettings}}
        - {of: nodeLocations, send: {locations: locations}}
        - {of: nodeDrainConfig, send: {nodeDrainConfig: nodeDrainConfig}}
        - of: [networkConfig.enablePrivateNodes, networkConfig.networkPerformanceConfig]
          send:
            nodeNetworkConfig.enablePrivateNodes: networkConfig.enablePrivateNodes
            nodeNetworkConfig.networkPerformanceConfig: networkConfig.networkPerformanceConfig
        - {of: version, send: {nodeVersion: version}}
  delete: {call: container.projects.locations.clusters.nodePools.delete}
