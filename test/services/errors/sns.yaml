absent: [NotFound, ResourceNotFound]
not yet: [ConcurrentAccess, InvalidState, StaleTag, KMSNotFound]
denied: [AuthorizationError, InvalidSecurity, KMSOptInRequired]
unknown: [InternalError]
