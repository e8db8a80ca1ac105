kind: NodeGroup
group: eks.aws.upbound.io
plural: nodegroups
versions: [v1beta1, v1beta2]
about: A managed group of worker nodes in a Kubernetes cluster.
naming: user
repeat: key
key: [clusterName, _name]
tagging: always
visibility: 5m
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}}
  nodeRoleArn: {immutable: true, required: true, ref: {to: iam.Role, path: arn}, aws: nodeRole}
  subnetIds:
    type: list
    of: string
    unordered: true
    immutable: true
    required: true
    ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector, pins: true}
    aws: subnets
  amiType: {immutable: true}
  capacityType: {immutable: true, choices: [ON_DEMAND, SPOT, CAPACITY_BLOCK]}
  diskSize: {type: integer, immutable: true}
  instanceTypes: {type: list, of: string, immutable: true}
  remoteAccess:
    type: object
    immutable: true
    grants: SSH access to its nodes
    aws: {names: {sourceSecurityGroupIds: sourceSecurityGroups}}
    fields:
      ec2SshKey: {grants: SSH access to its nodes}
      sourceSecurityGroupIds:
        type: list
        grants: SSH access from those groups
        of: string
        unordered: true
        ref: {to: ec2.SecurityGroup, name: sourceSecurityGroupIdRefs, selector: sourceSecurityGroupIdSelector}
  scalingConfig:
    type: object
    update: scaling
    fields: {desiredSize: {type: integer}, maxSize: {type: integer}, minSize: {type: integer}}
  labels: {type: map, of: string, update: labels, reset: {}, aws: {update: false}}
  taint:
    type: list
    of: {type: object, fields: {effect: {}, key: {}, value: {}}}
    unordered: true
    update: taints
    whole: true
    reset: []
    aws: {member: taints, update: false}
  updateConfig:
    type: object
    update: rollout
    fields: {maxUnavailable: {type: integer, givesWayTo: [maxUnavailablePercentage]}, maxUnavailablePercentage: {type: integer, givesWayTo: [maxUnavailable]}, updateStrategy: {}}
  nodeRepairConfig:
    type: object
    update: repair
    reset: {enabled: false}
    fields:
      enabled: {type: boolean}
      maxParallelNodesRepairedCount: {type: integer}
      maxParallelNodesRepairedPercentage: {type: integer}
      maxUnhealthyNodeThresholdCount: {type: integer}
      maxUnhealthyNodeThresholdPercentage: {type: integer}
      nodeRepairConfigOverrides:
        type: list
        of:
          type: object
          fields:
            {minRepairWaitTimeMins: {type: integer}, nodeMonitoringCondition: {}, nodeUnhealthyReason: {}, repairAction: {}}
  version: {update: version, interrupts: replaces its nodes, ref: {to: eks.Cluster, path: version}}
  releaseVersion: {update: version, interrupts: replaces its nodes}
  launchTemplate: {type: object, update: version, interrupts: replaces its nodes, fields: {id: {givesWayTo: [name]}, name: {givesWayTo: [id]}, version: {}}}
  forceUpdateVersion: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eks_node_group
  attributes: {_name: node_group_name}
  in: clusterName
  list: {call: ListNodegroups, with: {clusterName: $clusterName}, items: nodegroups, as: {_name: .}}
  omit: [releaseVersion]
  omitWith: {launchTemplate.name: launchTemplate.id}
  defaults: {capacityType: [ON_DEMAND]}
  keep: [scalingConfig.minSize, scalingConfig.desiredSize]
calls:
  hooks: eks.NodeGroup
  target: {clusterName: $clusterName, nodegroupName: $_name}
  tags: {with: {resourceArn: $item.nodegroupArn}}
  birth: nodegroupArn
  create:
    call: CreateNodegroup
    with: {clusterName: $clusterName, nodegroupName: $_name, clientRequestToken: $token}
    overwrites: true
  read: {call: DescribeNodegroup, items: nodegroup}
  operation: {call: DescribeUpdate, with: {name: $clusterName, nodegroupName: $_name, updateId: $operation}}
  pending: {status: [CREATING, UPDATING, DELETING]}
  failed: {status: [CREATE_FAILED, DELETE_FAILED, DEGRADED]}
  reasons: {status: "health.issues[0].message"}
  status:
    id: "${clusterName}:${_name}"
    arn: nodegroupArn
    status: status
    "resources[0].autoscalingGroups": resources.autoScalingGroups
    "resources[0].remoteAccessSecurityGroupId": resources.remoteAccessSecurityGroup
  respelled:
    launchTemplate.version: {aliases: ["$*"]} # reads show the number that $Latest or $Default stood for
  # EKS takes one sort of change in a call.
  updates:
    scaling: &config
      call: UpdateNodegroupConfig
      readsFirst: true
      optional: &token {clientRequestToken: $token}
    rollout: *config
    repair: *config
    labels:
      call: UpdateNodegroupConfig
      optional: *token
      delta: {field: labels, set: labels.addOrUpdateLabels, remove: labels.removeLabels}
    taints:
      call: UpdateNodegroupConfig
      optional: *token
      delta: {field: taint, by: [key, effect], set: taints.addOrUpdateTaints, remove: taints.removeTaints}
    version:
      call: UpdateNodegroupVersion
      readsFirst: true
      optional: {clientRequestToken: $token, force: $forceUpdateVersion}
  delete:
    call: DeleteNodegroup
    blocked: {code: ResourceInUseException, passes: true, advice: another change is under way}
