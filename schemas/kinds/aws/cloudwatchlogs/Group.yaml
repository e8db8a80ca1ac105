kind: Group
group: cloudwatchlogs.aws.upbound.io
plural: groups
versions: [v1beta1]
about: Log streams that share their retention and encryption.
naming: user
repeat: key
key: [_name]
tagging: always
stakes: {holds: its events}
fields:
  logGroupClass: {immutable: true, choices: [STANDARD, INFREQUENT_ACCESS, DELIVERY], aws: {otherwise: STANDARD}}
  retentionInDays: {retains: its older events, type: integer, update: retention, afterCreate: true, reset: 0}
  kmsKeyId: {guards: its encryption, update: key, reset: "", ref: {to: kms.Key, path: arn}}
  deletionProtectionEnabled: {guards: its deletion protection, blocksDelete: true, type: boolean, update: protection, reset: false}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [skipDestroy]
discover:
  terraform: aws_cloudwatch_log_group
  list: {call: DescribeLogGroups, items: logGroups, as: {_name: logGroupName}}
  defaults: {logGroupClass: [STANDARD]}
calls:
  # The ARN that a read shows ends in ":*", which the calls for tags refuse.
  variables: {arn: "arn:${partition}:logs:${region}:${account}:log-group:${_name}"}
  target: {logGroupName: $_name}
  birth: "at ${item.creationTime}"
  tags:
    {listed: true, member: tags, map: true, keys: tagKeys, set: TagResource, remove: UntagResource, with: {resourceArn: $arn}}
  create: {call: CreateLogGroup}
  read: {call: DescribeLogGroups, with: {logGroupNamePrefix: $_name}, items: logGroups, match: {logGroupName: $_name}}
  also:
    - {call: ListTagsForResource, justTags: true, with: {resourceArn: $arn}}
  status: {arn: $arn}
  updates:
    retention: {call: PutRetentionPolicy, clear: DeleteRetentionPolicy}
    key: {call: AssociateKmsKey, clear: DisassociateKmsKey}
    protection: {call: PutLogGroupDeletionProtection, with: {logGroupIdentifier: $_name}}
  delete: {call: DeleteLogGroup}
