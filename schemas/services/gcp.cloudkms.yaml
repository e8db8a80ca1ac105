permissions:
  - {calls: ["*.cryptoKeys.create"], for: [cryptoKeyBackend], also: [cloudkms.ekmConnections.use]}
