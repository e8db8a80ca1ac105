kind: Router
group: compute.gcp.upbound.io
plural: routers
versions: [v1beta1, v1beta2]
about: A Cloud Router, which holds NAT gateways and BGP sessions.
naming: user
repeat: key
key: [_name, region]
uniqueIn: account
accountField: project
global: true
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, gcp: false}
  region: {immutable: true, required: true, gcp: {member: false, read: $region}}
  network:
    immutable: true
    required: true
    means: link
    ref: {to: compute.Network, path: selfLink, pins: true}
    gcp: {prefix: "projects/${project}/global/networks/"}
  encryptedInterconnectRouter: {type: boolean, immutable: true}
  params: {type: object, immutable: true, writeOnly: true, fields: {resourceManagerTags: {type: map, of: string}}}
  description: {update: settings, reset: ""}
  bgp:
    type: object
    update: settings
    gcp: {names: {advertiseMode: {otherwise: DEFAULT}, keepaliveInterval: {otherwise: 20}}}
    fields:
      asn: {type: integer, required: true}
      advertiseMode: {choices: [DEFAULT, CUSTOM], reset: DEFAULT}
      advertisedGroups: {type: list, of: string, unordered: true, reset: []}
      advertisedIpRanges:
        type: list
        unordered: true
        reset: []
        of: {type: object, fields: {range: {required: true}, description: {reset: ""}}}
      identifierRange: {}
      keepaliveInterval: {type: integer, reset: 20}
  md5AuthenticationKeys:
    type: object
    update: settings
    writeOnly: true
    gcp: "md5AuthenticationKeys[0]"
    fields: {name: {required: true}, key: {required: true, sensitive: true}}
discover:
  terraform: google_compute_router
  regionIn: region
  list: {call: compute.routers.list, with: {project: $project, region: $region}, items: items, as: {_name: name}}
calls:
  target: {project: $project, region: $region, router: $_name}
  operation: {call: compute.regionOperations.get, with: {project: $project, region: $region, operation: $operation}}
  tokenRecord:
    call: compute.regionOperations.list
    with: {project: $project, region: $region, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.routers.get
    list: {call: compute.routers.list, with: {project: $project, region: $region}, items: items, name: $_name}
  create: {call: compute.routers.insert, with: {project: $project, region: $region, requestId: $requestId, body: {name: $_name}}, into: body, birth: targetId}
  status:
    id: "projects/${project}/regions/${region}/routers/${_name}"
    project: $project
    selfLink: selfLink
    creationTimestamp: creationTimestamp
  updates:
    settings: {call: compute.routers.patch, with: &write {project: $project, region: $region, router: $_name, requestId: $requestId}, into: body}
  delete:
    call: compute.routers.delete
    with: *write
    first: # the API would delete them with the router
      - {items: nats, refuse: "the router still has a NAT gateway; delete that first"}
    users: [{items: nats, what: the NAT gateway, id: name}]
