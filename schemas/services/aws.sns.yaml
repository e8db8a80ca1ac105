errors:
  - {codes: [AuthorizationError], is: denied}
  - {codes: [InvalidState, ConcurrentAccess, StaleTag], is: not yet}
  - {codes: [NotFound], is: absent}
