absent: [ResourceNotFoundException, TableNotFoundException]
conflict: [ResourceInUseException@Create*]
not yet: [ContinuousBackupsUnavailableException, ResourceInUseException]
unknown: [InternalServerError]
