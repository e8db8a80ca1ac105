kind: FunctionEventInvokeConfig
group: lambda.aws.upbound.io
plural: functioneventinvokeconfigs
versions: [v1beta1, v1beta2]
about: How a function's version or alias retries asynchronous calls, and where their results go.
naming: key
repeat: key
key: [functionName, qualifier]
deleteFirst: [qualifier]
disposable: true
fields:
  functionName: {immutable: true, required: true, aws: {read: $functionName}}
  qualifier: {immutable: true, default: $LATEST, reset: $LATEST, aws: {read: $qualifier}}
  maximumRetryAttempts: {type: integer, update: settings, reset: 2, aws: {otherwise: 2}}
  maximumEventAgeInSeconds: {type: integer, update: settings, reset: 21600, aws: {otherwise: 21600}}
  destinationConfig:
    type: object
    update: settings
    reset: {onFailure: {destination: ""}, onSuccess: {destination: ""}}
    fields:
      onFailure: {type: object, fields: {destination: {ref: {to: sqs.Queue, path: arn}}}}
      onSuccess: {type: object, fields: {destination: {ref: {to: sns.Topic, path: arn}}}}
discover:
  terraform: aws_lambda_function_event_invoke_config
  in: {kind: lambda.Function, as: {functionName: _id}}
  list:
    call: ListFunctionEventInvokeConfigs
    with: {FunctionName: $functionName}
    items: FunctionEventInvokeConfigs
    as: {qualifier: FunctionArn}
  parts: {qualifier: "arn:(?:[^:]*:){5}[^:]*(?::[$]LATEST)?:?(.*)"}
calls:
  id: "${functionName}:${qualifier}"
  target: {FunctionName: $functionName, Qualifier: $qualifier}
  create:
    call: PutFunctionEventInvokeConfig
    overwrites: true
    # Lambda refuses a configuration without settings, so its own default is spelt out.
    alongWith: {FunctionName: {MaximumRetryAttempts: 2}}
  read: {call: GetFunctionEventInvokeConfig}
  updates:
    settings: {call: UpdateFunctionEventInvokeConfig}
  delete: {call: DeleteFunctionEventInvokeConfig}
