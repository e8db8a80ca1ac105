elasticache.ReplicationGroup:
  differences:
    auth_token_update_strategy: No read shows it, so the provider lacks it after an import.
