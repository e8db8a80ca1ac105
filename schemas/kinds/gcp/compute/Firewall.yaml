kind: Firewall
group: compute.gcp.upbound.io
plural: firewalls
versions: [v1beta1, v1beta2]
about: A rule that allows or denies traffic in a VPC network.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
disposable: true
stakes: {guards: the traffic that it denies, onlyIf: deny}
normalize:
  project: {format: gcpProject}
  allow[*].ports: &all {ifOmitted: []} # no ports means all of them, so it is compared
  deny[*].ports: *all
  logConfig: {when: {enableLogging: true}, ifOmitted: {metadata: INCLUDE_ALL_METADATA}}
checks:
  - unless: {direction: EGRESS} # a rule without sources applies to every address
    atLeastOne: [sourceRanges, sourceTags, sourceServiceAccounts]
    message: give one of sourceRanges, sourceTags and sourceServiceAccounts; for every address, write 0.0.0.0/0
  - exactlyOne: [allow, deny]
  - atMostOne: [sourceTags, sourceServiceAccounts]
  - atMostOne: [sourceTags, targetServiceAccounts]
  - atMostOne: [targetTags, sourceServiceAccounts]
  - atMostOne: [targetTags, targetServiceAccounts]
  - {when: {direction: EGRESS}, forbid: [sourceTags, sourceServiceAccounts]}
fields:
  project: {immutable: true, gcp: false}
  network:
    immutable: true
    required: true
    means: link
    ref: {to: compute.Network, path: selfLink, pins: true}
    gcp: {prefix: "projects/${project}/global/networks/"}
  direction: {choices: [INGRESS, EGRESS], immutable: true, reset: INGRESS}
  params: {type: object, immutable: true, writeOnly: true, fields: {resourceManagerTags: {type: map, of: string}}}
  allow:
    type: list
    unordered: true
    update: settings
    reset: []
    gcp: {member: allowed, names: {protocol: IPProtocol}}
    of: &traffic
      type: object
      fields: {protocol: {required: true, means: caseless}, ports: {type: list, of: string, unordered: true}}
  deny:
    type: list
    unordered: true
    update: settings
    reset: []
    guards: the traffic that it denies
    gcp: {member: denied, names: {protocol: IPProtocol}}
    of: *traffic
  description: {update: settings, reset: ""}
  disabled: {type: boolean, update: settings, reset: false, guards: its effect on traffic, weak: ["true"]}
  priority: {type: integer, update: settings, reset: 1000}
  sourceRanges: {type: list, of: string, unordered: true, update: settings, reset: []}
  destinationRanges: {type: list, of: string, unordered: true, update: settings, reset: [], guards: its limit to some destinations}
  sourceTags: &sources {type: list, of: string, unordered: true, update: settings, reset: []}
  sourceServiceAccounts: *sources
  targetTags: &targets {type: list, of: string, unordered: true, update: settings, reset: [], guards: its limit to some instances}
  targetServiceAccounts: *targets
  enableLogging: {type: boolean, local: true} # `normalize` turns it into logConfig
  logConfig:
    type: object
    byPresence: true
    update: settings
    reset: {enable: false}
    gcp: {switchedBy: enable}
    fields:
      metadata: {required: true, choices: [INCLUDE_ALL_METADATA, EXCLUDE_ALL_METADATA]}
      enable: {type: boolean, internal: true}
discover:
  terraform: google_compute_firewall
  list:
    call: compute.firewalls.list
    with: {project: $project}
    items: items
    as: {_name: name}
    except: {name: {matches: "default-allow-(icmp|internal|rdp|ssh)|gke-.*-[0-9a-f]{8}-.*|k8s-.*"}}
calls:
  target: {project: $project, firewall: $_name}
  operation: {call: compute.globalOperations.get, with: {project: $project, operation: $operation}}
  tokenRecord:
    call: compute.globalOperations.list
    with: {project: $project, filter: 'clientOperationId = "${requestId}"'}
    items: items
    match: {clientOperationId: $requestId, targetId: $item.id}
  birth: id
  read:
    call: compute.firewalls.get
    list: {call: compute.firewalls.list, with: {project: $project}, items: items, name: $_name}
  create: {call: compute.firewalls.insert, with: {project: $project, requestId: $requestId, body: {name: $_name}}, into: body, birth: targetId}
  status:
    id: "projects/${project}/global/firewalls/${_name}"
    project: $project
    selfLink: selfLink
    creationTimestamp: creationTimestamp
  respelled: {destinationRanges: {noneAs: [0.0.0.0/0]}} # Google fills it in for an egress rule
  updates:
    settings: {call: compute.firewalls.patch, with: &write {project: $project, firewall: $_name, requestId: $requestId}, into: body}
  delete: {call: compute.firewalls.delete, with: *write}
