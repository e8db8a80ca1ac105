calls:
  camelCase: true
  tags: {member: tags, keys: tagKeys, set: TagResource, remove: UntagResource}
