terraform-provider-aws 5.31:
  [lambda.Alias, lambda.Function, lambda.FunctionEventInvokeConfig, lambda.Permission]
