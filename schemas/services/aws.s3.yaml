calls:
  tags: {member: TagSet}
