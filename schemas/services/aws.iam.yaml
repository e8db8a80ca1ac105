calls:
  encodesPolicies: true
  tags: {keys: TagKeys}

errors:
  - {codes: [EntityTemporarilyUnmodifiable, OpenIdIdpCommunicationError], is: not yet}
  - {codes: [NoSuchEntity], is: absent}
