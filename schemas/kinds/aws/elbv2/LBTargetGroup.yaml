kind: LBTargetGroup
group: elbv2.aws.upbound.io
plural: lbtargetgroups
versions: [v1beta1, v1beta2]
about: The targets that a load balancer sends traffic to, and how it checks their health.
naming: cloud
repeat: key
key: [name]
tagging: always
visibility: 2m
checks:
  - unless: {targetType: lambda}
    require: [port, protocol, vpcId]
# Manifests from Crossplane have the defaults of every protocol, and each refuses the others'.
normalize:
  port: &not-lambda {notWith: {targetType: [lambda]}}
  protocol: *not-lambda
  vpcId: *not-lambda
  deregistrationDelay: *not-lambda
  loadBalancingCrossZoneEnabled: *not-lambda
  targetGroupHealth: *not-lambda
  lambdaMultiValueHeadersEnabled: {onlyWith: {targetType: [lambda]}}
  protocolVersion: &http {onlyWith: {protocol: [HTTP, HTTPS]}}
  loadBalancingAlgorithmType: *http
  loadBalancingAnomalyMitigation: *http
  slowStart: *http
  connectionTermination: &network {onlyWith: {protocol: [TCP, TLS, UDP, TCP_UDP, QUIC, TCP_QUIC]}}
  preserveClientIp: *network
  proxyProtocolV2: *network
  targetHealthState: {onlyWith: {protocol: [TCP, TLS]}}
  targetFailover: {onlyWith: {protocol: [GENEVE]}}
  stickiness.enabled: {when: {stickiness.type: "*"}, ifOmitted: true}
  stickiness.cookieDuration: {onlyWith: {stickiness.type: [lb_cookie, app_cookie]}, omitIfZero: true}
  stickiness.cookieName: {onlyWith: {stickiness.type: app_cookie}}
  # A health check that is given has upstream's defaults, which aren't AWS's.
  healthCheck.healthyThreshold: &thrice {omitIfZero: true, ifOmitted: 3, when: &given {healthCheck: "*"}}
  healthCheck.unhealthyThreshold: *thrice
  healthCheck.enabled: {ifOmitted: true, when: *given}
  healthCheck.protocol: {notWith: {targetType: [lambda]}, omitIfZero: true, ifOmitted: HTTP, when: *given}
  healthCheck.port: *not-lambda
  healthCheck.interval: {omitIfZero: true}
  healthCheck.timeout: {omitIfZero: true}
  healthCheck: {omitBlanks: true}
