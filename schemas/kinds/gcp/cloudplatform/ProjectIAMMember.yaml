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
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, ref: {to: cloudplatform.Project}}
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
  terraform: google_project_iam_member
  list:
    call: cloudresourcemanager.projects.getIamPolicy
    with: {resource: $project, body: {options: {requestedPolicyVersion: 3}}}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
  stockIf: {member: 'deleted:.*|serviceAccount:(service-)?\d+(-compute)?@.*'}
calls:
  target: {resource: $project}
  status: {project: $project}
  iamMember:
    of: $project
    get: {call: cloudresourcemanager.projects.getIamPolicy, with: {resource: $project, body: {options: {requestedPolicyVersion: 3}}}}
    set: {call: cloudresourcemanager.projects.setIamPolicy, into: body.policy}
