kind: LB
group: elbv2.aws.upbound.io
plural: lbs
versions: [v1beta1, v1beta2]
about: An application, network or gateway load balancer.
naming: cloud
repeat: key
key: [name]
tagging: always
visibility: 2m
rules: elbv2.LB
# Manifests from Crossplane have the defaults of every type, and each type refuses the others'.
normalize:
  clientKeepAlive: &application {notWith: {loadBalancerType: [network, gateway]}}
  connectionLogs: *application
  desyncMitigationMode: *application
  dropInvalidHeaderFields: *application
  enableHttp2: *application
  enableTlsVersionAndCipherSuiteHeaders: *application
  enableWafFailOpen: *application
  enableXffClientPort: *application
  healthCheckLogs: *application
  idleTimeout: *application
  preserveHostHeader: *application
  xffHeaderProcessingMode: *application
  dnsRecordClientRoutingPolicy: &network {onlyWith: {loadBalancerType: [network]}}
  enablePrefixForIpv6SourceNat: *network
  enforceSecurityGroupInboundRulesOnPrivateLinkTraffic: *network
  secondaryIpsAutoAssignedPerSubnet: *network
  accessLogs: &not-gateway {notWith: {loadBalancerType: [gateway]}}
  enableZonalShift: *not-gateway
  enableCrossZoneLoadBalancing: {onlyWith: {loadBalancerType: [network, gateway]}}
