listings:
  describe_addresses: "Addresses[].AllocationId"
  describe_internet_gateways: "InternetGateways[].InternetGatewayId"
  describe_nat_gateways: "NatGateways[?State != 'deleted'].NatGatewayId"
  describe_route_tables: "RouteTables[?!(Associations[?Main])].RouteTableId"
  describe_security_groups: "SecurityGroups[?GroupName != 'default'].GroupId"
  describe_subnets: "Subnets[].SubnetId"
  describe_vpcs: "Vpcs[].VpcId"
