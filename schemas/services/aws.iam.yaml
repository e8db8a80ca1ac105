calls:
  encodesPolicies: true
  tags: {keys: TagKeys}
