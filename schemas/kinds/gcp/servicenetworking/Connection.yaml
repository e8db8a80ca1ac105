kind: Connection
group: servicenetworking.gcp.upbound.io
plural: connections
versions: [v1beta1]
about: A private connection from a VPC network to a service, such as Cloud SQL.
naming: key
repeat: key
key: [network, service]
uniqueIn: account
accountField: project
global: true
rules: gcp.Connection
normalize:
  service: {stripPrefix: services/}
fields:
  project: {internal: true} # the rules take it from the network
  network: {immutable: true, required: true, ref: {to: compute.Network, path: id, pins: true}, gcp: false}
  service: {immutable: true, required: true, gcp: false}
  reservedPeeringRanges: {type: list, of: string, unordered: true, required: true, update: ranges, ref: {to: compute.GlobalAddress, pins: true}}
  deletionPolicy: {choices: [DELETE, ABANDON, ""], local: true}
  updateOnCreationFail: {type: boolean, local: true}
calls:
  hooks: service_connection
  id: $connectionId
  operation: {call: servicenetworking.operations.get, with: {name: $operation}}
  create:
    call: servicenetworking.services.connections.create
    with: {parent: &service "services/${service}", body: {network: $consumer}}
    into: body
    overwrites: true
  read: {call: servicenetworking.services.connections.list, with: {parent: *service, network: $consumer}, items: connections}
  status: {network: $network, service: $service, peering: peering}
  updates:
    ranges: # without `force`, no range can be removed
      call: servicenetworking.services.connections.patch
      with: {name: "services/${service}/connections/-", force: true, body: {network: $consumer}}
      into: body
      mask: updateMask
  delete:
    call: servicenetworking.services.connections.deleteConnection
    with: {name: "services/${service}/connections/${item.peering}", body: {consumerNetwork: $consumer}}
    readsFirst: true
