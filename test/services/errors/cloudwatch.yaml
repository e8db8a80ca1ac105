absent: [ResourceNotFound, ResourceNotFoundException]
not yet: [ConcurrentModificationException, ConflictException, ResourceConflict]
unknown: [InternalServiceError]
