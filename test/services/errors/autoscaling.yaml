conflict: [AlreadyExists]
not yet: [InstanceRefreshInProgress, ResourceContention, ResourceInUse, ScalingActivityInProgress]
unknown: [ServiceLinkedRoleFailure]
