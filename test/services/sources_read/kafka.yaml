terraform-provider-aws 5.31: [kafka.Cluster]
