kind: Network
group: compute.gcp.upbound.io
plural: networks
versions: [v1beta1]
about: A VPC network.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
normalize:
  project: {format: gcpProject}
  bgpAlwaysCompareMed: {notWith: {deleteBgpAlwaysCompareMed: true}}
fields:
  project: {immutable: true, gcp: false}
  autoCreateSubnetworks: {type: boolean, immutable: true, default: true} # without it, the API makes a legacy network
  description: {immutable: true}
  networkProfile: {immutable: true, means: link, gcp: {prefix: "projects/${project}/global/networkProfiles/"}}
  params: {type: object, immutable: true, writeOnly: true, fields: {resourceManagerTags: {type: map, of: string}}}
  deleteDefaultRoutesOnCreate:
    type: boolean
    update: defaultRoutes
    afterCreate: true
    writeOnly: true
    interrupts: deletes its default routes to the internet
    gcp: false
  routingMode: {choices: [GLOBAL, REGIONAL], update: routing, reset: REGIONAL, gcp: routingConfig.routingMode}
  bgpBestPathSelectionMode:
    choices: [LEGACY, STANDARD]
    update: routing
    reset: LEGACY
    gcp: {member: routingConfig.bgpBestPathSelectionMode, otherwise: LEGACY}
  bgpAlwaysCompareMed: {type: boolean, update: routing, reset: false, gcp: routingConfig.bgpAlwaysCompareMed}
  deleteBgpAlwaysCompareMed: {type: boolean, local: true}
  bgpInterRegionCost:
    choices: [DEFAULT, ADD_COST_TO_MED]
    update: routing
    reset: DEFAULT
    gcp: {member: routingConfig.bgpInterRegionCost, otherwise: DEFAULT}
  mtu: {type: integer, update: mtu, reset: 1460, gcp: {otherwise: 1460}}
  enableUlaInternalIpv6: {type: boolean, update: ipv6} # it can't be turned off
  internalIpv6Range: {immutable: true, means: cidr}
  networkFirewallPolicyEnforcementOrder:
    choices: [AFTER_CLASSIC_FIREWALL, BEFORE_CLASSIC_FIREWALL]
    update: firewallOrder
    reset: AFTER_CLASSIC_FIREWALL
    gcp: {otherwise: AFTER_CLASSIC_FIREWALL}
discover:
  terraform: google_compute_network
  list: {call: compute.networks.list, with: {project: $project}, items: items, as: {_name: name}, stock: {name: default}}
  keep: [autoCreateSubnetworks]
calls:
  target: {project: $project, network: $_name}
  operation: {call: compute.globalOperations.get, with: {project: $project, operation: $operation}}
  tokenRecord:
    call: compute.globalOperations.list
    with: {project: $project, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.networks.get
    list: {call: compute.networks.list, with: {project: $project}, items: items, name: $_name}
  create:
    call: compute.networks.insert
    with: {project: $project, requestId: $requestId, body: {name: $_name}}
    into: body
    birth: targetId
    alongWith: {body.routingConfig: {body.routingConfig.routingMode: REGIONAL}}
  status:
    id: "projects/${project}/global/networks/${_name}"
    project: $project
    selfLink: selfLink
    gatewayIpv4: gatewayIPv4
    networkId: id
    numericId: id
  updates:
    defaultRoutes: # Google names the routes that it makes, so a route that a person added stays
      readsFirst: true
      first:
        - when: [deleteDefaultRoutesOnCreate]
          list: compute.routes.list
          listWith: {project: $project}
          items: items
          only: [{network: $item.selfLink}, {destRange: [0.0.0.0/0, "::/0"]}, {name: {matches: default-route-.*}}]
          call: compute.routes.delete
          with: {project: $project}
          each: {route: name}
    mtu: &patch {call: compute.networks.patch, with: &write {project: $project, network: $_name, requestId: $requestId}, into: body}
    ipv6: *patch
    firewallOrder: *patch
    routing:
      call: compute.networks.patch
      with: *write
      into: body
      readsFirst: true
      alongWith: {body.routingConfig: {body.routingConfig.routingMode: $item.routingConfig.routingMode}}
  delete:
    call: compute.networks.delete
    with: *write
    users: # GKE makes rules of its own, which go with its cluster
      - {list: compute.firewalls.list, with: {project: $project}, items: items, only: {network: $item.selfLink}, what: the firewall rule, id: name, idle: true}
