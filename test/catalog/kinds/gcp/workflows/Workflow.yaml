# Only for tests: every write returns a google.longrunning.Operation.
kind: Workflow
group: workflows.gcp.upbound.io
plural: workflows
versions: [v1beta1]
about: A few fields of a workflow in europe-west1.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  description: {update: settings, reset: ""}
  sourceContents: {update: settings, writeOnly: true}
calls:
  target: {name: "projects/${project}/locations/europe-west1/workflows/${_name}"}
  operation: {call: workflows.projects.locations.operations.get, with: {name: $operation}}
  create:
    call: workflows.projects.locations.workflows.create
    with: {parent: "projects/${project}/locations/europe-west1", workflowId: $_name}
    into: body
  read: {call: workflows.projects.locations.workflows.get}
  status: {id: name, project: $project}
  failed: {state: [UNAVAILABLE]}
  updates:
    settings: &patch {call: workflows.projects.locations.workflows.patch, into: body, mask: updateMask}
  tags: {put: *patch}
  delete: {call: workflows.projects.locations.workflows.delete}
