kind: Subnetwork
group: compute.gcp.upbound.io
plural: subnetworks
versions: [v1beta1, v1beta2]
about: A range of addresses in one region of a VPC network.
naming: user
repeat: key
key: [_name, region]
uniqueIn: account
accountField: project
global: true
normalize:
  project: {format: gcpProject}
checks:
  - {when: {purpose: [REGIONAL_MANAGED_PROXY, GLOBAL_MANAGED_PROXY, INTERNAL_HTTPS_LOAD_BALANCER]}, forbid: [logConfig]}
fields:
  project: {immutable: true, gcp: false}
  region: {immutable: true, required: true, gcp: {member: false, read: $region}}
  network:
    immutable: true
    required: true
    means: link
    ref: {to: compute.Network, pins: true}
    gcp: {prefix: "projects/${project}/global/networks/"}
  description: {immutable: true}
  externalIpv6Prefix: {immutable: true, means: cidr}
  internalIpv6Prefix: {immutable: true, means: cidr}
  reservedInternalRange: {immutable: true, means: link}
  resolveSubnetMask: {immutable: true}
  params: {type: object, immutable: true, writeOnly: true, fields: {resourceManagerTags: {type: map, of: string}}}
  ipCidrRange: {means: cidr, update: expand}
  secondaryIpRange:
    type: list
    unordered: true
    update: ranges
    reset: []
    gcp: secondaryIpRanges
    of:
      type: object
      fields: {rangeName: {required: true}, ipCidrRange: {means: cidr}, reservedInternalRange: {means: link}}
  sendSecondaryIpRangeIfEmpty: {type: boolean, local: true}
  privateIpGoogleAccess: {type: boolean, update: googleAccess, reset: false}
  stackType: {choices: [IPV4_ONLY, IPV4_IPV6, IPV6_ONLY], update: stack, reset: IPV4_ONLY, gcp: {otherwise: IPV4_ONLY}}
  ipv6AccessType: {choices: [EXTERNAL, INTERNAL], update: stack}
  ipCollection: {means: link, update: stack}
  privateIpv6GoogleAccess: {update: ipv6GoogleAccess, reset: DISABLE_GOOGLE_ACCESS, gcp: {otherwise: DISABLE_GOOGLE_ACCESS}}
  purpose: {update: purpose, gcp: {otherwise: PRIVATE}}
  role: {choices: [ACTIVE, BACKUP], update: role}
  allowSubnetCidrRoutesOverlap: {type: boolean, update: overlap, reset: false}
  logConfig:
    type: object
    byPresence: true
    update: logs
    reset: {enable: false}
    gcp: {switchedBy: enable, names: {filterExpr: {otherwise: "true"}}}
    fields:
      enable: {type: boolean, internal: true}
      aggregationInterval:
        choices: [INTERVAL_5_SEC, INTERVAL_30_SEC, INTERVAL_1_MIN, INTERVAL_5_MIN, INTERVAL_10_MIN, INTERVAL_15_MIN]
        reset: INTERVAL_5_SEC
      filterExpr: {reset: "true"}
      flowSampling: {type: number, reset: 0.5}
      metadata: {choices: [INCLUDE_ALL_METADATA, EXCLUDE_ALL_METADATA, CUSTOM_METADATA], reset: INCLUDE_ALL_METADATA}
      metadataFields: {type: list, of: string, unordered: true, reset: []}
discover:
  terraform: google_compute_subnetwork
  regionIn: region
  list:
    call: compute.subnetworks.list
    with: {project: $project, region: $region}
    items: items
    as: {_name: name}
    except: {name: default}
  defaults: {purpose: [PRIVATE]}
calls:
  hooks: subnetwork
  target: {project: $project, region: $region, subnetwork: $_name}
  operation: {call: compute.regionOperations.get, with: {project: $project, region: $region, operation: $operation}}
  tokenRecord:
    call: compute.regionOperations.list
    with: {project: $project, region: $region, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.subnetworks.get
    list: {call: compute.subnetworks.list, with: {project: $project, region: $region}, items: items, name: $_name}
  create:
    call: compute.subnetworks.insert
    with: {project: $project, region: $region, requestId: $requestId, body: {name: $_name}}
    into: body
    birth: targetId
    alongWith: &metadata {body.logConfig: {body.logConfig.metadata: INCLUDE_ALL_METADATA}} # upstream's default
  status:
    id: "projects/${project}/regions/${region}/subnetworks/${_name}"
    project: $project
    selfLink: selfLink
    creationTimestamp: creationTimestamp
    gatewayAddress: gatewayAddress
    ipv6CidrRange: ipv6CidrRange
    ipv6GceEndpoint: ipv6GceEndpoint
    state: state
    subnetworkId: id
  updates: # a patch takes one change
    expand: {call: compute.subnetworks.expandIpCidrRange, with: &write {project: $project, region: $region, subnetwork: $_name, requestId: $requestId}, into: body}
    googleAccess: {call: compute.subnetworks.setPrivateIpGoogleAccess, with: *write, into: body}
    stack: &patch
      call: compute.subnetworks.patch
      with: &guarded {project: $project, region: $region, subnetwork: $_name, requestId: $requestId, body: {fingerprint: $item.fingerprint}}
      into: body
      readsFirst: true
    ipv6GoogleAccess: *patch
    purpose: *patch
    role: *patch
    overlap: *patch
    logs:
      call: compute.subnetworks.patch
      with: *guarded
      into: body
      readsFirst: true
      alongWith: *metadata
      onlyIf: {body.logConfig.metadata: {parameter: body.logConfig.enable, is: [true]}}
  delete: {call: compute.subnetworks.delete, with: *write}
