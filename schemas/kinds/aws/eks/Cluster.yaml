kind: Cluster
group: eks.aws.upbound.io
plural: clusters
versions: [v1beta1, v1beta2]
about: A managed Kubernetes control plane.
naming: user
repeat: key
onlyRise: [version]
key: [_name]
tagging: always
visibility: 5m
stakes: {holds: all that runs in it}
connection: {endpoint: endpoint, clusterCA: clusterCA}
fields:
  roleArn: {immutable: true, required: true, ref: {to: iam.Role, path: arn}}
  bootstrapSelfManagedAddons: {type: boolean, immutable: true, writeOnly: true}
  version: {shared: true, update: version}
  forceUpdateVersion: {type: boolean, local: true}
  vpcConfig:
    type: object
    required: true
    update: network
    guards: the limits on access to its endpoint
    weak: [0.0.0.0/0]
    aws: resourcesVpcConfig
    fields:
      subnetIds:
        type: list
        of: string
        unordered: true
        ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector, pins: true}
      securityGroupIds:
        type: list
        reset: []
        of: string
        unordered: true
        ref: {to: ec2.SecurityGroup, name: securityGroupIdRefs, selector: securityGroupIdSelector, pins: true}
      endpointPrivateAccess: {type: boolean, reset: false}
      endpointPublicAccess: {type: boolean}
      publicAccessCidrs: {type: list, of: string, unordered: true, means: cidr}
      controlPlaneEgressMode: {}
      index: {local: true} # upstream's key for server-side apply
  enabledClusterLogTypes:
    type: list
    of: string
    unordered: true
    update: logging
    reset: []
    aws: {create: "logging.clusterLogging[0].types", read: "EnabledLogs[*].types", update: false}
  accessConfig:
    type: object
    update: access
    aws: {names: {bootstrapClusterCreatorAdminPermissions: {update: false}}}
    fields:
      authenticationMode: {choices: [API, API_AND_CONFIG_MAP, CONFIG_MAP]}
      bootstrapClusterCreatorAdminPermissions: {type: boolean}
  computeConfig:
    type: object
    update: autoMode
    fields:
      enabled: {type: boolean}
      nodePools: {type: list, of: string, unordered: true}
      nodeRoleArn: {}
  storageConfig:
    type: object
    update: autoMode
    fields:
      blockStorage: {type: object, fields: {enabled: {type: boolean}}}
  kubernetesNetworkConfig:
    type: object
    update: autoMode
    aws: {names: {ipFamily: {update: false}, serviceIpv4Cidr: {update: false}}}
    fields:
      elasticLoadBalancing: {type: object, fields: {enabled: {type: boolean}}}
      ipFamily: {choices: [ipv4, ipv6]}
      serviceIpv4Cidr: {means: cidr}
  encryptionConfig:
    type: object
    update: encryption
    aws: "encryptionConfig[0]"
    fields:
      provider: {type: object, fields: {keyArn: {}}}
      resources: {type: list, of: string, unordered: true}
  remoteNetworkConfig:
    type: object
    update: remoteNetworks
    aws: {names: {remoteNodeNetworks: "remoteNodeNetworks[0]", remotePodNetworks: "remotePodNetworks[0]"}}
    fields:
      remoteNodeNetworks: {type: object, fields: {cidrs: {type: list, of: string, unordered: true}}}
      remotePodNetworks: {type: object, fields: {cidrs: {type: list, of: string, unordered: true}}}
  controlPlaneScalingConfig: {type: object, update: tier, reset: {tier: standard}, fields: {tier: {}}}
  upgradePolicy: {type: object, update: upgradePolicy, reset: {supportType: EXTENDED}, fields: {supportType: {}}}
  zonalShiftConfig: {type: object, update: zonalShift, reset: {enabled: false}, fields: {enabled: {type: boolean}}}
  deletionProtection: {guards: its deletion protection, blocksDelete: true, type: boolean, update: protection, reset: false}
  tags: {type: map, of: string, means: tags, update: tags}
  outpostConfig:
    type: object
    immutable: true
    fields:
      outpostArns: {type: list, of: string, unordered: true}
      controlPlaneInstanceType: {}
      controlPlanePlacement: {type: object, fields: {groupName: {}, spreadLevel: {}}}
      etcdInstanceType: {}
      etcdPlacement: {type: object, fields: {spreadLevel: {}}}
discover:
  terraform: aws_eks_cluster
  list: {call: ListClusters, items: clusters, as: {_name: .}}
  keep: [vpcConfig.endpointPublicAccess, accessConfig.bootstrapClusterCreatorAdminPermissions]
calls:
  hooks: eks.Cluster
  target: {name: $_name}
  birth: createdAt
  tags: {with: {resourceArn: $item.arn}}
  create:
    call: CreateCluster
    with: {name: $_name, clientRequestToken: $token}
    alongWith:
      logging: {"logging.clusterLogging[0].enabled": true}
    overwrites: true
  read: {call: DescribeCluster, items: cluster}
  operation: {call: DescribeUpdate, with: {name: $_name, updateId: $operation}}
  pending: {status: [CREATING, UPDATING, DELETING, PENDING]}
  failed: {status: [FAILED]}
  reasons: {status: "health.issues[0].message"}
  picks:
    EnabledLogs: {items: logging.clusterLogging, only: {enabled: true}}
  status:
    arn: arn
    clusterId: id
    createdAt: createdAt
    endpoint: endpoint
    platformVersion: platformVersion
    status: status
    "certificateAuthority[0].data": certificateAuthority.data
    "identity[0].oidc[0].issuer": identity.oidc.issuer
    kubernetesNetworkConfig.serviceIpv6Cidr: kubernetesNetworkConfig.serviceIpv6Cidr
    vpcConfig.clusterSecurityGroupId: resourcesVpcConfig.clusterSecurityGroupId
    vpcConfig.vpcId: resourcesVpcConfig.vpcId
  # EKS takes one sort of change in a call. The hook makes the updates that aren't here.
  updates:
    remoteNetworks: &config
      call: UpdateClusterConfig
      readsFirst: true
      optional: &token {clientRequestToken: $token}
    tier: *config
    upgradePolicy: *config
    zonalShift: *config
    protection: *config
    encryption: {call: AssociateEncryptionConfig, with: {clusterName: $_name}, readsFirst: true, optional: *token}
    version:
      call: UpdateClusterVersion
      readsFirst: true
      optional: {clientRequestToken: $token, force: $forceUpdateVersion}
  delete:
    call: DeleteCluster
    blocked: {code: ResourceInUseException, passes: true, advice: "if this lasts, delete its node groups and Fargate profiles"}
    users:
      - {list: ListNodegroups, with: {clusterName: $_name}, items: nodegroups, id: ., what: the node group}
      - {list: ListFargateProfiles, with: {clusterName: $_name}, items: fargateProfileNames, id: ., what: the Fargate profile}
