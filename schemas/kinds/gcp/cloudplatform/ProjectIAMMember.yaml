kind: ProjectIAMMember
group: cloudplatform.gcp.upbound.io
plural: projectiammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a project.
naming: key
repeat: key
key: [role, member, condition]
uniqueIn: account
accountField: project
global: true
visibility: 2m
disposable: true
rules: gcp.project
fields:
  project: {immutable: true, ref: {to: cloudplatform.Project}}
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  # With an update, any edit counts as one: also the removal of a member, or of the whole.
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
calls:
  target: {resource: $project}
  status: {project: $project}
  policy:
    of: $project
    get: {call: cloudresourcemanager.projects.getIamPolicy, with: {body: {options: {requestedPolicyVersion: 3}}}}
    set: {call: cloudresourcemanager.projects.setIamPolicy, with: {body: {policy: $policy}}}
