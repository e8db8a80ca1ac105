calls:
  tags: {read: TagList, keys: TagKeys, set: AddTagsToResource, remove: RemoveTagsFromResource}
