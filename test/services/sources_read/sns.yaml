terraform-provider-aws 5.31: [sns.Topic, sns.TopicPolicy, sns.TopicSubscription]
