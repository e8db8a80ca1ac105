errors:
  - {codes: ["*"], calls: [dns.managedZones.delete], saying: is not empty, is: invalid, advice: "delete its records, or set forceDestroy: true"}
  # A change names the records that it replaces, which someone may have changed since the read.
  - {codes: ["*"], calls: [dns.changes.create], saying: does not exist, is: not yet, advice: refold will try again}

permissions:
  - {calls: [dns.changes.create], also: [dns.resourceRecordSets.update]}
  - {calls: [dns.resourceRecordSets.delete], for: [forceDestroy], is: [dns.resourceRecordSets.delete, dns.changes.create]}
  - {calls: [dns.resourceRecordSets.delete], kinds: [ManagedZone], is: []}
  - {calls: [dns.resourceRecordSets.create, dns.resourceRecordSets.delete], kinds: [RecordSet], also: [dns.changes.create]}
  - {calls: [dns.managedZones.create, dns.managedZones.update], for: [networks], also: [dns.networks.bindPrivateDNSZone]}
  - {calls: [dns.managedZones.create, dns.managedZones.update], for: [gkeClusters], also: [dns.gkeClusters.bindPrivateDNSZone]}
  - {calls: [dns.managedZones.create, dns.managedZones.update], for: [peeringConfig], also: [dns.networks.targetWithPeeringZone]}
