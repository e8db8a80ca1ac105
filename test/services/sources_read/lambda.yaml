terraform-provider-aws 5.31:
  [lambda.Alias, lambda.Function, lambda.FunctionEventInvokeConfig, lambda.Permission,
   lambda.EventSourceMapping, lambda.FunctionURL, lambda.LayerVersion]
