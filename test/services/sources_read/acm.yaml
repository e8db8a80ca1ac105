terraform-provider-aws 5.31: [acm.Certificate]
