sns.TopicPolicy: {because: gives a new topic another policy than SNS's default}
