absent: [ResourceNotFoundException]
conflict: [ResourceExistsException]
unknown: [InternalServiceError]
