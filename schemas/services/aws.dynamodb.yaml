errors:
  - {codes: [ProvisionedThroughputExceededException], is: throttled, anyStatus: true}
  - {codes: [TransactionInProgressException, ContinuousBackupsUnavailableException], is: not yet}
  - {codes: [TableNotFoundException], is: absent}
