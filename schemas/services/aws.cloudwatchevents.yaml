calls:
  api: events
  tags: {set: TagResource, remove: UntagResource, keys: TagKeys, with: {ResourceARN: $item.Arn}}
