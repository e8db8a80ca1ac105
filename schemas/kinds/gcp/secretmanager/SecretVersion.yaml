kind: SecretVersion
group: secretmanager.gcp.upbound.io
plural: secretversions
versions: [v1beta1]
about: One value of a secret. Deleting it destroys the value.
naming: cloud
repeat: list
uniqueIn: account
accountField: project
global: true
stakes: {holds: its value, restorable: true}
connection: {attribute.secret_data: secretDataSecretRef}
normalize:
  project: {format: gcpProject}
  secret: {shortNameIn: secrets}
fields:
  project: {immutable: true, gcp: false}
  secret: {inId: true, immutable: true, required: true, ref: {to: secretmanager.Secret, path: id}, gcp: {member: false, read: $secret}}
  secretDataSecretRef: {secretRef: true, immutable: true, writeOnly: true, gcp: false}
  isSecretDataBase64: {type: boolean, immutable: true, writeOnly: true, gcp: false}
  enabled: {type: boolean, update: state, afterCreate: true, default: true, reset: true, interrupts: enables or disables the version, gcp: false}
  deletionPolicy: {local: true, choices: [DELETE, DISABLE, ABANDON]}
discover:
  terraform: google_secret_manager_secret_version
  unlisted: they are data, which no read shows
calls:
  hooks: secret_version
  id: name
  made: createTime
  locator: [secret]
  target: {name: $id}
  gone: {state: [DESTROYED], scheduledDestroyTime: true}
  create: {call: secretmanager.projects.secrets.addVersion, with: {parent: &secret "projects/${project}/secrets/${secret}"}}
  read:
    call: secretmanager.projects.secrets.versions.get
    list: {call: secretmanager.projects.secrets.versions.list, with: {parent: *secret, pageSize: 1000}, items: versions, name: $id}
  status: {name: name, project: $project, createTime: createTime}
  switches: {enabled: {at: state, trueFor: [ENABLED]}}
  updates:
    state: {call: secretmanager.projects.secrets.versions.enable, clear: secretmanager.projects.secrets.versions.disable}
  delete: {call: secretmanager.projects.secrets.versions.destroy}
