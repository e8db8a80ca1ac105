Topic:
  names: {_name: TopicName}
TopicSubscription: {type: "AWS::SNS::Subscription"}
TopicPolicy:
  type: AWS::SNS::TopicInlinePolicy
  names: {arn: TopicArn}
