Group:
  type: AWS::Logs::LogGroup
  names: {_name: LogGroupName}
  differs: {logGroupClass: no call changes it}
SubscriptionFilter:
  type: AWS::Logs::SubscriptionFilter
  names: {name: FilterName}
