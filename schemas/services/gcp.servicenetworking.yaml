errors:
  # Cloud SQL keeps its end of a connection for some days after its last instance has gone.
  - codes: ["*"]
    saying: still using this connection
    is: not yet
    advice: "delete the service's instances and wait, or set deletionPolicy: ABANDON"
  - {codes: ["*"], saying: operation in progress, is: not yet, advice: refold will try again}
  # The service's own account is made with the first connection, and takes a while to work.
  - {codes: [UNAUTHENTICATED], calls: ["*.operations.get"], saying: invalid authentication credentials, is: not yet}

permissions:
  - {calls: ["*.connections.create", "*.connections.patch"], is: [servicenetworking.services.addPeering], also: [compute.networks.get, compute.globalAddresses.list]}
  - {calls: ["*.connections.list"], is: [servicenetworking.services.get]}
  - {calls: ["*.connections.deleteConnection"], is: [servicenetworking.services.deleteConnection], also: [compute.networks.removePeering]}
