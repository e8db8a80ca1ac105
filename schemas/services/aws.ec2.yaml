calls:
  tags:
    create: "TagSpecifications[0].Tags"
    typeAt: "TagSpecifications[0].ResourceType"
    set: CreateTags
    remove: DeleteTags
    with: {Resources: [$id]}

errors:
  # EC2 throttles with status 503, and does so before it acts on a request.
  - {codes: [RequestLimitExceeded], is: throttled, anyStatus: true, refusedWith: 503}
  - {codes: [InvalidGroup.InUse], is: not yet, advice: "if this lasts, remove what still uses it"}
  - {codes: [Incorrect*State, InvalidState, ConcurrentTagAccess, Gateway.NotAttached], is: not yet}
  - codes: [InvalidParameterValue]
    saying: Invalid IAM Instance Profile
    is: not yet
    advice: if this lasts, check that the instance profile exists
  - codes: [InvalidParameterValue]
    saying: has no associated IAM Roles
    is: not yet
    advice: if this lasts, check that the instance profile has a role
  # A new instance type takes a moment to reach the part of EC2 that starts instances.
  - {codes: [InvalidParameterValue], saying: LaunchPlan instance type does not match, is: not yet}
  - {codes: [InvalidInstanceID], saying: pending instance, is: not yet}
  - codes: [InvalidParameterException]
    calls: [CreateRoute, DeleteRoute]
    is: not yet
    advice: if this lasts, check the route's target
  # This is the answer to a wrong border group, so the address may still exist.
  - codes: [InvalidAddress.NotFound]
    calls: [ReleaseAddress]
    is: not yet
    advice: if this lasts, check the address's network border group
  - {codes: ["*.NotFound", NatGatewayNotFound], is: absent}
  - {codes: ["*.AlreadyAssociated", "*.Duplicate", "*.Conflict"], is: conflict}
