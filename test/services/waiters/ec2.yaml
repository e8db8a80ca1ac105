ec2.Instance: {waiters: [InstanceRunning], atRest: [stopped]}
ec2.NATGateway: {waiters: [NatGatewayAvailable]}
ec2.Subnet: {waiters: [SubnetAvailable]}
ec2.VPC: {waiters: [VpcAvailable]}
ec2.EBSVolume: {waiters: [VolumeAvailable], atRest: [in-use]}
