kind: FunctionURL
group: lambda.aws.upbound.io
plural: functionurls
versions: [v1beta1, v1beta2]
about: An HTTPS address that calls a function or one of its aliases.
naming: key
repeat: key
key: [functionName, qualifier]
fields:
  functionName: {immutable: true, required: true, ref: {to: lambda.Function}, aws: {read: $functionName}}
  qualifier: {immutable: true, reset: "", aws: {read: $qualifier}}
  authorizationType:
    guards: its authentication
    weak: [NONE]
    required: true
    choices: [AWS_IAM, NONE]
    update: authorization
    aws: AuthType
  # The statements in the function's policy without which a URL of the type NONE denies every call.
  publicAccess: {type: boolean, internal: true, afterCreate: true, writeOnly: true, default: true, update: publicAccess}
  invokeMode: {choices: [BUFFERED, RESPONSE_STREAM], update: settings, reset: BUFFERED, aws: {otherwise: BUFFERED}}
  cors:
    type: object
    whole: true
    update: settings
    reset: {}
    fields:
      allowCredentials: {type: boolean}
      allowHeaders: &headers {type: list, of: string, unordered: true, means: caseless}
      allowMethods: {type: list, of: string, unordered: true}
      allowOrigins: {type: list, of: string, unordered: true}
      exposeHeaders: *headers
      maxAge: {type: integer}
discover:
  terraform: aws_lambda_function_url
  in: functionName
  list:
    call: ListFunctionUrlConfigs
    with: {FunctionName: $functionName}
    items: FunctionUrlConfigs
    as: {qualifier: FunctionArn}
  parts: {qualifier: "arn:(?:[^:]*:){5}[^:]*:?(.*)"}
calls:
  hooks: lambda.FunctionURL
  variables: {name: ["${functionName}/${qualifier}", $functionName]}
  id: $name
  target: {FunctionName: $functionName}
  create: {call: CreateFunctionUrlConfig}
  status: {functionArn: FunctionArn, functionUrl: FunctionUrl}
  updates:
    settings: {call: UpdateFunctionUrlConfig, optional: &qualifier {Qualifier: $qualifier}}
  delete: {call: DeleteFunctionUrlConfig, optional: *qualifier}
