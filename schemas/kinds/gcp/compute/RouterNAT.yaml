kind: RouterNAT
group: compute.gcp.upbound.io
plural: routernats
versions: [v1beta1, v1beta2]
about: A Cloud NAT gateway, which is an entry of a router.
naming: user
repeat: key
key: [_name, region, router]
uniqueIn: account
accountField: project
global: true
normalize:
  project: {format: gcpProject}
checks:
  - atMostOne: [natIps, initialNatIps]
  - atMostOne: [enableDynamicPortAllocation, enableEndpointIndependentMapping]
  - {when: {natIpAllocateOption: AUTO_ONLY}, forbid: [natIps, initialNatIps]}
  - {when: {sourceSubnetworkIpRangesToNat: LIST_OF_SUBNETWORKS}, require: [subnetwork]}
fields:
  project: {immutable: true, gcp: false}
  region: {immutable: true, required: true, gcp: {member: false, read: $region}}
  router: {immutable: true, required: true, ref: {to: compute.Router, pins: true}, gcp: {member: false, read: $router}}
  type: {choices: [PUBLIC, PRIVATE], immutable: true, gcp: {otherwise: PUBLIC}}
  endpointTypes: {type: list, of: string, immutable: true}
  natIpAllocateOption: {choices: [AUTO_ONLY, MANUAL_ONLY], update: settings}
  natIps:
    type: list
    of: string
    unordered: true
    means: link
    update: settings
    reset: []
    ref: {to: compute.Address, path: selfLink, pins: true}
    gcp: &addresses {prefix: &address "projects/${project}/regions/${region}/addresses/"}
  initialNatIps: {type: list, of: string, means: link, local: true, gcp: {create: natIps, prefix: *address}}
  drainNatIps: {type: list, of: string, unordered: true, means: link, update: settings, reset: [], gcp: *addresses}
  autoNetworkTier: {choices: [PREMIUM, STANDARD], update: settings}
  sourceSubnetworkIpRangesToNat:
    required: true
    choices: [ALL_SUBNETWORKS_ALL_IP_RANGES, ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES, LIST_OF_SUBNETWORKS]
    update: settings
  subnetwork:
    type: list
    unordered: true
    update: settings
    whole: true
    reset: []
    gcp: {member: subnetworks, names: {name: &subnetworks {prefix: "projects/${project}/regions/${region}/subnetworks/"}}}
    of:
      type: object
      fields:
        name: {required: true, means: link, ref: {to: compute.Subnetwork, pins: true}}
        sourceIpRangesToNat: {type: list, of: string, unordered: true, required: true}
        secondaryIpRangeNames: {type: list, of: string, unordered: true}
  sourceSubnetworkIpRangesToNat64: {choices: [ALL_IPV6_SUBNETWORKS, LIST_OF_IPV6_SUBNETWORKS], update: settings, clears: true}
  nat64Subnetwork:
    type: list
    unordered: true
    update: settings
    reset: []
    gcp: {member: nat64Subnetworks, names: {name: *subnetworks}}
    of: {type: object, fields: {name: {required: true, means: link}}}
  enableDynamicPortAllocation: &switch {type: boolean, update: settings, reset: false}
  enableEndpointIndependentMapping: *switch
  minPortsPerVm: {type: integer, update: settings} # the defaults depend on the allocation
  maxPortsPerVm: {type: integer, update: settings, reset: 0}
  icmpIdleTimeoutSec: &short {type: integer, update: settings, reset: 30, gcp: {otherwise: 30}}
  udpIdleTimeoutSec: *short
  tcpTransitoryIdleTimeoutSec: *short
  tcpEstablishedIdleTimeoutSec: {type: integer, update: settings, reset: 1200, gcp: {otherwise: 1200}}
  tcpTimeWaitTimeoutSec: {type: integer, update: settings, reset: 120, gcp: {otherwise: 120}}
  logConfig:
    type: object
    update: settings
    reset: {enable: false}
    fields:
      enable: {type: boolean, required: true}
      filter: {required: true, choices: [ALL, ERRORS_ONLY, TRANSLATIONS_ONLY]}
  rules:
    type: list
    unordered: true
    update: settings
    whole: true
    reset: []
    gcp:
      names:
        sourceNatActiveIps: *addresses
        sourceNatDrainIps: *addresses
        sourceNatActiveRanges: *subnetworks
        sourceNatDrainRanges: *subnetworks
    of:
      type: object
      fields:
        ruleNumber: {type: integer, required: true}
        match: {required: true}
        description: {}
        action:
          type: object
          fields:
            sourceNatActiveIps: {type: list, of: string, unordered: true, means: link, ref: {to: compute.Address, path: selfLink, pins: true}}
            sourceNatActiveRanges: {type: list, of: string, unordered: true, means: link, ref: {to: compute.Subnetwork, path: selfLink, pins: true}}
            sourceNatDrainIps: &links {type: list, of: string, unordered: true, means: link}
            sourceNatDrainRanges: *links
discover:
  terraform: google_compute_router_nat
  in: {kind: compute.Router, as: {router: _id, region: region}}
  list:
    call: compute.routers.get
    with: {project: $project, region: $region, router: $router}
    items: nats
    as: {_name: name}
calls:
  hooks: router_nat
  target: {project: $project, region: $region, router: $router}
  operation: {call: compute.regionOperations.get, with: {project: $project, region: $region, operation: $operation}}
  read: {call: compute.routers.get}
  status: {id: "${project}/${region}/${router}/${_name}", project: $project}
