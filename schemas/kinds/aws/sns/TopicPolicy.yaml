kind: TopicPolicy
group: sns.aws.upbound.io
plural: topicpolicies
versions: [v1beta1]
about: Who may do what with a topic.
naming: key
repeat: key
key: [arn]
disposable: true
stakes: {guards: the topic's policy, onlyIf: policy, partOf: arn}
fields:
  arn: {immutable: true, required: true, ref: {to: sns.Topic, path: arn}, aws: {member: TopicArn, read: $arn}}
  policy:
    {guards: its Deny statements, required: true, shared: true, means: policy, update: policy, aws: {member: AttributeValue, read: Attributes.Policy}}
discover:
  terraform: aws_sns_topic_policy
  in: arn
  inline: true
  coveredBy: {kind: sns.Topic, by: arn, same: {arn: arn}, sets: policy}
calls:
  id: $arn
  variables:
    stockPolicy: # that of a new topic
      Version: "2008-10-17"
      Id: __default_policy_ID
      Statement:
        - Sid: __default_statement_ID
          Effect: Allow
          Principal: {AWS: "*"}
          Action:
            ["SNS:GetTopicAttributes", "SNS:SetTopicAttributes", "SNS:AddPermission", "SNS:RemovePermission",
             "SNS:DeleteTopic", "SNS:Subscribe", "SNS:ListSubscriptionsByTopic", "SNS:Publish"]
          Resource: $arn
          Condition: {StringEquals: {"AWS:SourceOwner": $account}}
    formerStockPolicy: # that of an older topic, and what Crossplane's delete leaves
      Version: "2008-10-17"
      Id: __default_policy_ID
      Statement:
        - Sid: __default_statement_ID
          Effect: Allow
          Principal: {AWS: "*"}
          Action:
            ["SNS:GetTopicAttributes", "SNS:SetTopicAttributes", "SNS:AddPermission", "SNS:RemovePermission",
             "SNS:DeleteTopic", "SNS:Subscribe", "SNS:ListSubscriptionsByTopic", "SNS:Publish", "SNS:Receive"]
          Resource: $arn
          Condition: {StringEquals: {"AWS:SourceOwner": $account}}
  target: {TopicArn: $arn, AttributeName: Policy}
  setting:
    stock: {Attributes.Policy: [null, $stockPolicy, $formerStockPolicy]}
  create: {call: SetTopicAttributes, overwrites: true}
  read: {call: GetTopicAttributes, with: {TopicArn: $arn}}
  status: {owner: Attributes.Owner}
  updates:
    policy: {call: SetTopicAttributes}
  delete: {call: SetTopicAttributes, with: {TopicArn: $arn, AttributeName: Policy, AttributeValue: "${stockPolicy}"}}
