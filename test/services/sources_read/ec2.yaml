terraform-provider-aws 5.31:
  [ec2.EIP, ec2.Instance, ec2.InternetGateway, ec2.MainRouteTableAssociation, ec2.NATGateway, ec2.NetworkACL,
   ec2.NetworkACLRule, ec2.Route, ec2.RouteTable, ec2.RouteTableAssociation, ec2.SecurityGroup,
   ec2.SecurityGroupEgressRule, ec2.SecurityGroupIngressRule, ec2.SecurityGroupRule, ec2.Subnet,
   ec2.SubnetCidrReservation, ec2.VPC, ec2.DefaultSecurityGroup, ec2.EBSVolume, ec2.FlowLog, ec2.KeyPair,
   ec2.LaunchTemplate, ec2.ManagedPrefixList, ec2.TransitGateway, ec2.TransitGatewayRouteTable,
   ec2.TransitGatewayRouteTableAssociation, ec2.TransitGatewayRouteTablePropagation, ec2.TransitGatewayVPCAttachment,
   ec2.VPCEndpoint, ec2.VPCEndpointRouteTableAssociation, ec2.VPCIPv4CidrBlockAssociation, ec2.VPCPeeringConnection,
   ec2.EgressOnlyInternetGateway, ec2.Tag]
