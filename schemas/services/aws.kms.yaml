errors:
  # The call may have had its effect, even if the status is 400.
  - {codes: [KMSInternalException, DependencyTimeoutException], is: unknown}
