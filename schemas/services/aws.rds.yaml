calls:
  tags: {read: TagList, keys: TagKeys, set: AddTagsToResource, remove: RemoveTagsFromResource}

errors:
  - {codes: [AuthorizationNotFound], is: denied}
  - {codes: [InvalidDB*State, InvalidDB*StateFault], is: not yet}
  - codes: [InvalidParameterValue]
    saying: IAM role ARN value is invalid
    is: not yet
    advice: if this lasts, check the role, its trust policy and its permissions
  - {codes: [InsufficientDBInstanceCapacity], is: not yet, advice: "if this lasts, choose another instanceClass or zone"}
  - {codes: [DBSnapshotAlreadyExists], is: invalid, advice: choose another finalSnapshotIdentifier}
  - {codes: [DBInstanceNotFound, DBSubnetGroupNotFoundFault], is: absent}
