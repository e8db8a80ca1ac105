kind: Permission
group: lambda.aws.upbound.io
plural: permissions
versions: [v1beta1]
about: One statement in a function's policy, which lets a service or an account use it.
naming: key
repeat: key
key: [functionName, qualifier, statementIdPrefix, statementId]
disposable: true
checks:
  - atMostOne: [statementId, statementIdPrefix]
normalize:
  statementId: {orElse: _name} # the external name is the statement's id
fields:
  functionName: {immutable: true, required: true, ref: {to: lambda.Function}, aws: {read: $functionName}}
  qualifier: {immutable: true, reset: "", ref: {to: lambda.Alias}, aws: {read: $qualifier}}
  statementId: {immutable: true, default: $name, aws: {create: false, read: $statementId}}
  statementIdPrefix: {immutable: true, reset: "", aws: {create: false, read: $statementIdPrefix}}
  action: {immutable: true, update: statement, required: true, aws: {update: false}}
  principal: {immutable: true, update: statement, required: true, aws: {update: false}}
  principalOrgId: {immutable: true, update: statement, aws: {update: false, create: PrincipalOrgID, read: "Condition.StringEquals[aws:PrincipalOrgID]"}}
  sourceAccount: {immutable: true, update: statement, aws: {update: false, read: "Condition.StringEquals[AWS:SourceAccount]"}}
  sourceArn: {immutable: true, update: statement, aws: {update: false, read: "Condition.ArnLike[AWS:SourceArn]"}}
  eventSourceToken: {private: true, immutable: true, update: statement, aws: {update: false, read: "Condition.StringEquals[lambda:EventSourceToken]"}}
  functionUrlAuthType: {immutable: true, update: statement, aws: {update: false, read: "Condition.StringEquals[lambda:FunctionUrlAuthType]"}}
  invokedViaFunctionUrl: {type: boolean, immutable: true, update: statement, aws: {update: false, read: false}}
discover:
  terraform: aws_lambda_permission
  attributes: {statementIdPrefix: false}
  in: functionName
  list: {call: GetPolicy, with: {FunctionName: $functionName}, items: Statement, as: {statementId: Sid}, json: Policy}
calls:
  hooks: lambda.Permission
  id: $sid
  target: {FunctionName: $functionName, StatementId: $sid}
  create: {call: AddPermission, overwrites: true}
  updates:
    # Lambda can't edit a statement. One that has drifted is removed, and then created again.
    statement: &remove {call: RemovePermission, readsFirst: true, optional: {Qualifier: $qualifier}}
  delete: *remove
