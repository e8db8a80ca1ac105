calls:
  attributes: {map: Attributes, name: AttributeName, value: AttributeValue}

errors:
  - {codes: [AuthorizationError], is: denied}
  - {codes: [InvalidState, ConcurrentAccess, StaleTag], is: not yet}
  - {codes: [NotFound], is: absent}
