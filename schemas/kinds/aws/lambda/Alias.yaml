kind: Alias
group: lambda.aws.upbound.io
plural: aliases
versions: [v1beta1, v1beta2]
about: A name for a function's version, or for a split of calls between two.
naming: user
repeat: key
key: [functionName, _name]
fields:
  functionName: {immutable: true, required: true, ref: {to: lambda.Function}, aws: {read: $functionName}}
  functionVersion: {required: true, update: settings}
  description: {update: settings, reset: ""}
  routingConfig:
    type: object
    update: settings
    reset: {additionalVersionWeights: {}}
    fields: {additionalVersionWeights: {type: map, of: number}}
discover:
  terraform: aws_lambda_alias
  in: functionName
  list: {call: ListAliases, with: {FunctionName: $functionName}, items: Aliases, as: {_name: Name}}
calls:
  target: {FunctionName: $functionName, Name: $_name}
  create: {call: CreateAlias}
  read: {call: GetAlias}
  status:
    id: AliasArn
    arn: AliasArn
    invokeArn: "arn:${partition}:apigateway:${region}:lambda:path/2015-03-31/functions/${item.AliasArn}/invocations"
  updates:
    settings: {call: UpdateAlias}
  delete: {call: DeleteAlias}
