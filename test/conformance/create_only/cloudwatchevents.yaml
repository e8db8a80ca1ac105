Bus:
  type: AWS::Events::EventBus
  names: {_name: Name}
  differs:
    eventSourceName: Only CreateEventBus takes it.
Rule:
  type: AWS::Events::Rule
  names: {_name: Name}
Target: {type: null}
