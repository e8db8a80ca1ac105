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
    aws: {member: podIdentityAssociations, read: false}
  resolveConflictsOnCreate: {local: true, choices: [NONE, OVERWRITE, PRESERVE]}
  resolveConflictsOnUpdate: {local: true, choices: [NONE, OVERWRITE, PRESERVE]}
  resolveConflicts: {local: true, choices: [NONE, OVERWRITE, PRESERVE]} # older releases' name for both
  preserve: {type: boolean, local: true, aws: {delete: preserve}}
  tags: {type: map, of: string, means: tags, update: tags}
calls:
  hooks: eks.Addon
  id: "${clusterName}:${addonName}"
  target: {clusterName: $clusterName, addonName: $addonName}
  variables:
    onCreate: [$resolveConflictsOnCreate, $resolveConflicts]
    onUpdate: [$resolveConflictsOnUpdate, $resolveConflicts]
  birth: addonArn
  tags: {with: {resourceArn: $item.addonArn}}
  create:
    call: CreateAddon
    optional: {clientRequestToken: $token, resolveConflicts: $onCreate}
    overwrites: true
  read: {call: DescribeAddon, items: addon}
  operation: {call: DescribeUpdate, with: {name: $clusterName, addonName: $addonName, updateId: $operation}}
  pending: {status: [CREATING, UPDATING, DELETING]}
  failed: {status: [CREATE_FAILED, UPDATE_FAILED, DELETE_FAILED, DEGRADED]}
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
