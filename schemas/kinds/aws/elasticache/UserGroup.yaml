kind: UserGroup
group: elasticache.aws.upbound.io
plural: usergroups
versions: [v1beta1]
about: The users that may log in to a replication group.
naming: user
repeat: key
key: [_name]
tagging: always
normalize:
  _name: {format: lowerCase}
  engine: {format: lowerCase}
fields:
  engine: {required: true, update: engine, means: caseless}
  userIds:
    type: list
    of: string
    unordered: true
    update: users
    reset: []
    ref: {to: elasticache.User, name: userIdRefs, selector: userIdSelector}
    aws: {update: false}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_elasticache_user_group
  attributes: {_name: user_group_id}
  list: {call: DescribeUserGroups, items: UserGroups, as: {_name: UserGroupId}}
calls:
  target: {UserGroupId: $_name}
  tags: {listed: true}
  create: {call: CreateUserGroup}
  read: {call: DescribeUserGroups, items: UserGroups}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.ARN}, empty: [UserGroupNotFound, InvalidUserGroupState]}
  ready: {Status: [active]}
  pending: {Status: [creating, modifying, deleting]}
  status: {arn: ARN}
  updates:
    engine: {call: ModifyUserGroup}
    # One call, since a group can have neither two users named default nor, with Redis, none.
    users: {call: ModifyUserGroup, changedOnly: true, delta: {field: userIds, add: UserIdsToAdd, remove: UserIdsToRemove}}
  delete:
    call: DeleteUserGroup
    underWay: {Status: [deleting]}
    users:
      - {items: ReplicationGroups, id: ., what: the replication group}
      - {items: ServerlessCaches, name: ., what: the serverless cache}
