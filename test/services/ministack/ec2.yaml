ec2.EIP: {because: ignores the address that AllocateAddress asks for, inputs: {address: null}}
ec2.Instance: {because: has no ModifyInstanceAttribute}
ec2.NetworkACLRule:
  {because: drops the ports and ICMP type of a replaced entry, without: [protocol, cidrBlock]}
ec2.SecurityGroup: {because: doesn't escape a description in its XML, inputs: {description: front}}
ec2.SecurityGroupRule: {because: has no UpdateSecurityGroupRuleDescriptionsIngress, without: [description]}
ec2.Subnet:
  because: has no AssociateSubnetCidrBlock, and forgets DNS settings
  without: [ipv6CidrBlock, enableDns64, privateDnsHostnameTypeOnLaunch, enableResourceNameDnsARecordOnLaunch,
    enableResourceNameDnsAaaaRecordOnLaunch]
ec2.SubnetCidrReservation: {because: has no subnet CIDR reservations}
ec2.VPC:
  because: has no AssociateVpcCidrBlock, and never shows usage metrics as on
  without: [assignGeneratedIpv6CidrBlock, enableNetworkAddressUsageMetrics]
ec2.TransitGateway: &transit {because: has no transit gateways}
ec2.TransitGatewayRouteTable: *transit
ec2.TransitGatewayRouteTableAssociation: *transit
ec2.TransitGatewayRouteTablePropagation: *transit
ec2.TransitGatewayVPCAttachment: *transit
ec2.VPCIPv4CidrBlockAssociation: {because: has no AssociateVpcCidrBlock}
ec2.DefaultSecurityGroup: {because: has no UpdateSecurityGroupRuleDescriptionsIngress, without: [ingress]}
ec2.EBSVolume: {because: doesn't show a volume's throughput, without: [iops]}
ec2.FlowLog: {because: drops the tags of a new flow log}
ec2.KeyPair: {because: drops the tags of an imported key pair}
ec2.ManagedPrefixList: {because: drops the tags of a new list and ignores its client token}
ec2.VPCEndpoint: {because: shows neither the policy nor the address type, without: [policy, ipAddressType]}
ec2.LaunchTemplate: {because: shows only the tags that a template was created with}
