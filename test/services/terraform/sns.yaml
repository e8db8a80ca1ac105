sns.Topic: {type: aws_sns_topic, name: name, import: "arn:aws:sns:{region}:{account}:{id}", needs: [fifoTopic]}
sns.TopicSubscription:
  type: aws_sns_topic_subscription
  respell:
    - {if: {filterPolicy: ""}, then: {filterPolicyScope: null}}
sns.TopicPolicy: {type: aws_sns_topic_policy}
