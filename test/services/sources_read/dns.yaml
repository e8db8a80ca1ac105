magic-modules:
  - dns.ManagedZone
  - dns.RecordSet
