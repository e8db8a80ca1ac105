kind: OptionGroup
group: rds.aws.upbound.io
plural: optiongroups
versions: [v1beta1]
about: Extra features of a database engine, which instances can share.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
disposable: true
normalize:
  _name: {format: lowerCase}
fields:
  engineName: {immutable: true, required: true, means: caseless}
  majorEngineVersion: {immutable: true, required: true}
  optionGroupDescription: {immutable: true, default: Managed by Terraform}
  option:
    type: list
    of:
      type: object
      fields:
        optionName: {required: true}
        optionSettings:
          {type: list, of: {type: object, fields: {name: {required: true}, value: {required: true}}}, unordered: true, reset: []}
        port: {type: integer}
        version: {}
        dbSecurityGroupMemberships: {type: list, of: string, unordered: true, grants: what those groups let in}
        vpcSecurityGroupMemberships: {type: list, of: string, unordered: true, grants: what those groups let in}
    unordered: true
    afterCreate: true
    update: options
    interrupts: may restart the databases that use the group
    reset: []
    aws:
      read: Options
      update: OptionsToInclude
      names:
        version: OptionVersion
        dbSecurityGroupMemberships: {member: DBSecurityGroupMemberships, read: "DBSecurityGroupMemberships[*].DBSecurityGroupName"}
        vpcSecurityGroupMemberships: {read: "VpcSecurityGroupMemberships[*].VpcSecurityGroupId"}
  skipDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_db_option_group
  list:
    call: DescribeOptionGroups
    items: OptionGroupsList
    as: {_name: OptionGroupName}
    except: {OptionGroupName: {matches: "default[.:].*"}}
calls:
  hooks: rds.OptionGroup
  target: {OptionGroupName: $_name}
  tags: {listed: true, with: {ResourceName: $item.OptionGroupArn}}
  create: {call: CreateOptionGroup}
  read: {call: DescribeOptionGroups, items: OptionGroupsList}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.OptionGroupArn}}
  status: {arn: OptionGroupArn}
  delete:
    call: DeleteOptionGroup
    blocked:
      code: InvalidOptionGroupStateFault
      passes: true
      advice: "a database or a snapshot still uses the group; if this lasts, delete those, or use deletionPolicy: Orphan"
    keptBy: [skipDestroy]
    users:
      - unless: [skipDestroy]
        list: DescribeDBInstances
        with: {}
        items: DBInstances
        only: {"OptionGroupMemberships[*].OptionGroupName": $_name}
        id: DbiResourceId
        name: DBInstanceIdentifier
        alias: [DBInstanceIdentifier] # a ClusterInstance's external name
        what: the database
