ec2.EIP: {type: aws_eip}
ec2.Instance: {type: aws_instance, needs: [ami, instanceType, subnetId]}
ec2.InternetGateway: {type: aws_internet_gateway}
ec2.MainRouteTableAssociation: {type: aws_main_route_table_association}
ec2.NATGateway: {type: aws_nat_gateway, needs: [subnetId, connectivityType]}
ec2.NetworkACL: {type: aws_network_acl}
ec2.NetworkACLRule:
  type: aws_network_acl_rule
  import: "{networkAclId}:{ruleNumber}:{protocol}:false"
  needs: [cidrBlock]
  respell:
    - {if: {ruleAction: DENY}, then: {ruleAction: deny}}
    - {if: {protocol: "-1"}, then: {fromPort: null, toPort: null}}
    - {if: {protocol: icmp}, then: {fromPort: null, toPort: null}}
ec2.Route: {type: aws_route, import: "{routeTableId}_{destinationCidrBlock}", needs: [gatewayId]}
ec2.RouteTable: {type: aws_route_table}
ec2.RouteTableAssociation: {type: aws_route_table_association, import: "{subnetId}/{routeTableId}"}
ec2.SecurityGroup: {type: aws_security_group}
ec2.SecurityGroupEgressRule: {type: aws_vpc_security_group_egress_rule}
ec2.SecurityGroupIngressRule: {type: aws_vpc_security_group_ingress_rule}
ec2.SecurityGroupRule:
  type: aws_security_group_rule
  import: "{securityGroupId}_{type}_{protocol}_{fromPort}_{toPort}_{cidrBlocks}_{ipv6CidrBlocks}"
  respell:
    - {if: {ipv6CidrBlocks: ["2001:DB8:0::/32"]}, then: {ipv6CidrBlocks: ["2001:db8::/32"]}}
ec2.Subnet:
  type: aws_subnet
  needs: [availabilityZone]
  respell:
    - {if: {ipv6CidrBlock: ""}, then: {ipv6CidrBlock: null}}
ec2.SubnetCidrReservation: {type: aws_ec2_subnet_cidr_reservation, import: "{subnetId}:{id}"}
ec2.VPC: {type: aws_vpc, needs: [cidrBlock]}
ec2.DefaultSecurityGroup: {type: aws_default_security_group}
ec2.EBSVolume: {type: aws_ebs_volume, needs: [size]}
ec2.EgressOnlyInternetGateway: {type: aws_egress_only_internet_gateway}
ec2.FlowLog: {type: aws_flow_log, needs: [logDestinationType]}
ec2.KeyPair: {type: aws_key_pair, name: key_name}
ec2.LaunchTemplate: {type: aws_launch_template}
ec2.ManagedPrefixList: {type: aws_ec2_managed_prefix_list}
ec2.Tag: {type: aws_ec2_tag}
ec2.TransitGateway: {type: aws_ec2_transit_gateway}
ec2.TransitGatewayRouteTable: {type: aws_ec2_transit_gateway_route_table}
ec2.TransitGatewayRouteTableAssociation: {type: aws_ec2_transit_gateway_route_table_association}
ec2.TransitGatewayRouteTablePropagation: {type: aws_ec2_transit_gateway_route_table_propagation}
ec2.TransitGatewayVPCAttachment: {type: aws_ec2_transit_gateway_vpc_attachment}
ec2.VPCEndpoint: {type: aws_vpc_endpoint, needs: [serviceName]}
ec2.VPCEndpointRouteTableAssociation:
  {type: aws_vpc_endpoint_route_table_association, import: "{vpcEndpointId}/{routeTableId}"}
ec2.VPCIPv4CidrBlockAssociation: {type: aws_vpc_ipv4_cidr_block_association}
ec2.VPCPeeringConnection: {type: aws_vpc_peering_connection}
