calls:
  operation:
    call: container.projects.locations.operations.get
    with: {name: "projects/${project}/locations/${location}/operations/${operation}"}
  pending: {status: [PROVISIONING, RECONCILING, STOPPING]}
  ready: {status: [RUNNING]}
  failed: {status: [ERROR, DEGRADED, RUNNING_WITH_ERROR]}
  reasons: {status: "conditions[0].message"}
  updates:
    nodeConfig: # of a node pool, or of a cluster's default pool. The other members can't be changed
      call: container.projects.locations.clusters.nodePools.update
      with: {name: $pool}
      into: body
      parts:
        - of: [nodeConfig.machineType, nodeConfig.diskSizeGb, nodeConfig.diskType, nodeConfig.bootDisk, nodeConfig.storagePools]
          send:
            machineType: config.machineType
            diskSizeGb: config.diskSizeGb
            diskType: config.diskType
            bootDisk: config.bootDisk
            storagePools: config.storagePools
        - of: [nodeConfig.imageType, nodeConfig.nodeImageConfig]
          send: {imageType: config.imageType, image: config.nodeImageConfig.image, imageProject: config.nodeImageConfig.imageProject}
        - {of: nodeConfig.labels, send: {labels.labels: config.labels}}
        - {of: nodeConfig.resourceLabels, send: {resourceLabels.labels: config.resourceLabels}}
        - {of: nodeConfig.tags, send: {tags.tags: config.tags}}
        - {of: nodeConfig.taint, send: {taints.taints: config.taints}}
        - {of: nodeConfig.kubeletConfig, send: {kubeletConfig: config.kubeletConfig}, keep: true}
        - {of: nodeConfig.loggingVariant, send: {loggingConfig: config.loggingConfig}}
        - {of: nodeConfig.confidentialNodes, send: {confidentialNodes: config.confidentialNodes}}
        - {of: nodeConfig.containerdConfig, send: {containerdConfig: config.containerdConfig}}
        - {of: nodeConfig.fastSocket, send: {fastSocket: config.fastSocket}}
        - {of: nodeConfig.gcfsConfig, send: {gcfsConfig: config.gcfsConfig}}
        - {of: nodeConfig.gvnic, send: {gvnic: config.gvnic}}
        - {of: nodeConfig.linuxNodeConfig, send: {linuxNodeConfig: config.linuxNodeConfig}}
        - {of: nodeConfig.resourceManagerTags, send: {resourceManagerTags: config.resourceManagerTags}}
        - {of: nodeConfig.taintConfig, send: {taintConfig: config.taintConfig}}
        - {of: nodeConfig.windowsNodeConfig, send: {windowsNodeConfig: config.windowsNodeConfig}}
        - {of: nodeConfig.workloadMetadataConfig, send: {workloadMetadataConfig: config.workloadMetadataConfig}}

errors:
  # A cluster takes one operation at a time, and those on its node pools count.
  - {codes: ["*"], saying: incompatible operation, is: not yet, advice: refold will try again when that has ended}
  - {codes: [FAILED_PRECONDITION], saying: try again once, is: not yet, advice: refold will try again}
  - {codes: [FAILED_PRECONDITION], saying: currently, is: not yet, advice: refold will try again}
  - {codes: [FAILED_PRECONDITION], saying: fingerprint, is: not yet, advice: refold will try again}

permissions:
  - {calls: ["*.nodePools.get", "*.nodePools.list"], is: [container.clusters.get]}
  - {calls: ["*.nodePools.*", "*.clusters.set*"], is: [container.clusters.update]}
  - {calls: ["*.create"], also: [iam.serviceAccounts.actAs]}
