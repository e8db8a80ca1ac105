permissions:
  - {calls: [PutMetricAlarm], also: [cloudwatch:TagResource]}

errors:
  - {codes: [ConflictException, ResourceConflict], is: not yet}
