kind: Cluster
group: container.gcp.upbound.io
plural: clusters
versions: [v1beta1, v1beta2]
about: A GKE cluster.
naming: user
repeat: key
key: [_name, location]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its Kubernetes objects}
rules: gcp.Cluster
normalize:
  project: {format: gcpProject}
  addonsConfig.rayOperatorConfig: {omitIfZero: true}
  nodeConfig.nodeImageConfig: {omitIfZero: true}
  nodeVersion: {omitIfZero: true}
  maintenancePolicy.recurringWindow.startTime: &utc {format: time}
  maintenancePolicy.recurringWindow.endTime: *utc
  "maintenancePolicy.maintenanceExclusion[*].startTime": *utc
  "maintenancePolicy.maintenanceExclusion[*].endTime": *utc
checks:
  - {when: {enableAutopilot: true}, forbid: [removeDefaultNodePool, networkPolicy]}
  - {when: {removeDefaultNodePool: true}, forbid: [nodeVersion]}
connection: {kubeconfig: kubeconfig}
fields:
  project: {immutable: true, gcp: false}
  location: {immutable: true, required: true, gcp: {member: false, read: $location}}
  resourceLabels: {type: map, of: string, means: tags, update: tags}
  kubeconfig: {internal: true, sensitive: true} # it may hold a client's key
  deletionProtection: {type: boolean, local: true, default: true, blocksDelete: true}
  ignoreNodeCountChanges: {type: boolean, local: true}
  skipNodePoolRefresh: {type: boolean, local: true}
  initialNodeCount: {type: integer, local: true, gcp: {create: initialNodeCount}}
  removeDefaultNodePool:
    type: boolean
    update: removeDefaultPool
    afterCreate: true
    writeOnly: true
    interrupts: deletes its default node pool
    gcp: false

  # Fixed at creation.
  network:
    immutable: true
    means: link
    ref: {to: compute.Network, path: selfLink, pins: true}
    gcp: {read: networkConfig.network, prefix: "projects/${project}/global/networks/"}
  subnetwork:
    immutable: true
    means: link
    ref: &subnetwork {to: compute.Subnetwork, path: selfLink, pins: true}
    gcp: {read: networkConfig.subnetwork, prefix: &subnetworks "projects/${project}/regions/${clusterRegion}/subnetworks/"}
  networkingMode:
    choices: [VPC_NATIVE, ROUTES]
    immutable: true
    gcp: {member: ipAllocationPolicy.useIpAliases, as: {VPC_NATIVE: true, ROUTES: false}, otherwise: ROUTES}
  clusterIpv4Cidr: {immutable: true}
  confidentialNodes: {type: object, immutable: true, fields: {confidentialInstanceType: {}, enabled: &boolean {type: boolean}}}
  datapathProvider: {immutable: true, gcp: {member: networkConfig.datapathProvider, otherwise: LEGACY_DATAPATH},
                     choices: [LEGACY_DATAPATH, ADVANCED_DATAPATH, DATAPATH_PROVIDER_UNSPECIFIED]}
  dataplaneOptimizationMode: {immutable: true, gcp: networkConfig.dataplaneV2Config.scalabilityMode}
  defaultMaxPodsPerNode: {type: integer, immutable: true, gcp: {member: defaultMaxPodsConstraint.maxPodsPerNode, text: true}}
  description: {immutable: true}
  enableAutopilot: {type: boolean, immutable: true, gcp: autopilot.enabled}
  enableKubernetesAlpha: {type: boolean, immutable: true}
  enableTpu: {type: boolean, immutable: true}
  masterAuth:
    type: object
    immutable: true
    writeOnly: true
    fields: {clientCertificateConfig: {type: object, fields: {issueClientCertificate: *boolean}}}

  # Access to the control plane.
  controlPlaneEndpointsConfig:
    type: object
    update: settings
    gcp: {names: {enableK8SCertsViaDns: enableK8sCertsViaDns, enableK8STokensViaDns: enableK8sTokensViaDns, endpoint: {create: false, update: false}}}
    fields:
      dnsEndpointConfig:
        type: object
        fields:
          allowExternalTraffic: &off {type: boolean, reset: false}
          enableK8SCertsViaDns: *off
          enableK8STokensViaDns: *off
          endpoint: {}
      ipEndpointsConfig: {type: object, fields: {enabled: *boolean}}
  masterAuthorizedNetworksConfig:
    type: object
    byPresence: true
    update: settings
    reset: {enabled: false}
    guards: its limit on who reaches the control plane
    weak: [0.0.0.0/0]
    gcp: {member: controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig, switchedBy: enabled}
    fields:
      enabled: {type: boolean, internal: true}
      cidrBlocks:
        type: list
        unordered: true
        reset: []
        of: {type: object, fields: {cidrBlock: {required: true, means: cidr}, displayName: {reset: ""}}}
      gcpPublicCidrsAccessEnabled: *off
      privateEndpointEnforcementEnabled: *boolean
  privateClusterConfig:
    type: object
    update: settings
    guards: its private nodes or endpoint
    gcp:
      member: .
      names:
        enablePrivateNodes: networkConfig.defaultEnablePrivateNodes
        enablePrivateEndpoint: {member: controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint, as: {"true": false, "false": true}, otherwise: true}
        masterGlobalAccessConfig: {member: ., names: {enabled: controlPlaneEndpointsConfig.ipEndpointsConfig.globalAccess}}
        masterIpv4CidrBlock: privateClusterConfig.masterIpv4CidrBlock
        privateEndpointSubnetwork: {member: controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork, prefix: *subnetworks}
    fields:
      enablePrivateNodes: *boolean
      enablePrivateEndpoint: *boolean
      masterGlobalAccessConfig: {type: object, fields: {enabled: *off}}
      masterIpv4CidrBlock: {means: cidr}
      privateEndpointSubnetwork: {means: link, ref: *subnetwork}
  anonymousAuthenticationConfig: {type: object, update: settings, fields: {mode: {choices: [ENABLED, LIMITED]}}}
  authenticatorGroupsConfig:
    type: object
    byPresence: true
    update: settings
    reset: {enabled: false}
    gcp: {switchedBy: enabled}
    fields: {securityGroup: {required: true}, enabled: {type: boolean, internal: true}}
  enableLegacyAbac: {type: boolean, update: settings, reset: false, guards: its access control, weak: ["true"], gcp: legacyAbac.enabled}
  identityServiceConfig: &switch {type: object, update: settings, fields: {enabled: *off}}
  rbacBindingConfig:
    type: object
    update: settings
    fields: {enableInsecureBindingSystemAuthenticated: *boolean, enableInsecureBindingSystemUnauthenticated: *boolean}
  workloadIdentityConfig: {type: object, update: settings, guards: its workloads' own identities, fields: {workloadPool: {reset: ""}}}

  # Networking.
  ipAllocationPolicy:
    type: object
    update: settings
    gcp:
      names:
        additionalIpRangesConfig: {member: additionalIpRangesConfigs, create: false}
        additionalPodRangesConfig: {create: false}
        disabled: disable
        stackType: {otherwise: IPV4}
        subnetwork: {prefix: *subnetworks}
    fields:
      additionalIpRangesConfig:
        type: list
        unordered: true
        reset: []
        of: {type: object, fields: {subnetwork: {required: true, means: link}, podIpv4RangeNames: &strings {type: list, of: string}, status: {}}}
      additionalPodRangesConfig: {type: object, fields: {podRangeNames: {type: list, of: string, unordered: true, reset: []}}}
      autoIpamConfig: {type: object, fields: {enabled: *off}}
      clusterIpv4CidrBlock: {}
      clusterSecondaryRangeName: {}
      networkTierConfig: {type: object, fields: {networkTier: {}}}
      podCidrOverprovisionConfig: {type: object, fields: {disabled: *boolean}}
      servicesIpv4CidrBlock: {}
      servicesSecondaryRangeName: {}
      stackType: {choices: [IPV4, IPV4_IPV6], reset: IPV4}
  defaultSnatStatus: {type: object, update: settings, fields: {disabled: *off}, gcp: networkConfig.defaultSnatStatus}
  disableL4LbFirewallReconciliation: {type: boolean, update: settings, reset: false, gcp: networkConfig.disableL4LbFirewallReconciliation}
  dnsConfig:
    type: object
    update: settings
    gcp: networkConfig.dnsConfig
    fields: {additiveVpcScopeDnsDomain: {reset: ""}, clusterDns: {}, clusterDnsDomain: {}, clusterDnsScope: {}}
  enableCiliumClusterwideNetworkPolicy: {type: boolean, update: settings, reset: false, gcp: networkConfig.enableCiliumClusterwideNetworkPolicy}
  enableFqdnNetworkPolicy: {type: boolean, update: settings, gcp: networkConfig.enableFqdnNetworkPolicy}
  enableIntranodeVisibility: {type: boolean, update: settings, interrupts: recreates its nodes, gcp: networkConfig.enableIntraNodeVisibility}
  enableL4IlbSubsetting: {type: boolean, update: settings, gcp: networkConfig.enableL4ilbSubsetting}
  enableMultiNetworking: {type: boolean, update: settings, reset: false, gcp: networkConfig.enableMultiNetworking}
  gatewayApiConfig:
    type: object
    update: settings
    gcp: {member: networkConfig.gatewayApiConfig, otherwise: {channel: CHANNEL_DISABLED}}
    fields: {channel: {choices: [CHANNEL_DISABLED, CHANNEL_EXPERIMENTAL, CHANNEL_STANDARD]}}
  inTransitEncryptionConfig:
    choices: [IN_TRANSIT_ENCRYPTION_DISABLED, IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT]
    update: settings
    guards: its encryption between nodes
    weak: [IN_TRANSIT_ENCRYPTION_DISABLED]
    gcp: {member: networkConfig.inTransitEncryptionConfig, otherwise: IN_TRANSIT_ENCRYPTION_DISABLED}
  networkPerformanceConfig: {type: object, update: settings, fields: {totalEgressBandwidthTier: {}}, gcp: networkConfig.networkPerformanceConfig}
  networkPolicy:
    type: object
    update: settings
    reset: {enabled: false}
    guards: its network policies
    interrupts: recreates its nodes
    fields: {enabled: {type: boolean, required: true}, provider: {}}
  privateIpv6GoogleAccess: {update: settings, gcp: networkConfig.privateIpv6GoogleAccess}
  serviceExternalIpsConfig: {type: object, update: settings, fields: {enabled: *off}, gcp: networkConfig.serviceExternalIpsConfig}

  # The default node pool, and the pools that GKE makes.
  nodeConfig:
    type: object
    update: nodeConfig
    interrupts: may recreate its nodes
    gcp:
      member: config
      create: nodeConfig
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
        fields: {enableNestedVirtualization: *boolean, performanceMonitoringUnit: {}, threadsPerCore: &integer {type: integer}}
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
                of: {type: object, fields: {fqdns: *strings, gcpSecretManagerCertificateConfig: {type: object, fields: {secretUri: {}}}}}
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
  nodeVersion: {update: settings, interrupts: recreates its nodes, gcp: {member: defaultPoolVersion, create: false}}
  nodeLocations: {type: list, of: string, unordered: true, update: settings, interrupts: adds or removes nodes, gcp: locations}
  enableShieldedNodes: {type: boolean, update: settings, reset: true, guards: its shielded nodes, interrupts: recreates its nodes, gcp: shieldedNodes.enabled}
  nodeCreationConfig: {type: object, update: settings, fields: {nodeCreationMode: {}}}
  clusterAutoscaling:
    type: object
    update: settings
    gcp:
      member: autoscaling
      names:
        enabled: enableNodeAutoprovisioning
        autoProvisioningDefaults: autoprovisioningNodePoolDefaults
        autoProvisioningLocations: autoprovisioningLocations
        autoscalingProfile: {otherwise: BALANCED}
        defaultComputeClassEnabled: defaultComputeClassConfig.enabled
        diskSize: diskSizeGb
        maximum: *text
        minimum: *text
    fields:
      enabled: *off
      autoscalingProfile: {choices: [BALANCED, OPTIMIZE_UTILIZATION], reset: BALANCED}
      autoProvisioningLocations: *set
      defaultComputeClassEnabled: *off
      resourceLimits:
        type: list
        unordered: true
        reset: []
        of: {type: object, fields: {resourceType: {required: true}, maximum: *integer, minimum: {type: integer, reset: 0}}}
      autoProvisioningDefaults:
        type: object
        fields:
          bootDiskKmsKey: {}
          diskSize: *integer
          diskType: {}
          imageType: {means: caseless}
          management: {type: object, fields: {autoRepair: *boolean, autoUpgrade: *boolean}}
          minCpuPlatform: {}
          oauthScopes: *set
          serviceAccount: {}
          shieldedInstanceConfig: *shielded
          upgradeSettings:
            type: object
            fields:
              strategy: {choices: [SURGE, BLUE_GREEN, SHORT_LIVED]}
              maxSurge: *integer
              maxUnavailable: *integer
              blueGreenSettings:
                type: object
                fields:
                  nodePoolSoakDuration: {}
                  standardRolloutPolicy: {type: object, fields: {batchNodeCount: *integer, batchPercentage: {type: number}, batchSoakDuration: {}}}
  nodePoolAutoConfig:
    type: object
    update: settings
    gcp: {names: {insecureKubeletReadonlyPortEnabled: *readonlyPort, resourceManagerTags: resourceManagerTags.tags}}
    fields:
      linuxNodeConfig: {type: object, fields: {cgroupMode: {}, nodeKernelModuleLoading: *modules}}
      networkTags: {type: object, fields: {tags: *tags}}
      nodeKubeletConfig: {type: object, fields: {insecureKubeletReadonlyPortEnabled: *port}}
      resourceManagerTags: *map
  nodePoolDefaults:
    type: object
    update: settings
    gcp:
      names:
        insecureKubeletReadonlyPortEnabled: {member: nodeKubeletConfig.insecureKubeletReadonlyPortEnabled, as: *truth, otherwise: "FALSE"}
        loggingVariant: *loggingVariant
    fields:
      nodeConfigDefaults:
        type: object
        fields: {containerdConfig: *containerd, gcfsConfig: *feature, insecureKubeletReadonlyPortEnabled: *port, loggingVariant: *variant}
  allowNetAdmin: {type: boolean, update: settings, reset: false, gcp: autopilot.workloadPolicyConfig.allowNetAdmin}
  autopilotClusterPolicyConfig:
    type: object
    update: settings
    gcp: autopilot.clusterPolicyConfig
    fields: {noStandardNodePools: *boolean, noSystemImpersonation: *boolean, noSystemMutation: *boolean, noUnsafeWebhooks: *boolean}
  autopilotPrivilegedAdmission:
    type: list
    of: string
    unordered: true
    update: settings
    reset: ["gke://*"]
    gcp: autopilot.privilegedAdmissionConfig.allowlistPaths

  # Versions and maintenance.
  minMasterVersion: {update: settings, gcp: {member: currentMasterVersion, create: initialClusterVersion}}
  releaseChannel:
    type: object
    update: settings
    gcp: {otherwise: {channel: UNSPECIFIED}, names: {channel: {otherwise: UNSPECIFIED}}}
    fields: {channel: {required: true, choices: [UNSPECIFIED, RAPID, REGULAR, STABLE, EXTENDED]}}
  gkeAutoUpgradeConfig: {type: object, update: settings, fields: {patchMode: {reset: ""}}}
  maintenancePolicy:
    type: object
    update: settings
    gcp:
      names:
        dailyMaintenanceWindow: window.dailyMaintenanceWindow
        recurringWindow: {member: window.recurringWindow, names: {startTime: window.startTime, endTime: window.endTime}}
        maintenanceExclusion: {member: window.maintenanceExclusions, keyedBy: exclusionName}
        exclusionOptions: maintenanceExclusionOptions
        scope: {otherwise: NO_UPGRADES}
    fields:
      dailyMaintenanceWindow: {type: object, reset: {startTime: ""}, fields: {startTime: {required: true}}}
      recurringWindow:
        type: object
        reset: {startTime: "", endTime: "", recurrence: ""}
        fields: {startTime: {required: true}, endTime: {required: true}, recurrence: {required: true}}
      maintenanceExclusion:
        type: list
        unordered: true
        reset: []
        of:
          type: object
          fields:
            exclusionName: {required: true}
            startTime: {}
            endTime: {}
            exclusionOptions: {type: object, fields: {endTimeBehavior: {}, scope: {}}}
      disruptionBudget: {type: object, fields: {minorVersionDisruptionInterval: {}, patchVersionDisruptionInterval: {}}}

  # Features.
  addonsConfig:
    type: object
    update: settings
    gcp:
      names:
        cloudrunConfig: {member: cloudRunConfig, otherwise: {disabled: true}}
        networkPolicyConfig: {otherwise: {disabled: true}}
        rayOperatorConfig: {single: true}
    fields:
      agentSandboxConfig: *feature
      cloudrunConfig: {type: object, fields: {disabled: {type: boolean, reset: true}, loadBalancerType: {}}}
      configConnectorConfig: *feature
      dnsCacheConfig: &addon {type: object, fields: {enabled: *boolean}} # its default varies, or volumes depend on it
      gcePersistentDiskCsiDriverConfig: {type: object, fields: {enabled: {type: boolean, reset: true}}}
      gcpFilestoreCsiDriverConfig: *addon
      gcsFuseCsiDriverConfig: *addon
      gkeBackupAgentConfig: *addon
      horizontalPodAutoscaling: &usual {type: object, fields: {disabled: *off}}
      httpLoadBalancing: *usual
      lustreCsiDriverConfig: {type: object, fields: {disableMultiNic: *boolean, enableLegacyLustrePort: *boolean, enabled: *boolean}}
      networkPolicyConfig: {type: object, fields: {disabled: *boolean}}
      parallelstoreCsiDriverConfig: *addon
      podSnapshotConfig: *feature
      rayOperatorConfig:
        type: list
        reset: [{enabled: false}]
        of: {type: object, fields: {enabled: *boolean, rayClusterLoggingConfig: *feature, rayClusterMonitoringConfig: *feature}}
      sliceControllerConfig: *feature
      slurmOperatorConfig: *feature
      statefulHaConfig: *feature
  binaryAuthorization:
    type: object
    update: settings
    guards: its check of images
    weak: [DISABLED]
    fields: {enabled: *off, evaluationMode: {choices: [DISABLED, PROJECT_SINGLETON_POLICY_ENFORCE]}}
  costManagementConfig: *switch
  databaseEncryption:
    type: object
    update: settings
    guards: its encryption of Secrets
    weak: [DECRYPTED]
    fields: {state: {required: true, choices: [ENCRYPTED, ALL_OBJECTS_ENCRYPTION_ENABLED, DECRYPTED]}, keyName: {}}
  enableK8SBetaApis: {type: object, update: settings, fields: {enabledApis: *set}, gcp: enableK8sBetaApis}
  enterpriseConfig: {type: object, update: settings, fields: {desiredTier: {}}}
  fleet: {type: object, update: settings, fields: {project: {reset: ""}, membershipType: {reset: ""}}}
  loggingService: {update: settings}
  monitoringService: {update: settings}
  loggingConfig: {type: object, update: settings, fields: {enableComponents: *set}, gcp: loggingConfig.componentConfig}
  monitoringConfig:
    type: object
    update: settings
    gcp: {names: {enableComponents: componentConfig.enableComponents, managedPrometheus: managedPrometheusConfig}}
    fields:
      advancedDatapathObservabilityConfig: {type: object, fields: {enableMetrics: *off, enableRelay: *off, relayMode: {}}}
      enableComponents: *set
      managedPrometheus: {type: object, fields: {enabled: *boolean, autoMonitoringConfig: {type: object, fields: {scope: {}}}}}
  meshCertificates: {type: object, update: settings, fields: {enableCertificates: *off}}
  notificationConfig:
    type: object
    update: settings
    fields:
      pubsub: {type: object, fields: {enabled: *off, topic: {reset: ""}, filter: {type: object, fields: {eventType: *tags}}}}
  podAutoscaling: {type: object, update: settings, fields: {hpaProfile: {choices: [NONE, PERFORMANCE]}}}
  resourceUsageExportConfig:
    type: object
    update: settings
    gcp: {names: {enableResourceConsumptionMetering: consumptionMeteringConfig.enabled}}
    fields:
      bigqueryDestination: {type: object, fields: {datasetId: {}}}
      enableNetworkEgressMetering: *boolean
      enableResourceConsumptionMetering: {type: boolean, reset: true}
  secretManagerConfig: &secrets
    type: object
    update: settings
    fields: {enabled: *off, rotationConfig: {type: object, fields: {enabled: *off, rotationInterval: {}}}}
  secretSyncConfig: *secrets
  securityPostureConfig: {type: object, update: settings, fields: {mode: {}, vulnerabilityMode: {}}}
  userManagedKeysConfig:
    type: object
    update: settings
    fields:
      aggregationCa: {}
      clusterCa: {}
      controlPlaneDiskEncryptionKey: {}
      etcdApiCa: {}
      etcdPeerCa: {}
      gkeopsEtcdBackupEncryptionKey: {}
      serviceAccountSigningKeys: *set
      serviceAccountVerificationKeys: *set
  verticalPodAutoscaling: *switch
discover:
  terraform: google_container_cluster
  list:
    call: container.projects.locations.clusters.list
    with: {parent: "projects/${project}/locations/-"}
    items: clusters
    as: {_name: name, location: location}
  omit: [nodeConfig, nodeVersion, initialNodeCount] # its node pools state these
  keep:
    - controlPlaneEndpointsConfig.ipEndpointsConfig.enabled
    - rbacBindingConfig.enableInsecureBindingSystemAuthenticated
    - rbacBindingConfig.enableInsecureBindingSystemUnauthenticated
calls:
  hooks: gke_cluster
  variables:
    parent: "projects/${project}/locations/${location}"
    path: "projects/${project}/locations/${location}/clusters/${_name}"
    pool: "projects/${project}/locations/${location}/clusters/${_name}/nodePools/default-pool"
  target: {name: $path}
  birth: createTime
  create: {call: container.projects.locations.clusters.create, with: {parent: $parent, body: {cluster: {name: $_name}}}, into: body.cluster}
  read:
    call: container.projects.locations.clusters.get
    list: {call: container.projects.locations.clusters.list, with: {parent: $parent}, items: clusters, name: $_name}
  status:
    id: $path
    project: $project
    endpoint: endpoint
    labelFingerprint: labelFingerprint
    masterVersion: currentMasterVersion
    selfLink: selfLink
    servicesIpv4Cidr: servicesIpv4Cidr
    tpuIpv4CidrBlock: tpuIpv4CidrBlock
    enterpriseConfig.clusterTier: enterpriseConfig.clusterTier
    fleet.membership: fleet.membership
    masterAuth.clientCertificate: masterAuth.clientCertificate
    masterAuth.clusterCaCertificate: masterAuth.clusterCaCertificate
    privateClusterConfig.peeringName: privateClusterConfig.peeringName
    privateClusterConfig.privateEndpoint: controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpoint
    privateClusterConfig.publicEndpoint: controlPlaneEndpointsConfig.ipEndpointsConfig.publicEndpoint
  respelled: # a range may be given as its size alone
    clusterIpv4Cidr: &size {aliases: ["/*"]}
    ipAllocationPolicy.clusterIpv4CidrBlock: *size
    ipAllocationPolicy.servicesIpv4CidrBlock: *size
  tags:
    member: resourceLabels
    put: {call: container.projects.locations.clusters.setResourceLabels, with: {name: $path, body: {labelFingerprint: $item.labelFingerprint}}, into: body}
  updates:
    settings:
      call: container.projects.locations.clusters.update
      into: body.update
      parts:
        - of:
            - controlPlaneEndpointsConfig
            - masterAuthorizedNetworksConfig
            - privateClusterConfig.enablePrivateEndpoint
            - privateClusterConfig.masterGlobalAccessConfig
          send: {desiredControlPlaneEndpointsConfig: controlPlaneEndpointsConfig}
          keep: true
        # Network policies need their add-on, so they go off before it and on after it.
        - {of: networkPolicy, only: {networkPolicy.enabled: true}, call: container.projects.locations.clusters.setNetworkPolicy, into: body, send: {networkPolicy: networkPolicy}}
        - {of: workloadIdentityConfig, send: {desiredWorkloadIdentityConfig: workloadIdentityConfig}}
        - {of: addonsConfig, send: {desiredAddonsConfig: addonsConfig}}
        - {of: networkPolicy, call: container.projects.locations.clusters.setNetworkPolicy, into: body, send: {networkPolicy: networkPolicy}}
        - {of: enableLegacyAbac, call: container.projects.locations.clusters.setLegacyAbac, into: body, send: {enabled: legacyAbac.enabled}}
        - {of: maintenancePolicy, call: container.projects.locations.clusters.setMaintenancePolicy, into: body, send: {maintenancePolicy: maintenancePolicy}}
        - of: [loggingService, monitoringService]
          send: {desiredLoggingService: loggingService, desiredMonitoringService: monitoringService}
          keep: true
        - {of: dnsConfig, send: {desiredDnsConfig: networkConfig.dnsConfig}}
        - {of: defaultSnatStatus, send: {desiredDefaultSnatStatus: networkConfig.defaultSnatStatus}}
        - {of: disableL4LbFirewallReconciliation, send: {desiredDisableL4LbFirewallReconciliation: networkConfig.disableL4LbFirewallReconciliation}}
        - {of: enableCiliumClusterwideNetworkPolicy, send: {desiredEnableCiliumClusterwideNetworkPolicy: networkConfig.enableCiliumClusterwideNetworkPolicy}}
        - {of: enableFqdnNetworkPolicy, send: {desiredEnableFqdnNetworkPolicy: networkConfig.enableFqdnNetworkPolicy}}
        - {of: enableMultiNetworking, send: {desiredEnableMultiNetworking: networkConfig.enableMultiNetworking}}
        - {of: gatewayApiConfig, send: {desiredGatewayApiConfig: networkConfig.gatewayApiConfig}}
        - {of: inTransitEncryptionConfig, send: {desiredInTransitEncryptionConfig: networkConfig.inTransitEncryptionConfig}}
        - {of: networkPerformanceConfig, send: {desiredNetworkPerformanceConfig: networkConfig.networkPerformanceConfig}}
        - {of: privateIpv6GoogleAccess, send: {desiredPrivateIpv6GoogleAccess: networkConfig.privateIpv6GoogleAccess}}
        - {of: serviceExternalIpsConfig, send: {desiredServiceExternalIpsConfig: networkConfig.serviceExternalIpsConfig}}
        - {of: anonymousAuthenticationConfig, send: {desiredAnonymousAuthenticationConfig: anonymousAuthenticationConfig}}
        - {of: authenticatorGroupsConfig, send: {desiredAuthenticatorGroupsConfig: authenticatorGroupsConfig}}
        - {of: binaryAuthorization, send: {desiredBinaryAuthorization: binaryAuthorization}}
        - {of: costManagementConfig, send: {desiredCostManagementConfig: costManagementConfig}}
        - {of: databaseEncryption, send: {desiredDatabaseEncryption: databaseEncryption}}
        - {of: enterpriseConfig, send: {desiredEnterpriseConfig: enterpriseConfig}}
        - {of: fleet, send: {desiredFleet: fleet}}
        - {of: identityServiceConfig, send: {desiredIdentityServiceConfig: identityServiceConfig}}
        - {of: loggingConfig, send: {desiredLoggingConfig: loggingConfig}}
        - {of: meshCertificates, send: {desiredMeshCertificates: meshCertificates}}
        - {of: monitoringConfig, send: {desiredMonitoringConfig: monitoringConfig}}
        - {of: nodeCreationConfig, send: {desiredNodeCreationConfig: nodeCreationConfig}}
        - {of: notificationConfig, send: {desiredNotificationConfig: notificationConfig}}
        - {of: podAutoscaling, send: {desiredPodAutoscaling: podAutoscaling}}
        - {of: rbacBindingConfig, send: {desiredRbacBindingConfig: rbacBindingConfig}}
        - {of: releaseChannel, send: {desiredReleaseChannel: releaseChannel}}
        - {of: resourceUsageExportConfig, send: {desiredResourceUsageExportConfig: resourceUsageExportConfig}}
        - {of: secretManagerConfig, send: {desiredSecretManagerConfig: secretManagerConfig}}
        - {of: secretSyncConfig, send: {desiredSecretSyncConfig: secretSyncConfig}}
        - {of: securityPostureConfig, send: {desiredSecurityPostureConfig: securityPostureConfig}}
        - {of: userManagedKeysConfig, send: {desiredUserManagedKeysConfig: userManagedKeysConfig}}
        - {of: verticalPodAutoscaling, send: {desiredVerticalPodAutoscaling: verticalPodAutoscaling}}
        - {of: allowNetAdmin, send: {desiredAutopilotWorkloadPolicyConfig: autopilot.workloadPolicyConfig}}
        - {of: autopilotClusterPolicyConfig, send: {desiredAutopilotClusterPolicyConfig: autopilot.clusterPolicyConfig}}
        - {of: autopilotPrivilegedAdmission, send: {desiredPrivilegedAdmissionConfig: autopilot.privilegedAdmissionConfig}}
        - {of: clusterAutoscaling, send: {desiredClusterAutoscaling: autoscaling}}
        - {of: enableIntranodeVisibility, send: {desiredIntraNodeVisibilityConfig.enabled: networkConfig.enableIntraNodeVisibility}}
        - {of: enableL4IlbSubsetting, send: {desiredL4ilbSubsettingConfig.enabled: networkConfig.enableL4ilbSubsetting}}
        - {of: enableK8SBetaApis, send: {desiredK8sBetaApis: enableK8sBetaApis}}
        - {of: enableShieldedNodes, send: {desiredShieldedNodes: shieldedNodes}}
        - {of: gkeAutoUpgradeConfig, send: {gkeAutoUpgradeConfig: gkeAutoUpgradeConfig}}
        - {of: nodeLocations, send: {desiredLocations: locations}}
        - {of: privateClusterConfig.enablePrivateNodes, send: {desiredDefaultEnablePrivateNodes: networkConfig.defaultEnablePrivateNodes}}
        - {of: ipAllocationPolicy.stackType, send: {desiredStackType: ipAllocationPolicy.stackType}}
        - {of: ipAllocationPolicy.autoIpamConfig, send: {desiredAutoIpamConfig: ipAllocationPolicy.autoIpamConfig}}
        - {of: ipAllocationPolicy.networkTierConfig, send: {desiredNetworkTierConfig: ipAllocationPolicy.networkTierConfig}}
        - {of: ipAllocationPolicy.additionalPodRangesConfig, send: {additionalPodRangesConfig: ipAllocationPolicy.additionalPodRangesConfig}}
        - {of: ipAllocationPolicy.additionalIpRangesConfig, send: {desiredAdditionalIpRangesConfig.additionalIpRangesConfigs: ipAllocationPolicy.additionalIpRangesConfigs}}
        - {of: nodePoolAutoConfig.linuxNodeConfig, send: {desiredNodePoolAutoConfigLinuxNodeConfig: nodePoolAutoConfig.linuxNodeConfig}}
        - {of: nodePoolAutoConfig.networkTags, send: {desiredNodePoolAutoConfigNetworkTags: nodePoolAutoConfig.networkTags}}
        - {of: nodePoolAutoConfig.nodeKubeletConfig, send: {desiredNodePoolAutoConfigKubeletConfig: nodePoolAutoConfig.nodeKubeletConfig}}
        - {of: nodePoolAutoConfig.resourceManagerTags, send: {desiredNodePoolAutoConfigResourceManagerTags: nodePoolAutoConfig.resourceManagerTags}}
        - {of: nodePoolDefaults.nodeConfigDefaults.containerdConfig, send: {desiredContainerdConfig: nodePoolDefaults.nodeConfigDefaults.containerdConfig}}
        - {of: nodePoolDefaults.nodeConfigDefaults.gcfsConfig, send: {desiredGcfsConfig: nodePoolDefaults.nodeConfigDefaults.gcfsConfig}}
        - {of: nodePoolDefaults.nodeConfigDefaults.insecureKubeletReadonlyPortEnabled, send: {desiredNodeKubeletConfig: nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig}}
        - {of: nodePoolDefaults.nodeConfigDefaults.loggingVariant, send: {desiredNodePoolLoggingConfig: nodePoolDefaults.nodeConfigDefaults.loggingConfig}}
        - {of: minMasterVersion, send: {desiredMasterVersion: currentMasterVersion}}
        - {of: nodeVersion, call: container.projects.locations.clusters.nodePools.update, with: {name: $pool}, into: body, send: {nodeVersion: defaultPoolVersion}}
  delete: {call: container.projects.locations.clusters.delete, underWay: {status: [STOPPING]}}
