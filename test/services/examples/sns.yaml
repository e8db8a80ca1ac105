listings:
  list_topics: "Topics[].TopicArn"
