kind: ParameterGroup
group: rds.aws.upbound.io
plural: parametergroups
versions: [v1beta1]
about: Settings of a database engine, which instances can share.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
disposable: true
normalize:
  _name: {format: lowerCase}
fields:
  family: {immutable: true, required: true, means: caseless, aws: DBParameterGroupFamily}
  description: {immutable: true, default: Managed by Terraform}
  parameter:
    type: list
    of:
      type: object
      fields:
        name: {required: true, means: caseless}
        value: {}
        applyMethod: {local: true, choices: [immediate, pending-reboot]} # RDS keeps it only if the value changes
    unordered: true
    afterCreate: true
    update: parameters
    reset: []
    aws:
      member: Parameters
      read: SetParameters
      names: {name: ParameterName, value: ParameterValue, applyMethod: {read: ApplyMethod, update: ApplyMethod}}
  skipDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_db_parameter_group
  list:
    call: DescribeDBParameterGroups
    items: DBParameterGroups
    as: {_name: DBParameterGroupName}
    except: {DBParameterGroupName: {matches: "default[.:].*"}}
calls:
  target: {DBParameterGroupName: $_name}
  tags: {listed: true, with: {ResourceName: $item.DBParameterGroupArn}}
  create: {call: CreateDBParameterGroup}
  read: {call: DescribeDBParameterGroups, items: DBParameterGroups}
  also:
    - {call: DescribeDBParameters}
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.DBParameterGroupArn}}
  picks:
    # A parameter that is set to its default doesn't count as the user's.
    SetParameters: {items: Parameters, only: {Source: user}, orNamedIn: {field: parameter, by: name, at: ParameterName}}
  status: {arn: DBParameterGroupArn}
  updates:
    parameters:
      attach: {call: ModifyDBParameterGroup, mapped: true}
      detach: {call: ResetDBParameterGroup, mapped: true}
      by: name
      atOnce: 20
      defaults: {applyMethod: immediate}
      leading: ["character_set_*", "collation_*", "*gtid*", "ssl_*_protocol_version"] # RDS checks these against each other
  delete:
    call: DeleteDBParameterGroup
    keptBy: [skipDestroy]
    users:
      - unless: [skipDestroy]
        list: DescribeDBInstances
        with: {}
        items: DBInstances
        only: {"DBParameterGroups[0].DBParameterGroupName": $_name}
        id: DbiResourceId
        name: DBInstanceIdentifier
        alias: [DBInstanceIdentifier] # a ClusterInstance's external name
        what: the database
