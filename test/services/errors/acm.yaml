absent: [ResourceNotFoundException]
throttled: [ThrottlingException]
denied: [AccessDeniedException]
not yet: [ConflictException, ResourceInUseException]
