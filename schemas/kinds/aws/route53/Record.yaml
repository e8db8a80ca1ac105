kind: Record
group: route53.aws.upbound.io
plural: records
versions: [v1beta1, v1beta2]
about: The DNS records of one name and type. A name outside the zone's is taken as relative to it.
naming: key
repeat: key
key: [zoneId, name, type, setIdentifier]
# Two keys can clash in Route 53: a relative and a full name may be the same record, and a CNAME
# can't share its name with another type.
deleteFirst: [name, type, setIdentifier]
uniqueIn: account
global: true
checks:
  - atMostOne: [alias, records]
  - atMostOne: [alias, ttl]
fields:
  zoneId: {immutable: true, required: true, ref: {to: route53.Zone, pins: true}, aws: {member: false, read: $zoneId}}
  name: {immutable: true, means: dns, aws: {read: $name}}
  type: {immutable: true, required: true}
  setIdentifier: {immutable: true, reset: ""}
  ttl: {type: integer, update: set, givesWayTo: [alias], aws: TTL}
  records: {type: list, givesWayTo: [alias], of: string, unordered: true, update: set, ref: {to: ec2.EIP, path: publicIp}, aws: false}
  alias:
    type: object
    update: set
    givesWayTo: [records]
    fields: {name: {means: dns}, zoneId: {}, evaluateTargetHealth: {type: boolean, reset: false}}
    aws: {member: AliasTarget, names: {name: DNSName, zoneId: HostedZoneId}}
  healthCheckId: {update: set, reset: "", ref: {to: route53.HealthCheck}}
  multivalueAnswerRoutingPolicy: {type: boolean, update: set, reset: false, aws: MultiValueAnswer}
  weightedRoutingPolicy: {type: object, update: set, fields: {weight: {type: integer}}, aws: .}
  latencyRoutingPolicy: {type: object, update: set, fields: {region: {}}, aws: .}
  failoverRoutingPolicy: {type: object, update: set, fields: {type: {}}, aws: {member: ., names: {type: Failover}}}
  cidrRoutingPolicy: {type: object, update: set, fields: {collectionId: {}, locationName: {}}, aws: CidrRoutingConfig}
  geolocationRoutingPolicy:
    type: object
    update: set
    whole: true
    fields: {continent: {}, country: {}, subdivision: {}}
    aws: {member: GeoLocation, names: {continent: ContinentCode, country: CountryCode, subdivision: SubdivisionCode}}
  geoproximityRoutingPolicy:
    type: object
    update: set
    whole: true
    fields:
      awsRegion: {}
      localZoneGroup: {}
      bias: {type: integer}
      coordinates: {type: list, of: {type: object, fields: {latitude: {}, longitude: {}}}}
    aws: {member: GeoProximityLocation, names: {awsRegion: AWSRegion, coordinates: {single: true}}}
  allowOverwrite:
    type: boolean
    local: true
    warning: "has no effect: an existing record set is a Conflict until you adopt it, with `apply --adopt` or `refold approve`"
discover:
  terraform: aws_route53_record
  in: {kind: route53.Zone, as: {zoneId: _id}}
  list:
    call: ListResourceRecordSets
    with: {HostedZoneId: $zoneId}
    items: ResourceRecordSets
    except: [{Type: [NS, SOA]}, {Name: "$shown.ResourceRecordSets[0].Name"}] # the apex comes first
    as: {name: Name, type: Type, setIdentifier: SetIdentifier}
  coveredBy: {kind: route53.Record, by: fqdn, same: {fqdn: fqdn, zoneId: zoneId, type: type, setIdentifier: setIdentifier}}
  keep: [ttl, weightedRoutingPolicy.weight, alias.evaluateTargetHealth]
calls:
  hooks: route53.Record
  id: $recordId
  status: {fqdn: $fqdn}
