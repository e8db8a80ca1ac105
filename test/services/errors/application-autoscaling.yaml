absent: [ObjectNotFoundException, ResourceNotFoundException]
not yet: [ConcurrentUpdateException, FailedResourceAccessException, ObjectNotFoundException@PutScalingPolicy]
unknown: [InternalServiceException]
