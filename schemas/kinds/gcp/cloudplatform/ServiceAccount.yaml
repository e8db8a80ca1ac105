kind: ServiceAccount
group: cloudplatform.gcp.upbound.io
plural: serviceaccounts
versions: [v1beta1]
about: An identity for a workload.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
visibility: 2m
rules: gcp.ServiceAccount
fields:
  project: {immutable: true, ref: {to: cloudplatform.Project, path: projectId}, gcp: false}
  displayName: {update: details, reset: ""}
  description: {update: details, reset: ""}
  disabled: {type: boolean, update: disabled, reset: false, afterCreate: true}
unsupported: [createIgnoreAlreadyExists]
calls:
  target: {name: &name "projects/${project}/serviceAccounts/${_name}@${projectDomain}.iam.gserviceaccount.com"}
  birth: $item.uniqueId
  create:
    call: iam.projects.serviceAccounts.create
    with: {name: "projects/${project}", body: {accountId: $_name, serviceAccount: $fields}}
  read: {call: iam.projects.serviceAccounts.get}
  list:
    {call: iam.projects.serviceAccounts.list, with: {name: "projects/${project}", pageSize: 100}, items: accounts, name: *name}
  status:
    id: $item.name
    name: $item.name
    email: $item.email
    member: "serviceAccount:${item.email}"
    project: $project
    uniqueId: $item.uniqueId
  updates:
    details: {call: iam.projects.serviceAccounts.patch, with: {body: {serviceAccount: $fields, updateMask: $mask}}}
    disabled: {call: iam.projects.serviceAccounts.disable, clear: iam.projects.serviceAccounts.enable}
  delete: {call: iam.projects.serviceAccounts.delete}
