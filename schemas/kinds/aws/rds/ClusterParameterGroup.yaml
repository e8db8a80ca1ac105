kind: ClusterParameterGroup
group: rds.aws.upbound.io
plural: clusterparametergroups
versions: [v1beta1]
about: Settings of a database engine, for all the instances of a cluster.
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
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_rds_cluster_parameter_group
  list:
    call: DescribeDBClusterParameterGroups
    items: DBClusterParameterGroups
    as: {_name: DBClusterParameterGroupName}
    except: {DBClusterParameterGroupName: {matches: "default[.:].*"}}
calls:
  target: {DBClusterParameterGroupName: $_name}
  tags: {listed: true, with: {ResourceName: $item.DBClusterParameterGroupArn}}
  create: {call: CreateDBClusterParameterGroup}
  read: {call: DescribeDBClusterParameterGroups, items: DBClusterParameterGroups}
  also:
    - {call: DescribeDBClusterParameters}
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.DBClusterParameterGroupArn}}
  picks:
    # A parameter that is set to its default doesn't count as the user's.
    SetParameters: {items: Parameters, only: {Source: user}, orNamedIn: {field: parameter, by: name, at: ParameterName}}
  status: {arn: DBClusterParameterGroupArn}
  updates:
    parameters:
      attach: {call: ModifyDBClusterParameterGroup, mapped: true}
      detach: {call: ResetDBClusterParameterGroup, mapped: true}
      by: name
      atOnce: 20
      defaults: {applyMethod: immediate}
      leading: ["character_set_*", "collation_*", "*gtid*", "*binlog*", "ssl_*_protocol_version"] # RDS checks these against each other
  delete:
    call: DeleteDBClusterParameterGroup
    users:
      - list: DescribeDBClusters
        with: {}
        items: DBClusters
        only: {DBClusterParameterGroup: $_name}
        id: DBClusterIdentifier
        what: the database cluster
