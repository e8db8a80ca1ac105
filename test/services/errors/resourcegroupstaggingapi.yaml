throttled: [ThrottledException]
unknown: [InternalServiceException]
