# Only for tests: every write returns an operation in Compute Engine's own shape.
kind: Network
group: compute.gcp.upbound.io
plural: networks
versions: [v1beta1]
about: One field of a VPC network.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
fields:
  project: {immutable: true, gcp: false}
  mtu: {type: integer, update: settings}
calls:
  target: {project: $project, network: $_name}
  operation: {call: compute.globalOperations.get, with: {project: $project, operation: $operation}}
  create: {call: compute.networks.insert, with: {project: $project, body: {name: $_name}}, into: body}
  read: {call: compute.networks.get}
  status: {project: $project}
  updates:
    settings: {call: compute.networks.patch, into: body}
  delete: {call: compute.networks.delete}
