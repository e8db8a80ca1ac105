kind: Zone
group: route53.aws.upbound.io
plural: zones
versions: [v1beta1]
about: A public or private DNS zone.
naming: cloud
repeat: token
uniqueIn: account
global: true
tagging: always
visibility: 2m
stakes: {holds: its records and name servers, forcedBy: forceDestroy}
fields:
  name: {shared: true, immutable: true, required: true, means: dns}
  delegationSetId: {immutable: true, ref: {to: route53.DelegationSet}}
  comment: {update: comment, reset: "", aws: {create: HostedZoneConfig.Comment, read: Config.Comment}}
  vpc:
    type: list
    unordered: true
    update: vpcs
    grants: its records to those VPCs
    of: {type: object, fields: {vpcId: {ref: {to: ec2.VPC, path: id}}, vpcRegion: {}}}
    aws: {create: false, read: VPCs, names: {vpcId: VPCId, vpcRegion: VPCRegion}}
  enableAcceleratedRecovery: {type: boolean, update: recovery, afterCreate: true, reset: false}
  forceDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_route53_zone
  list: {call: ListHostedZones, items: HostedZones, as: {_id: Id}, except: {LinkedService.ServicePrincipal: {matches: ".+"}}}
  parts: {_id: ".*/(.*)"}
calls:
  hooks: route53.Zone
  id: Id
  target: {Id: $id}
  showsToken: CallerReference # CreateHostedZone takes no tags
  tags:
    create: false
    read: ResourceTagSet.Tags
    set: ChangeTagsForResource
    remove: ChangeTagsForResource
    with: {ResourceType: hostedzone, ResourceId: $id}
    member: AddTags
    keys: RemoveTagKeys
    perCall: 10
  create:
    call: CreateHostedZone
    # Upstream's default comment. As the field's `default`, its reset would remove it again.
    with: {CallerReference: $token, HostedZoneConfig: {Comment: Managed by Terraform}}
    id: HostedZone.Id
  also:
    - {call: ListTagsForResource, with: {ResourceType: hostedzone, ResourceId: $id}}
  pending:
    Features.AcceleratedRecoveryStatus: [ENABLING_HOSTED_ZONE_LOCKED, DISABLING, DISABLING_HOSTED_ZONE_LOCKED]
  status:
    arn: "arn:${partition}:route53:::hostedzone/${id}"
    zoneId: Id
    nameServers: DelegationSet.NameServers
    primaryNameServer: "DelegationSet.NameServers[0]"
  switches:
    enableAcceleratedRecovery:
      {at: Features.AcceleratedRecoveryStatus, trueFor: [ENABLING, ENABLING_HOSTED_ZONE_LOCKED, ENABLED]}
  updates:
    comment: {call: UpdateHostedZoneComment}
    recovery: {call: UpdateHostedZoneFeatures, with: {HostedZoneId: $id}}
  delete:
    call: DeleteHostedZone
    first:
      - only: {Features.AcceleratedRecoveryStatus: [ENABLED, DISABLE_FAILED]}
        call: UpdateHostedZoneFeatures
        with: {HostedZoneId: $id, EnableAcceleratedRecovery: false}
    blocked: {code: HostedZoneNotEmpty, advice: "the zone holds records: delete them, or set forceDestroy: true and delete again. Turn any DNSSEC signing off yourself. Applying its manifest calls the deletion off"}
    users: [] # the hook finds them all
