kind: ProjectIAMCustomRole
group: cloudplatform.gcp.upbound.io
plural: projectiamcustomroles
versions: [v1beta1]
about: A set of permissions that a project's policies can grant.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
visibility: 2m
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, gcp: false}
  title: {update: settings, reset: ""}
  description: {update: settings, reset: ""}
  permissions: {type: list, of: string, unordered: true, update: settings, reset: [], gcp: includedPermissions}
  stage:
    choices: [ALPHA, BETA, GA, DEPRECATED, DISABLED, EAP]
    default: GA
    reset: GA
    update: settings
    gcp: {otherwise: ALPHA} # the enum's zero, which replies omit
discover:
  terraform: google_project_iam_custom_role
  attributes: {_name: role_id}
  list:
    call: iam.projects.roles.list
    with: {parent: "projects/${project}", view: FULL, pageSize: 1000}
    items: roles
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {name: &name "projects/${project}/roles/${_name}"}
  gone: {deleted: true}
  create:
    call: iam.projects.roles.create
    with: {parent: "projects/${project}", body: {roleId: $_name}}
    into: body.role
    undelete: {call: iam.projects.roles.undelete, with: {name: *name, body: {etag: $item.etag}}}
  read:
    call: iam.projects.roles.get
    list: {call: iam.projects.roles.list, with: {parent: "projects/${project}", view: FULL, pageSize: 1000}, items: roles, name: *name}
  status: {id: name, name: name, project: $project}
  updates:
    settings: {call: iam.projects.roles.patch, into: body, mask: updateMask}
  delete: {call: iam.projects.roles.delete, readsFirst: true} # a second delete is refused as invalid
