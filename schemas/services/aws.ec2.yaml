calls:
  tags:
    create: "TagSpecifications[0].Tags"
    typeAt: "TagSpecifications[0].ResourceType"
    set: CreateTags
    remove: DeleteTags
    with: {Resources: [$id]}

errors:
  - {codes: [InvalidGroup.InUse], is: not yet, advice: "if this lasts, remove what still uses it"}
  - {codes: [Incorrect*State, InvalidState, ConcurrentTagAccess, Gateway.NotAttached], is: not yet}
  - codes: [InvalidParameterValue]
    saying: Invalid IAM Instance Profile
    is: not yet
    advice: if this lasts, check that the instance profile exists
  - {codes: ["*.NotFound", NatGatewayNotFound], is: absent}
  - {codes: ["*.AlreadyAssociated", "*.Duplicate", "*.Conflict"], is: conflict}
