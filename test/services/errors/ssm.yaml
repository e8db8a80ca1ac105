absent: [ParameterNotFound]
conflict: [ParameterAlreadyExists]
not yet: [TooManyUpdates, InvalidResourceId, ParameterVersionNotFound]
unknown: [InternalServerError]