fields:
  name: {immutable: true, default: $name, aws: {read: LoadBalancerName}}
  loadBalancerType: {choices: [application, network, gateway], immutable: true, reset: application, aws: Type}
  internal: {type: boolean, immutable: true, aws: {member: Scheme, read: false}}
  customerOwnedIpv4Pool: {immutable: true}
  securityGroups:
    type: list
    of: string
    unordered: true
    update: securityGroups
    grants: the traffic that those groups allow
    ref: {to: ec2.SecurityGroup, name: securityGroupRefs, selector: securityGroupSelector, pins: true}
  enforceSecurityGroupInboundRulesOnPrivateLinkTraffic:
    choices: ["on", "off"]
    update: securityGroups
    afterCreate: true
    reset: "on"
    guards: the filtering of PrivateLink traffic
    weak: ["off"]
    aws: {otherwise: "on"}
  subnets:
    type: list
    of: string
    unordered: true
    update: subnets
    givesWayTo: [subnetMapping]
    ref: {to: ec2.Subnet, name: subnetRefs, selector: subnetSelector, pins: true}
    aws: {read: "AvailabilityZones[*].SubnetId"}
  subnetMapping:
    type: list
    of:
      type: object
      fields:
        subnetId: {ref: {to: ec2.Subnet, pins: true}}
        allocationId: {}
        ipv6Address: {}
        privateIpv4Address: {}
    unordered: true
    update: subnets
    givesWayTo: [subnets]
    aws:
      member: SubnetMappings
      read: AvailabilityZones
      names:
        allocationId: {read: "LoadBalancerAddresses[0].AllocationId"}
        ipv6Address: {member: IPv6Address, read: "LoadBalancerAddresses[0].IPv6Address"}
        privateIpv4Address: {member: PrivateIPv4Address, read: "LoadBalancerAddresses[0].PrivateIPv4Address"}
  enablePrefixForIpv6SourceNat: {choices: ["on", "off"], update: subnets, reset: "off", aws: {otherwise: "off"}}
  ipAddressType: {choices: [ipv4, dualstack, dualstack-without-public-ipv4], update: addressType, reset: ipv4}
  ipamPools: {type: object, update: pools, reset: {ipv4IpamPoolId: ""}, fields: {ipv4IpamPoolId: {}}}
  enableDeletionProtection:
    type: boolean
    update: attributes
    afterCreate: true
    reset: false
    guards: its deletion protection
    blocksDelete: true
    aws: {pair: deletion_protection.enabled}
  accessLogs:
    type: object
    update: attributes
    afterCreate: true
    reset: &no-logs {enabled: false, bucket: "", prefix: ""}
    fields: {enabled: {type: boolean}, bucket: {ref: {to: s3.Bucket}}, prefix: {}}
    aws:
      member: .
      names:
        enabled: {pair: access_logs.s3.enabled}
        bucket: {pair: access_logs.s3.bucket}
        prefix: {pair: access_logs.s3.prefix}
  connectionLogs:
    type: object
    update: attributes
    afterCreate: true
    reset: *no-logs
    fields: &logs {enabled: {type: boolean}, bucket: {}, prefix: {}}
    aws:
      member: .
      names:
        enabled: {pair: connection_logs.s3.enabled}
        bucket: {pair: connection_logs.s3.bucket}
        prefix: {pair: connection_logs.s3.prefix}
  healthCheckLogs:
    type: object
    update: attributes
    afterCreate: true
    reset: *no-logs
    fields: *logs
    aws:
      member: .
      names:
        enabled: {pair: health_check_logs.s3.enabled}
        bucket: {pair: health_check_logs.s3.bucket}
        prefix: {pair: health_check_logs.s3.prefix}
  desyncMitigationMode:
    choices: [monitor, defensive, strictest]
    update: attributes
    afterCreate: true
    reset: defensive
    guards: its defence against request smuggling
    weak: [monitor]
    aws: {pair: routing.http.desync_mitigation_mode}
  enableWafFailOpen:
    type: boolean
    update: attributes
    afterCreate: true
    reset: false
    guards: its refusal of requests that WAF can't check
    weak: ["true"]
    aws: {pair: waf.fail_open.enabled}
  clientKeepAlive:
    {type: integer, update: attributes, afterCreate: true, reset: 3600, aws: {pair: client_keep_alive.seconds}}
  dnsRecordClientRoutingPolicy:
    {choices: [availability_zone_affinity, partial_availability_zone_affinity, any_availability_zone], update: attributes, afterCreate: true, reset: any_availability_zone, aws: {pair: dns_record.client_routing_policy}}
  dropInvalidHeaderFields:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: routing.http.drop_invalid_header_fields.enabled}}
  enableCrossZoneLoadBalancing:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: load_balancing.cross_zone.enabled}}
  enableHttp2:
    {type: boolean, update: attributes, afterCreate: true, reset: true, aws: {pair: routing.http2.enabled}}
  enableTlsVersionAndCipherSuiteHeaders:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: routing.http.x_amzn_tls_version_and_cipher_suite.enabled}}
  enableXffClientPort:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: routing.http.xff_client_port.enabled}}
  enableZonalShift:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: zonal_shift.config.enabled}}
  idleTimeout:
    {type: integer, update: attributes, afterCreate: true, reset: 60, aws: {pair: idle_timeout.timeout_seconds}}
  preserveHostHeader:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: routing.http.preserve_host_header.enabled}}
  secondaryIpsAutoAssignedPerSubnet:
    {type: integer, update: attributes, afterCreate: true, reset: 0, aws: {pair: secondary_ips.auto_assigned.per_subnet}}
  xffHeaderProcessingMode:
    {choices: [append, preserve, remove], update: attributes, afterCreate: true, reset: append, aws: {pair: routing.http.xff_header_processing.mode}}
  minimumLoadBalancerCapacity:
    type: object
    update: capacity
    afterCreate: true
    reset: {capacityUnits: 0}
    fields: {capacityUnits: {type: integer}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: [aws_lb, aws_alb]
  list: {call: DescribeLoadBalancers, items: LoadBalancers, as: {_id: LoadBalancerArn}}
calls:
  id: LoadBalancerArn
  target: {LoadBalancerArn: $id}
  create:
    call: CreateLoadBalancer
    id: "LoadBalancers[0].LoadBalancerArn"
    overwrites: true # it returns a load balancer that has the same name and settings
    omitZero: [Scheme]
    instead: {Scheme: {is: true, send: {Scheme: internal}}}
  read:
    call: DescribeLoadBalancers
    with: {LoadBalancerArns: [$id]}
    byKey: {Names: [$name]}
    items: LoadBalancers
    batch: {by: id, member: LoadBalancerArn, with: {LoadBalancerArns: $batch}, size: 20}
  also:
    - {call: DescribeTags, with: {ResourceArns: [$id]}, justTags: true}
    - {call: DescribeLoadBalancerAttributes}
    - {call: DescribeCapacityReservation, for: [minimumLoadBalancerCapacity]}
  pending: {State.Code: [provisioning]}
  failed: {State.Code: [failed, active_impaired]}
  ready: {State.Code: [active]}
  reasons: {State.Code: State.Reason}
  status: {arn: LoadBalancerArn, arnSuffix: LoadBalancerArn, dnsName: DNSName, vpcId: VpcId, zoneId: CanonicalHostedZoneId}
  switches: {internal: {at: Scheme, trueFor: [internal]}}
  respelled: {arnSuffix: {replace: {'.*:loadbalancer/(.*)': '\1'}}}
  updates:
    securityGroups: {call: SetSecurityGroups, keep: [SecurityGroups]}
    subnets: {call: SetSubnets}
    addressType: {call: SetIpAddressType}
    pools:
      call: ModifyIpPools
      instead: {IpamPools: {is: {Ipv4IpamPoolId: ""}, send: {RemoveIpamPools: [ipv4]}}}
    attributes: {call: ModifyLoadBalancerAttributes, changedOnly: true}
    capacity:
      call: ModifyCapacityReservation
      instead: {MinimumLoadBalancerCapacity: {is: {CapacityUnits: 0}, send: {ResetCapacityReservation: true}}}
  delete:
    call: DeleteLoadBalancer
    readsFirst: true
    blocked: {code: OperationNotPermitted, advice: "set enableDeletionProtection: false first"}
