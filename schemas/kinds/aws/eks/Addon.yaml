kind: Addon
group: eks.aws.upbound.io
plural: addons
versions: [v1beta1]
about: Software that EKS installs in a cluster and keeps running, such as its DNS or a storage driver.
naming: key
repeat: key
key: [clusterName, addonName]
tagging: always
visibility: 2m
fields:
  clusterName: {immutable: true, required: true, ref: {to: eks.Cluster, pins: true}}
  addonName: {immutable: true, required: true}
  namespaceConfig: {type: object, immutable: true, fields: {namespace: {}}}
  addonVersion: {update: settings}
  configurationValues: {private: true, update: settings, reset: "", aws: {whenEmpty: "{}"}}
  serviceAccountRoleArn: {update: settings, reset: "", ref: {to: iam.Role, path: arn}}
  podIdentityAssociation:
    type: list
    of: {type: object, fields: {roleArn: {required: true}, serviceAccount: {required: true}}}
    unordered: true
    update: settings
    reset: []
    aws: {member: podIdentityAssociations, read: identities}
  resolveConflictsOnCreate: {local: true, choices: [NONE, OVERWRITE, PRESERVE]}
  resolveConflictsOnUpdate: {local: true, choices: [NONE, OVERWRITE, PRESERVE]}
  resolveConflicts: {local: true, choices: [NONE, OVERWRITE, PRESERVE]} # older releases' name for both
  preserve: {type: boolean, local: true, aws: {delete: preserve}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_eks_addon
  in: clusterName
  list: {call: ListAddons, with: {clusterName: $clusterName}, items: addons, as: {addonName: .}}
calls:
  id: "${clusterName}:${addonName}"
  target: {clusterName: $clusterName, addonName: $addonName}
  variables:
    onCreate: [$resolveConflictsOnCreate, $resolveConflicts]
    onUpdate: [$resolveConflictsOnUpdate, $resolveConflicts]
  substrings: {association: {of: $entry, part: ['.*/([^/]*)']}}
  birth: addonArn
  tags: {with: {resourceArn: $item.addonArn}}
  create:
    call: CreateAddon
    optional: {clientRequestToken: $token, resolveConflicts: $onCreate}
    overwrites: true
  read: {call: DescribeAddon, items: addon}
  also: # the add-on shows its pod identities only as ARNs
    - call: DescribePodIdentityAssociation
      with: {clusterName: $clusterName, associationId: $association}
      forEach: {of: podIdentityAssociations, at: association, as: identities}
  operation: {call: DescribeUpdate, with: {name: $clusterName, addonName: $addonName, updateId: $operation}}
  pending: {status: [CREATING, UPDATING, DELETING]}
  failed: {status: [CREATE_FAILED, UPDATE_FAILED, DELETE_FAILED, DEGRADED]}
  # An add-on such as CoreDNS is degraded until the cluster's first nodes have joined.
  settling: {states: {status: [DEGRADED]}, since: createdAt, for: 20m}
  reasons: {status: "health.issues[0].message"}
  status: {arn: addonArn, createdAt: createdAt, modifiedAt: modifiedAt}
  respelled:
    configurationValues: {noneAs: "{}"}
  updates:
    settings:
      call: UpdateAddon
      optional: {clientRequestToken: $token, resolveConflicts: $onUpdate}
      keep: [serviceAccountRoleArn] # without it, the add-on falls back to the nodes' role
  delete: {call: DeleteAddon, underWay: {status: [DELETING]}}
