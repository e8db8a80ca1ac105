terraform-provider-aws 5.31: [dynamodb.Table]
