kind: ParameterGroup
group: elasticache.aws.upbound.io
plural: parametergroups
versions: [v1beta1]
about: Settings of a cache engine, which caches can share.
naming: cloud
randomId: false
repeat: key
key: [name]
tagging: always
disposable: true
normalize:
  name: {format: lowerCase}
fields:
  name: {immutable: true, required: true, aws: CacheParameterGroupName}
  family: {immutable: true, required: true, aws: CacheParameterGroupFamily}
  description: {immutable: true, default: Managed by Terraform}
  parameter:
    type: list
    unordered: true
    update: parameters
    afterCreate: true
    reset: []
    of: {type: object, fields: {name: {required: true, means: caseless}, value: {required: true}}}
    aws: {member: ParameterNameValues, read: SetParameters, names: {name: ParameterName, value: ParameterValue}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_elasticache_parameter_group
  list:
    call: DescribeCacheParameterGroups
    items: CacheParameterGroups
    as: {_id: CacheParameterGroupName, name: CacheParameterGroupName}
    except: {CacheParameterGroupName: {matches: "default[.:].*"}}
calls:
  variables: {group: [$id, $name]}
  id: CacheParameterGroupName
  target: {CacheParameterGroupName: $group}
  tags: {listed: true}
  create: {call: CreateCacheParameterGroup, id: CacheParameterGroup.CacheParameterGroupName}
  read: {call: DescribeCacheParameterGroups, items: CacheParameterGroups}
  also:
    - {call: DescribeCacheParameters}
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.ARN}}
  picks:
    # A parameter that is set to its default doesn't count as the user's.
    SetParameters: {items: Parameters, only: {Source: user}, orNamedIn: {field: parameter, by: name, at: ParameterName}}
  status: {arn: ARN}
  updates:
    parameters:
      attach: {call: ModifyCacheParameterGroup, mapped: true}
      detach: {call: ResetCacheParameterGroup, mapped: true}
      by: name
      atOnce: 20
  delete:
    call: DeleteCacheParameterGroup
    users:
      - list: DescribeCacheClusters
        with: {}
        items: CacheClusters
        only: {CacheParameterGroup.CacheParameterGroupName: $group}
        id: CacheClusterId
        alias: [ReplicationGroupId]
        what: the cache cluster
