calls:
  camelCase: true
  tags: {member: tags, map: true, keys: tagKeys, set: TagResource, remove: UntagResource}
