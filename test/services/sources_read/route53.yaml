terraform-provider-aws 5.31: [route53.Record, route53.Zone]
