kind: RecordSet
group: dns.gcp.upbound.io
plural: recordsets
versions: [v1beta1, v1beta2]
about: The records of one name and type in a managed zone.
naming: key
repeat: key
key: [managedZone, name, type]
deleteFirst: [type] # a CNAME can't stand beside another type
uniqueIn: account
accountField: project
global: true
disposable: true
rules: gcp.RecordSet
checks:
  - endsWith: {name: .}
  - atMostOne: [rrdatas, routingPolicy]
normalize:
  project: {format: gcpProject}
  managedZone: {shortNameIn: managedZones}
  name: {format: lowerCase}
  routingPolicy.enableGeoFencing: {omitIfZero: true}
  routingPolicy.geo: {omitIfZero: true}
  routingPolicy.wrr: {omitIfZero: true}
  # A reference gives a network's path, and Cloud DNS takes only its URL.
  routingPolicy.geo[*].healthCheckedTargets.internalLoadBalancers[*].networkUrl: &url
    replacePrefix: {projects/: "https://www.googleapis.com/compute/v1/projects/"}
  routingPolicy.wrr[*].healthCheckedTargets.internalLoadBalancers[*].networkUrl: *url
  routingPolicy.primaryBackup.primary.internalLoadBalancers[*].networkUrl: *url
  routingPolicy.primaryBackup.backupGeo[*].healthCheckedTargets.internalLoadBalancers[*].networkUrl: *url
fields:
  project: {immutable: true, gcp: false}
  managedZone: {immutable: true, required: true, ref: {to: dns.ManagedZone, pins: true}, gcp: {member: false, read: $managedZone}}
  name: {immutable: true, required: true, means: caseless}
  type:
    immutable: true
    required: true
    choices: [A, AAAA, ALIAS, CAA, CNAME, DNSKEY, DS, HTTPS, IPSECKEY, MX, NAPTR, NS, PTR, SOA, SPF, SRV, SSHFP, SVCB, TLSA, TXT]
  ttl: {type: integer, update: records}
  rrdatas: {type: list, of: string, unordered: true, update: records, givesWayTo: [routingPolicy]}
  routingPolicy:
    type: object
    update: records
    whole: true
    givesWayTo: [rrdatas]
    gcp:
      names:
        geo: geo.items
        enableGeoFencing: geo.enableFencing
        wrr: wrr.items
        primary: primaryTargets
        backupGeo: backupGeoTargets.items
        enableGeoFencingForBackups: backupGeoTargets.enableFencing
        trickleRatio: trickleTraffic
        loadBalancerType: {otherwise: none}
    fields:
      healthCheck: {means: link, ref: {to: compute.HealthCheck, path: id}}
      enableGeoFencing: {type: boolean}
      geo: &geo
        type: list
        unordered: true
        of:
          type: object
          fields:
            location: {required: true}
            rrdatas: &rrdatas {type: list, of: string, unordered: true}
            healthCheckedTargets: &targets
              type: object
              fields:
                externalEndpoints: *rrdatas
                internalLoadBalancers:
                  type: list
                  unordered: true
                  of:
                    type: object
                    fields:
                      ipAddress: {ref: {to: compute.ForwardingRule, path: ipAddress}}
                      ipProtocol: {choices: [tcp, udp]}
                      loadBalancerType: {choices: [none, regionalL4ilb, regionalL7ilb, globalL7ilb]}
                      networkUrl: {means: link, ref: {to: compute.Network, path: id}}
                      port: {}
                      project: {ref: {to: compute.ForwardingRule, path: project}}
                      region: {ref: {to: compute.ForwardingRule, path: region}}
      wrr:
        type: list
        of: {type: object, fields: {weight: {type: number, required: true}, rrdatas: *rrdatas, healthCheckedTargets: *targets}}
      primaryBackup:
        type: object
        fields: {primary: *targets, backupGeo: *geo, enableGeoFencingForBackups: {type: boolean}, trickleRatio: {type: number}}
discover:
  terraform: google_dns_record_set
  in: {kind: dns.ManagedZone, as: {managedZone: _id, name: dnsName}}
  list:
    call: dns.resourceRecordSets.list
    with: {project: $project, managedZone: $managedZone}
    items: rrsets
    except: [{type: [NS, SOA]}, {name: $name}]
    as: {name: name, type: type}
  keep: [ttl]
calls:
  hooks: record_set
  id: "projects/${project}/managedZones/${managedZone}/rrsets/${name}/${type}"
  target: {project: $project, managedZone: $managedZone, name: $name, type: $type}
  create: {call: dns.resourceRecordSets.create, with: {project: $project, managedZone: $managedZone}, into: body}
  read: {call: dns.resourceRecordSets.get}
  status: {project: $project}
  delete: {call: dns.resourceRecordSets.delete}
