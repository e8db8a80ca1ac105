kind: SubscriptionFilter
group: cloudwatchlogs.aws.upbound.io
plural: subscriptionfilters
versions: [v1beta1]
about: Sends a log group's matching events to a stream or a function.
naming: key
repeat: key
key: [logGroupName, name]
disposable: true
fields:
  logGroupName: {immutable: true, required: true}
  name: {immutable: true, required: true, aws: filterName}
  filterPattern: {required: true, update: filter}
  destinationArn: {required: true, update: filter, ref: {to: kinesis.Stream, path: id}}
  roleArn: {update: filter, reset: "", ref: {to: iam.Role, path: arn}}
  distribution: {update: filter, choices: [ByLogStream, Random], reset: ByLogStream}
  applyOnTransformedLogs: {type: boolean, update: filter, reset: false}
  emitSystemFields: {type: list, of: string, unordered: true, update: filter, reset: []}
discover:
  terraform: aws_cloudwatch_log_subscription_filter
  in: {kind: cloudwatchlogs.Group, as: {logGroupName: _id}}
  list:
    call: DescribeSubscriptionFilters
    with: {logGroupName: $logGroupName}
    items: subscriptionFilters
    as: {name: filterName}
calls:
  id: "${logGroupName}|${name}"
  target: {logGroupName: $logGroupName, filterName: $name}
  create:
    call: PutSubscriptionFilter
    overwrites: true
    with: {logGroupName: $logGroupName, filterName: $name, filterPattern: ""} # the empty pattern matches every event
  read: {call: DescribeSubscriptionFilters, with: {logGroupName: $logGroupName, filterNamePrefix: $name}, items: subscriptionFilters}
  updates:
    filter:
      call: PutSubscriptionFilter
      keep: [roleArn, distribution, applyOnTransformedLogs, emitSystemFields, fieldSelectionCriteria]
      omitZero: [roleArn, applyOnTransformedLogs, emitSystemFields, fieldSelectionCriteria]
  delete: {call: DeleteSubscriptionFilter}
