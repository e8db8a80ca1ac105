kind: ProjectService
group: cloudplatform.gcp.upbound.io
plural: projectservices
versions: [v1beta1]
about: Enables an API in a project. Deleting it disables the API only with disableOnDestroy.
naming: key
repeat: key
key: [service]
uniqueIn: account
accountField: project
global: true
visibility: 2m
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, ref: {to: cloudplatform.Project}, gcp: false}
  service: {immutable: true, required: true, gcp: {member: false, read: $service}}
  disableOnDestroy: {type: boolean, local: true}
  disableDependentServices: {type: boolean, local: true, gcp: {delete: disableDependentServices}}
discover:
  terraform: google_project_service
  list:
    call: serviceusage.services.list
    with: {parent: "projects/${project}", filter: "state:ENABLED", pageSize: 200}
    items: services
    as: {service: name}
  parts: {service: ".*/(.*)"}
calls:
  id: "${project}/${service}"
  target: {name: "projects/${project}/services/${service}"}
  gone: {state: [DISABLED]}
  operation: {call: serviceusage.operations.get, with: {name: $operation}}
  create: {call: serviceusage.services.enable}
  read:
    call: serviceusage.services.get
    list:
      call: serviceusage.services.list
      with: {parent: "projects/${project}", filter: "state:ENABLED", pageSize: 200}
      items: services
      name: $service
  status: {project: $project}
  delete: {call: serviceusage.services.disable, into: body, keptBy: {unless: [disableOnDestroy]}}
