kind: GlobalAddress
group: compute.gcp.upbound.io
plural: globaladdresses
versions: [v1beta1]
about: A reserved global IP address, or a range for private services.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its IP address}
normalize:
  project: {format: gcpProject}
checks:
  - {when: {purpose: VPC_PEERING}, require: [addressType, network, prefixLength]}
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  address: {immutable: true}
  addressType: {choices: [EXTERNAL, INTERNAL], immutable: true, gcp: {otherwise: EXTERNAL}}
  description: {immutable: true}
  ipVersion: {choices: [IPV4, IPV6], immutable: true, gcp: {otherwise: IPV4}}
  prefixLength: {type: integer, immutable: true}
  purpose:
    immutable: true
    choices: [DNS_RESOLVER, GCE_ENDPOINT, IPSEC_INTERCONNECT, NAT_AUTO, PASSTHROUGH_LOAD_BALANCER_AVAILABILITY_GROUP0,
      PASSTHROUGH_LOAD_BALANCER_AVAILABILITY_GROUP1, PRIVATE_SERVICE_CONNECT, SERVERLESS, SHARED_LOADBALANCER_VIP, VPC_PEERING]
  network:
    immutable: true
    means: link
    ref: {to: compute.Network, path: id, pins: true}
    gcp: {prefix: "projects/${project}/global/networks/"}
discover:
  terraform: google_compute_global_address
  list: {call: compute.globalAddresses.list, with: {project: $project}, items: items, as: {_name: name}}
  defaults: {addressType: [EXTERNAL]}
calls:
  target: {project: $project, address: $_name}
  operation: {call: compute.globalOperations.get, with: {project: $project, operation: $operation}}
  tokenRecord:
    call: compute.globalOperations.list
    with: {project: $project, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.globalAddresses.get
    list: {call: compute.globalAddresses.list, with: {project: $project}, items: items, name: $_name}
  create: {call: compute.globalAddresses.insert, with: {project: $project, requestId: $requestId, body: {name: $_name}}, into: body, birth: targetId}
  status:
    id: "projects/${project}/global/addresses/${_name}"
    project: $project
    selfLink: selfLink
    creationTimestamp: creationTimestamp
    labelFingerprint: labelFingerprint
  pending: {status: [RESERVING]}
  tags:
    create: false # only setLabels sets them
    put:
      call: compute.globalAddresses.setLabels
      with: {project: $project, resource: $_name, body: {labelFingerprint: $item.labelFingerprint}}
      into: body
  delete:
    call: compute.globalAddresses.delete
    with: {project: $project, address: $_name, requestId: $requestId}
    users: [{items: users, what: the user, name: ., idle: true}]
