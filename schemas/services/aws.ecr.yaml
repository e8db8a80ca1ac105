calls:
  camelCase: true
  tags: {member: tags, keys: tagKeys, set: TagResource, remove: UntagResource}

errors:
  - {codes: [RepositoryNotEmptyException], is: invalid, advice: "empty it, or set forceDelete"}
  - {codes: [Repository*NotFoundException, LifecyclePolicyNotFoundException], is: absent}
