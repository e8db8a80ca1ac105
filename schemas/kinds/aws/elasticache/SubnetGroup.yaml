kind: SubnetGroup
group: elasticache.aws.upbound.io
plural: subnetgroups
versions: [v1beta1]
about: The subnets that a cache may be placed in.
naming: user
repeat: key
key: [_name]
tagging: always
disposable: true
normalize:
  _name: {format: lowerCase}
fields:
  description: {update: group, default: Managed by Terraform, reset: Managed by Terraform, aws: CacheSubnetGroupDescription}
  subnetIds:
    type: list
    of: string
    unordered: true
    required: true
    update: group
    ref: {to: ec2.Subnet, name: subnetIdRefs, selector: subnetIdSelector}
    aws: {read: "Subnets[*].SubnetIdentifier"}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_elasticache_subnet_group
  list:
    call: DescribeCacheSubnetGroups
    items: CacheSubnetGroups
    as: {_name: CacheSubnetGroupName}
    except: {CacheSubnetGroupName: default}
calls:
  target: {CacheSubnetGroupName: $_name}
  tags: {listed: true}
  create: {call: CreateCacheSubnetGroup}
  read: {call: DescribeCacheSubnetGroups, items: CacheSubnetGroups}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.ARN}}
  status: {arn: ARN, vpcId: VpcId}
  updates:
    group: {call: ModifyCacheSubnetGroup}
  delete:
    call: DeleteCacheSubnetGroup
    users:
      - list: DescribeCacheClusters
        with: {}
        items: CacheClusters
        only: {CacheSubnetGroupName: $_name}
        id: CacheClusterId
        alias: [ReplicationGroupId]
        what: the cache cluster
