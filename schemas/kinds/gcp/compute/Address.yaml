kind: Address
group: compute.gcp.upbound.io
plural: addresses
versions: [v1beta1]
about: A reserved IP address in one region.
naming: user
repeat: key
key: [_name, region]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its IP address}
normalize:
  project: {format: gcpProject}
checks:
  - {when: {addressType: INTERNAL}, forbid: [networkTier]}
fields:
  project: {immutable: true, gcp: false}
  region: {immutable: true, required: true, gcp: {member: false, read: $region}}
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
    ref: {to: compute.Network, path: selfLink, pins: true}
    gcp: {prefix: "projects/${project}/global/networks/"}
  subnetwork:
    immutable: true
    means: link
    ref: {to: compute.Subnetwork, path: selfLink, pins: true}
    gcp: {prefix: "projects/${project}/regions/${region}/subnetworks/"}
  ipCollection: {immutable: true, means: link}
  ipv6EndpointType: {choices: [VM, NETLB], immutable: true}
  networkTier: {choices: [PREMIUM, STANDARD], immutable: true}
discover:
  terraform: google_compute_address
  regionIn: region
  list:
    call: compute.addresses.list
    with: {project: $project, region: $region}
    items: items
    as: {_name: name}
    except: {purpose: NAT_AUTO}
  defaults: {addressType: [EXTERNAL], networkTier: [PREMIUM]}
calls:
  target: {project: $project, region: $region, address: $_name}
  operation: {call: compute.regionOperations.get, with: {project: $project, region: $region, operation: $operation}}
  tokenRecord:
    call: compute.regionOperations.list
    with: {project: $project, region: $region, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.addresses.get
    list: {call: compute.addresses.list, with: {project: $project, region: $region}, items: items, name: $_name}
  create: {call: compute.addresses.insert, with: {project: $project, region: $region, requestId: $requestId, body: {name: $_name}}, into: body, birth: targetId}
  status:
    id: "projects/${project}/regions/${region}/addresses/${_name}"
    project: $project
    addressId: id
    users: users
    selfLink: selfLink
    creationTimestamp: creationTimestamp
    labelFingerprint: labelFingerprint
  pending: {status: [RESERVING]}
  tags:
    create: false # only setLabels sets them
    put:
      call: compute.addresses.setLabels
      with: {project: $project, region: $region, resource: $_name, body: {labelFingerprint: $item.labelFingerprint}}
      into: body
  delete:
    call: compute.addresses.delete
    with: {project: $project, region: $region, address: $_name, requestId: $requestId}
    users: [{items: users, what: the user, name: ., idle: true}]
