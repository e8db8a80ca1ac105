iam.UserGroupMembership:
  differences:
    atProvider.id: The provider makes up an id from the time, and refold uses the resource's name.
