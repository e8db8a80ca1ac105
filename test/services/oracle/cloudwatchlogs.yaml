cloudwatchlogs.SubscriptionFilter:
  differences:
    atProvider.id: The provider's id is a hash that no call of AWS takes. refold shows the filter's key.
