kind: ManagedZone
group: dns.gcp.upbound.io
plural: managedzones
versions: [v1beta1, v1beta2]
about: A public or private zone in Cloud DNS.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its records and name servers, forcedBy: forceDestroy}
checks:
  - endsWith: {dnsName: .}
  - atMostOne: [forwardingConfig, peeringConfig]
  - unless: {visibility: private}
    forbid: [privateVisibilityConfig, forwardingConfig, peeringConfig]
    message: "needs visibility: private"
normalize:
  project: {format: gcpProject}
  visibility: {format: lowerCase}
  privateVisibilityConfig.networks[*].networkUrl: &url
    replacePrefix: {projects/: "https://www.googleapis.com/compute/v1/projects/"}
  peeringConfig.targetNetwork.networkUrl: *url
fields:
  project: {immutable: true, gcp: false}
  dnsName: {immutable: true, means: dns}
  visibility: {immutable: true, choices: [public, private], default: public, gcp: {otherwise: public}}
  labels: {type: map, of: string, means: tags, update: tags}
  # Google refuses an empty description. This is the one that upstream gives.
  description: {update: settings, default: Managed by Terraform, reset: Managed by Terraform}
  cloudLoggingConfig:
    type: object
    update: settings
    reset: {enableLogging: false}
    guards: its logging of queries
    fields: {enableLogging: {type: boolean}}
  # It has no reset: a zone whose DS record is still at the registrar stops resolving without DNSSEC.
  dnssecConfig:
    type: object
    update: settings
    guards: its DNSSEC signatures
    weak: ["off"]
    fields:
      kind: {local: true}
      state: {choices: ["off", "on", transfer]}
      nonExistence: {choices: [nsec, nsec3]}
      defaultKeySpecs:
        type: list
        unordered: true
        of:
          type: object
          fields:
            kind: {local: true}
            algorithm: {choices: [ecdsap256sha256, ecdsap384sha384, rsasha1, rsasha256, rsasha512]}
            keyLength: {type: integer}
            keyType: {choices: [keySigning, zoneSigning]}
    gcp: {names: {state: {otherwise: "off"}}}
  privateVisibilityConfig:
    type: object
    update: settings
    reset: {networks: [], gkeClusters: []}
    fields:
      networks:
        type: list
        unordered: true
        of: {type: object, fields: {networkUrl: &network {required: true, means: link, ref: {to: compute.Network, path: selfLink}}}}
      gkeClusters:
        type: list
        unordered: true
        of: {type: object, fields: {gkeClusterName: {required: true, ref: {to: container.Cluster, path: id}}}}
  forwardingConfig:
    type: object
    update: settings
    reset: {}
    whole: true
    fields:
      targetNameServers:
        type: list
        required: true
        unordered: true
        of:
          type: object
          fields: {ipv4Address: {}, ipv6Address: {}, domainName: {}, forwardingPath: {choices: [default, private]}}
    gcp: {names: {forwardingPath: {otherwise: default}}}
  peeringConfig:
    type: object
    update: settings
    reset: {}
    whole: true
    fields: {targetNetwork: {type: object, required: true, fields: {networkUrl: *network}}}
  forceDestroy: {type: boolean, local: true}
discover:
  terraform: google_dns_managed_zone
  list: {call: dns.managedZones.list, with: {project: $project}, items: managedZones, as: {_name: name}}
calls:
  target: {project: $project, managedZone: $_name}
  birth: id
  create: {call: dns.managedZones.create, with: {project: $project, body: {name: $_name}}, into: body}
  read:
    call: dns.managedZones.get
    list: {call: dns.managedZones.list, with: {project: $project}, items: managedZones, name: $_name}
  status:
    id: "projects/${project}/managedZones/${_name}"
    project: $project
    managedZoneId: id
    nameServers: nameServers
    creationTime: creationTime
  updates: # the call replaces the whole zone
    settings: {call: dns.managedZones.update, with: &whole {project: $project, managedZone: $_name, body: $item}, into: body, readsFirst: true}
  tags: {put: {call: dns.managedZones.update, with: *whole, into: body}}
  delete:
    call: dns.managedZones.delete
    readsFirst: true
    first:
      - when: [forceDestroy]
        list: dns.resourceRecordSets.list
        listWith: &page {project: $project, managedZone: $_name, maxResults: 100}
        onePage: true
        items: rrsets
        except: &given [{name: $item.dnsName}, {type: [NS, SOA]}] # Google gives every zone these two
        call: dns.resourceRecordSets.delete
        each: {name: name, type: type}
    users:
      - unless: [forceDestroy]
        list: dns.resourceRecordSets.list
        with: *page
        onePage: true
        items: rrsets
        except: *given
        what: the ${entry.type} record
        name: name
        id: projects/${project}/managedZones/${_name}/rrsets/${entry.name}/${entry.type}
