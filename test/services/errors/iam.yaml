absent: [NoSuchEntity]
conflict: [EntityAlreadyExists]
not yet: [ConcurrentModification, DeleteConflict, EntityTemporarilyUnmodifiable, OpenIdIdpCommunicationError]
unknown: [ServiceFailure]
