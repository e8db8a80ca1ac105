absent: [ResourceNotFoundException]
conflict: [ResourceAlreadyExistsException]
not yet:
  [ConcurrentModificationException, ResourceNotFoundException@CreateEventBus, ResourceNotFoundException@Put*]
unknown: [InternalException]
