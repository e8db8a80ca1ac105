calls:
  tags: {map: true, keys: TagKeys, set: TagResource, remove: UntagResource}
