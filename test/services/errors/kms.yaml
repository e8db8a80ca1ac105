absent: [NotFoundException]
conflict: [AlreadyExistsException]
not yet: [DisabledException@*KeyRotation, CustomKeyStoreNotFoundException, XksKeyNotFoundException]
unknown: [DependencyTimeoutException, KMSInternalException]
