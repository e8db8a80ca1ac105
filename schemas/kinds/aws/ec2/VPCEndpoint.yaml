kind: VPCEndpoint
group: ec2.aws.upbound.io
plural: vpcendpoints
versions: [v1beta1, v1beta2]
about: A private way from a VPC to a service.
naming: cloud
repeat: token
tagging: always
visibility: 5m
listable: true
checks:
  - exactlyOne: [serviceName, resourceConfigurationArn, serviceNetworkArn]
normalize:
  autoAccept: {omitIfZero: true} # an acceptance can't be taken back
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}}
  vpcEndpointType: {immutable: true, default: Gateway, choices: [Gateway, Interface, GatewayLoadBalancer, Resource, ServiceNetwork, Tunnel]}
  serviceName: {immutable: true, ref: {to: ec2.VPCEndpointService, path: serviceName, pins: true}}
  serviceRegion: {immutable: true}
  resourceConfigurationArn: {immutable: true, ref: {to: vpclattice.ResourceConfiguration, path: arn, pins: true}}
  serviceNetworkArn: {immutable: true, ref: {to: vpclattice.ServiceNetwork, path: arn, pins: true}}
  autoAccept: {type: boolean, update: accept, afterCreate: true, aws: false}
  policy: {means: policy, update: policy, clears: true, guards: the limits on what passes through it, aws: PolicyDocument}
  privateDnsEnabled: {type: boolean, default: false, update: network, reset: false}
  ipAddressType: {choices: [ipv4, dualstack, ipv6], update: network, reset: ipv4}
  dnsOptions:
    type: object
    update: network
    fields:
      dnsRecordIpType: {choices: [ipv4, dualstack, ipv6, service-defined]}
      privateDnsOnlyForInboundResolverEndpoint: {type: boolean, reset: false}
      privateDnsPreference: {}
      privateDnsSpecifiedDomains: {type: list, of: string, unordered: true}
  subnetConfiguration:
    type: list
    unordered: true
    update: subnets
    interrupts: may replace its network interfaces
    aws: {member: SubnetConfigurations, read: false}
    of: {type: object, fields: {subnetId: {required: true, ref: {to: ec2.Subnet, path: id, pins: true}}, ipv4: {}, ipv6: {}}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_vpc_endpoint
  list: {call: DescribeVpcEndpoints, items: VpcEndpoints, as: {_id: VpcEndpointId}, except: {RequesterManaged: true}}
  omit: [serviceRegion, subnetConfiguration]
calls:
  hooks: ec2.VPCEndpoint
  id: VpcEndpointId
  target: {VpcEndpointId: $id}
  tags: {type: vpc-endpoint}
  create: {call: CreateVpcEndpoint, with: {ClientToken: $token}, id: VpcEndpoint.VpcEndpointId}
  read:
    call: DescribeVpcEndpoints
    with: {VpcEndpointIds: [$id]}
    items: VpcEndpoints
    batch: {by: id, member: VpcEndpointId, with: {VpcEndpointIds: $batch}}
  # EC2's model has these states in upper case, and its replies in lower case.
  ready: {State: [available, Available, pendingAcceptance, PendingAcceptance]}
  pending: {State: [pending, Pending, deleting, Deleting]}
  failed: {State: [failed, Failed, rejected, Rejected, expired, Expired, partial, Partial]}
  reasons: {State: LastError.Message}
  gone: {State: [deleted, Deleted]}
  switches:
    autoAccept: {at: State, trueFor: [available, Available]}
  picks:
    Names: {items: DnsEntries, as: {dnsName: DnsName, hostedZoneId: HostedZoneId}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/${id}"
    dnsEntry: Names
    networkInterfaceIds: NetworkInterfaceIds
    ownerId: OwnerId
    requesterManaged: RequesterManaged
    routeTableIds: RouteTableIds
    securityGroupIds: "Groups[*].GroupId"
    state: State
    subnetIds: SubnetIds
  updates:
    policy: {call: ModifyVpcEndpoint, instead: {PolicyDocument: {is: "", send: {ResetPolicy: true}}}}
    network: {call: ModifyVpcEndpoint, changedOnly: true}
    subnets: {call: ModifyVpcEndpoint, readsFirst: true}
  delete: {call: DeleteVpcEndpoints, with: {VpcEndpointIds: [$id]}, underWay: {State: [deleting, Deleting]}}
