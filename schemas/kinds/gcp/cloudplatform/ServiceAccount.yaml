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
normalize:
  project: {format: gcpProject}
  _name: {format: lowerCase}
fields:
  project: {immutable: true, ref: {to: cloudplatform.Project, path: projectId}, gcp: false}
  displayName: {update: details, reset: ""}
  description: {update: details, reset: ""}
  disabled: {type: boolean, update: disabled, reset: false, afterCreate: true, gcp: {update: false}}
unsupported: [createIgnoreAlreadyExists]
discover:
  terraform: google_service_account
  attributes: {_name: account_id}
  list:
    call: iam.projects.serviceAccounts.list
    with: {name: "projects/${project}", pageSize: 100}
    items: accounts
    as: {_name: email}
    only: {email: {matches: ".*[.]iam[.]gserviceaccount[.]com"}}
  parts: {_name: "(.*)@.*"}
calls:
  hooks: service_account
  target: {name: &name "projects/${project}/serviceAccounts/${_name}@${projectDomain}.iam.gserviceaccount.com"}
  birth: uniqueId
  create:
    call: iam.projects.serviceAccounts.create
    with: {name: "projects/${project}", body: {accountId: $_name}}
    into: body.serviceAccount
  read:
    call: iam.projects.serviceAccounts.get
    list: {call: iam.projects.serviceAccounts.list, with: {name: "projects/${project}", pageSize: 100}, items: accounts, name: *name}
  status:
    id: name
    name: name
    email: email
    member: "serviceAccount:${item.email}"
    project: $project
    uniqueId: uniqueId
  updates:
    details: {call: iam.projects.serviceAccounts.patch, into: body.serviceAccount, mask: body.updateMask}
    disabled: {call: iam.projects.serviceAccounts.disable, clear: iam.projects.serviceAccounts.enable}
  delete: {call: iam.projects.serviceAccounts.delete}
