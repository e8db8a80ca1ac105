errors:
  # An object takes one operation at a time, and so does a network's peering.
  - {codes: ["*"], saying: is not ready, is: not yet, advice: refold will try again when its other operation has ended}
  - {codes: ["*"], saying: operation in progress, is: not yet, advice: refold will try again}
  - {codes: ["*"], saying: is already being used by, is: not yet, advice: "if this lasts, delete what uses it"}

permissions:
  - calls: [compute.firewalls.insert, compute.firewalls.patch, compute.firewalls.delete, compute.subnetworks.insert, compute.routers.insert, compute.routers.patch, compute.routes.delete]
    also: [compute.networks.updatePolicy]
  - {calls: [compute.routes.list], for: [deleteDefaultRoutesOnCreate], is: [compute.routes.list]}
  - {calls: [compute.routes.delete], for: [deleteDefaultRoutesOnCreate], is: [compute.routes.delete]}
  - {calls: [compute.routes.*], is: []}
  - {calls: [compute.routers.patch], for: [natIps, initialNatIps, rules], also: [compute.addresses.use]}
  - {calls: [compute.addresses.insert], for: [addressType], also: [compute.addresses.createInternal, compute.subnetworks.use]}
  - {calls: [compute.addresses.delete], for: [addressType], also: [compute.addresses.deleteInternal]}
  - {calls: [compute.globalAddresses.insert], for: [addressType], also: [compute.globalAddresses.createInternal]}
  - {calls: [compute.globalAddresses.delete], for: [addressType], also: [compute.globalAddresses.deleteInternal]}
  - {calls: ["*ddresses.insert"], for: [network], also: [compute.networks.use]}
