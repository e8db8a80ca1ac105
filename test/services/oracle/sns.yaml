sns.TopicSubscription:
  differences:
    filter_policy: Both tools remove a filter by writing `{}`, which moto then shows.
