terraform-provider-aws 5.31: [rds.Instance, rds.SubnetGroup]
