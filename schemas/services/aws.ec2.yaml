calls:
  tags:
    create: "TagSpecifications[0].Tags"
    typeAt: "TagSpecifications[0].ResourceType"
    set: CreateTags
    remove: DeleteTags
    with: {Resources: [$id]}
