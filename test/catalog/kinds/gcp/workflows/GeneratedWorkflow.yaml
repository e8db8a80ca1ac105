# Only for tests: refold learns the id, and a secret, from the result of the create's operation.
kind: GeneratedWorkflow
group: workflows.gcp.upbound.io
plural: generatedworkflows
versions: [v1beta1]
about: A workflow that stands in for an object with a name of the cloud's choosing.
naming: cloud
repeat: token
uniqueIn: account
accountField: project
global: true
secrets: [revision]
connection: {revision: revision}
fields:
  project: {immutable: true, gcp: false}
calls:
  id: name
  target: {name: $id}
  operation: {call: workflows.projects.locations.operations.get, with: {name: $operation}}
  create:
    call: workflows.projects.locations.workflows.create
    with: {parent: "projects/${project}/locations/europe-west1", workflowId: $token}
    into: body
    secrets: {revision: revisionId}
  read: {call: workflows.projects.locations.workflows.get}
  status: {project: $project}
  delete: {call: workflows.projects.locations.workflows.delete}
