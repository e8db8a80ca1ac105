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
normalize:
  network: # it becomes its bare name, so that each connection has one key
    matching:
      '(.*?/)?projects/([^/]*)/(.*/)?([^/]*)': {project: '\2', network: '\4'}
      '.*/([^/]*)': {network: '\1'}
  service: {stripPrefix: services/}
fields:
  project: {internal: true} # `normalize` takes it from the network
  network: {immutable: true, required: true, ref: {to: compute.Network, path: id, pins: true}, gcp: {member: false, read: $network}}
  service: {immutable: true, required: true, gcp: {member: false, read: $service}}
  reservedPeeringRanges: {type: list, of: string, unordered: true, required: true, update: ranges, ref: {to: compute.GlobalAddress, pins: true}}
  deletionPolicy: {choices: [DELETE, ABANDON, ""], local: true}
  updateOnCreationFail: {type: boolean, local: true}
discover:
  terraform: google_service_networking_connection
  in: {kind: compute.Network, as: {network: _id}}
  list:
    call: servicenetworking.services.connections.list
    with: {parent: services/servicenetworking.googleapis.com, network: "projects/${number}/global/networks/${network}"}
    items: connections
    as: {network: $network}
    gives: {service: servicenetworking.googleapis.com}
calls:
  lookups: # the API names a network by its project's number
    number: {call: cloudresourcemanager.projects.get, with: {projectId: $project}, at: projectNumber}
  id: "projects%2F${projectInUrl}%2Fglobal%2Fnetworks%2F${network}:${service}"
  operation: {call: servicenetworking.operations.get, with: {name: $operation}}
  create:
    call: servicenetworking.services.connections.create
    with: {parent: &service "services/${service}", body: {network: &consumer "projects/${number}/global/networks/${network}"}}
    into: body
    overwrites: true
  read: {call: servicenetworking.services.connections.list, with: {parent: *service, network: *consumer}, items: connections}
  status: {peering: peering}
  updates:
    ranges: # without `force`, no range can be removed
      call: servicenetworking.services.connections.patch
      with: {name: "services/${service}/connections/-", force: true, body: {network: *consumer}}
      into: body
      mask: updateMask
  delete:
    call: servicenetworking.services.connections.deleteConnection
    with: {name: "services/${service}/connections/${item.peering}", body: {consumerNetwork: *consumer}}
    readsFirst: true
