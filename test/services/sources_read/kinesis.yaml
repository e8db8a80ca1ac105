terraform-provider-aws 5.31: [kinesis.Stream]
