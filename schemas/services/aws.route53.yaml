errors:
  - {codes: [PriorRequestNotComplete], is: throttled, anyStatus: true}
  - {codes: [NoSuchHostedZone], is: absent}
