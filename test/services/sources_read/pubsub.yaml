magic-modules: [pubsub.Subscription, pubsub.Topic]
