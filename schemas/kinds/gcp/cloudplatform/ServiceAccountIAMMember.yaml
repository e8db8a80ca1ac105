kind: ServiceAccountIAMMember
group: cloudplatform.gcp.upbound.io
plural: serviceaccountiammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a service account.
naming: key
repeat: key
key: [serviceAccountId, role, member, condition]
uniqueIn: world
accountField: project
global: true
visibility: 2m
disposable: true
checks:
  - {matches: {serviceAccountId: '.*@.*'}, message: write one of EMAIL and projects/PROJECT/serviceAccounts/EMAIL}
normalize:
  serviceAccountId: # the address tells the project, except for the accounts that Google makes
    format: lowerCase
    matching:
      '(.*/)?([^/@]*@([^/.]*)\.iam\.gserviceaccount\.com)': {project: '\3', serviceAccountId: 'projects/\3/serviceAccounts/\2'}
      '(.*/)?([^/@]*@([^/.]*)\.([^/]*)\.iam\.gserviceaccount\.com)':
        {project: '\4:\3', serviceAccountId: 'projects/\4:\3/serviceAccounts/\2'}
      '(.*/)?([^/]+)': {project: '-', serviceAccountId: 'projects/-/serviceAccounts/\2'}
fields:
  serviceAccountId: {immutable: true, required: true, ref: {to: cloudplatform.ServiceAccount, path: id}}
  project: {internal: true} # `normalize` takes it from the account's address
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  # `update` and `reset` make the removal of a member, or of the whole condition, count as an edit.
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
discover:
  terraform: google_service_account_iam_member
  in: serviceAccountId
  list:
    call: iam.projects.serviceAccounts.getIamPolicy
    with: {resource: $serviceAccountId, options.requestedPolicyVersion: 3}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
calls:
  target: {resource: $serviceAccountId}
  status: {serviceAccountId: $serviceAccountId}
  iamMember:
    of: $serviceAccountId
    get: {call: iam.projects.serviceAccounts.getIamPolicy, with: {resource: $serviceAccountId, options.requestedPolicyVersion: 3}}
    set: {call: iam.projects.serviceAccounts.setIamPolicy, into: body.policy}