fields:
  name: {immutable: true, default: $name, aws: {read: TargetGroupName}}
  targetType: {choices: [instance, ip, lambda, alb], immutable: true, reset: instance}
  port: {type: integer, immutable: true}
  protocol: {choices: [HTTP, HTTPS, TCP, TLS, UDP, TCP_UDP, GENEVE, QUIC, TCP_QUIC], immutable: true}
  protocolVersion: {choices: [HTTP1, HTTP2, GRPC], immutable: true, reset: HTTP1}
  vpcId: {immutable: true, ref: {to: ec2.VPC}}
  ipAddressType: {choices: [ipv4, ipv6], immutable: true}
  targetControlPort: {type: integer, immutable: true}
  healthCheck:
    type: object
    update: health
    fields:
      enabled: {type: boolean}
      healthyThreshold: {type: integer, reset: 5}
      unhealthyThreshold: {type: integer, reset: 2}
      interval: {type: integer}
      timeout: {type: integer}
      matcher: {}
      path: {}
      port: {reset: traffic-port}
      protocol: {choices: [HTTP, HTTPS, TCP]}
    aws:
      member: .
      names:
        enabled: HealthCheckEnabled
        healthyThreshold: HealthyThresholdCount
        unhealthyThreshold: UnhealthyThresholdCount
        interval: HealthCheckIntervalSeconds
        timeout: HealthCheckTimeoutSeconds
        matcher: {member: Matcher.HttpCode, variant: {when: {protocolVersion: GRPC}, use: Matcher.GrpcCode}}
        path: HealthCheckPath
        port: HealthCheckPort
        protocol: HealthCheckProtocol
  connectionTermination:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: deregistration_delay.connection_termination.enabled}}
  deregistrationDelay:
    {type: string, update: attributes, afterCreate: true, reset: "300", aws: {pair: deregistration_delay.timeout_seconds}}
  lambdaMultiValueHeadersEnabled:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: lambda.multi_value_headers.enabled}}
  loadBalancingAlgorithmType:
    {choices: [round_robin, least_outstanding_requests, weighted_random], update: attributes, afterCreate: true, reset: round_robin, aws: {pair: load_balancing.algorithm.type}}
  loadBalancingAnomalyMitigation:
    {choices: ["on", "off"], update: attributes, afterCreate: true, reset: "off", aws: {pair: load_balancing.algorithm.anomaly_mitigation}}
  loadBalancingCrossZoneEnabled:
    {choices: ["true", "false", use_load_balancer_configuration], update: attributes, afterCreate: true, reset: use_load_balancer_configuration, aws: {pair: load_balancing.cross_zone.enabled}}
  proxyProtocolV2:
    {type: boolean, update: attributes, afterCreate: true, reset: false, aws: {pair: proxy_protocol_v2.enabled}}
  slowStart:
    {type: integer, update: attributes, afterCreate: true, reset: 0, aws: {pair: slow_start.duration_seconds}}
  preserveClientIp: {choices: ["true", "false"], update: attributes, afterCreate: true, aws: {pair: preserve_client_ip.enabled}}
  stickiness:
    type: object
    update: attributes
    afterCreate: true
    reset: {enabled: false}
    fields:
      enabled: {type: boolean}
      type: {required: true, choices: [lb_cookie, app_cookie, source_ip, source_ip_dest_ip, source_ip_dest_ip_proto]}
      cookieDuration: {type: integer}
      cookieName: {}
    aws:
      member: .
      names:
        enabled: {pair: stickiness.enabled}
        type: {pair: stickiness.type}
        cookieDuration:
          pair: stickiness.lb_cookie.duration_seconds
          variant: {when: {type: app_cookie}, use: {pair: stickiness.app_cookie.duration_seconds}}
        cookieName: {pair: stickiness.app_cookie.cookie_name}
  targetFailover:
    type: object
    update: attributes
    afterCreate: true
    reset: {onDeregistration: no_rebalance, onUnhealthy: no_rebalance}
    fields: {onDeregistration: &failover {choices: [rebalance, no_rebalance]}, onUnhealthy: *failover}
    aws:
      member: .
      names:
        onDeregistration: {pair: target_failover.on_deregistration}
        onUnhealthy: {pair: target_failover.on_unhealthy}
  targetHealthState:
    type: object
    update: attributes
    afterCreate: true
    reset: {enableUnhealthyConnectionTermination: true, unhealthyDrainingInterval: 0}
    fields: {enableUnhealthyConnectionTermination: {type: boolean}, unhealthyDrainingInterval: {type: integer}}
    aws:
      member: .
      names:
        enableUnhealthyConnectionTermination: {pair: target_health_state.unhealthy.connection_termination.enabled}
        unhealthyDrainingInterval: {pair: target_health_state.unhealthy.draining_interval_seconds}
  targetGroupHealth:
    type: object
    update: attributes
    afterCreate: true
    reset:
      dnsFailover: {minimumHealthyTargetsCount: "1", minimumHealthyTargetsPercentage: "off"}
      unhealthyStateRouting: {minimumHealthyTargetsCount: 1, minimumHealthyTargetsPercentage: "off"}
    fields:
      dnsFailover: {type: object, fields: {minimumHealthyTargetsCount: {}, minimumHealthyTargetsPercentage: {}}}
      unhealthyStateRouting:
        {type: object, fields: {minimumHealthyTargetsCount: {type: integer}, minimumHealthyTargetsPercentage: {}}}
    aws:
      member: .
      names:
        dnsFailover:
          member: .
          names:
            minimumHealthyTargetsCount: {pair: target_group_health.dns_failover.minimum_healthy_targets.count}
            minimumHealthyTargetsPercentage: {pair: target_group_health.dns_failover.minimum_healthy_targets.percentage}
        unhealthyStateRouting:
          member: .
          names:
            minimumHealthyTargetsCount: {pair: target_group_health.unhealthy_state_routing.minimum_healthy_targets.count}
            minimumHealthyTargetsPercentage:
              {pair: target_group_health.unhealthy_state_routing.minimum_healthy_targets.percentage}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: [aws_lb_target_group, aws_alb_target_group]
  list: {call: DescribeTargetGroups, items: TargetGroups, as: {_id: TargetGroupArn}}
  defaults: {ipAddressType: [ipv4]}
  onlyWith: {stickiness: stickiness.enabled}
  keep: [healthCheck.enabled]
calls:
  id: TargetGroupArn
  target: {TargetGroupArn: $id}
  create:
    call: CreateTargetGroup
    id: "TargetGroups[0].TargetGroupArn"
    overwrites: true # it returns a group that has the same name and settings
  read:
    call: DescribeTargetGroups
    with: {TargetGroupArns: [$id]}
    byKey: {Names: [$name]}
    items: TargetGroups
    batch: {by: id, member: TargetGroupArn, with: {TargetGroupArns: $batch}, size: 20}
  also:
    - {call: DescribeTags, with: {ResourceArns: [$id]}, justTags: true}
    - {call: DescribeTargetGroupAttributes}
  status: {arn: TargetGroupArn, arnSuffix: TargetGroupArn, loadBalancerArns: LoadBalancerArns}
  respelled: {arnSuffix: {replace: {'.*:(targetgroup/.*)': '\1'}}}
  updates:
    health: {call: ModifyTargetGroup, readsFirst: true}
    attributes: {call: ModifyTargetGroupAttributes, changedOnly: true}
  delete:
    call: DeleteTargetGroup
    readsFirst: true
    blocked: {code: ResourceInUse, passes: true, advice: "if this lasts, remove the listeners and rules that forward to it"}
