kind: SecretIAMMember
group: secretmanager.gcp.upbound.io
plural: secretiammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a secret.
naming: key
repeat: key
key: [secretId, role, member, condition]
uniqueIn: account
accountField: project
global: true
visibility: 2m
disposable: true
normalize:
  project: {format: gcpProject}
  secretId: {shortNameIn: secrets}
fields:
  project: {immutable: true, gcp: false}
  secretId: {immutable: true, required: true, ref: {to: secretmanager.Secret, path: id}}
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
discover:
  terraform: google_secret_manager_secret_iam_member
  in: {kind: secretmanager.Secret, as: {secretId: _id}}
  list:
    call: secretmanager.projects.secrets.getIamPolicy
    with: {resource: "projects/${project}/secrets/${secretId}", options.requestedPolicyVersion: 3}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
calls:
  target: {resource: &name "projects/${project}/secrets/${secretId}"}
  status: {project: $project, secretId: $secretId}
  iamMember:
    of: *name
    get: {call: secretmanager.projects.secrets.getIamPolicy, with: {resource: *name, options.requestedPolicyVersion: 3}}
    set: {call: secretmanager.projects.secrets.setIamPolicy, into: body.policy}
