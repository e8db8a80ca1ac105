kind: SubnetGroup
group: rds.aws.upbound.io
plural: subnetgroups
versions: [v1beta1]
about: The subnets that a database may be placed in.
naming: user
repeat: key
key: [_name]
tagging: always
disposable: true
fields:
  description: {update: group, default: Managed by Terraform, reset: Managed by Terraform, aws: DBSubnetGroupDescription}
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
  terraform: aws_db_subnet_group
  list:
    call: DescribeDBSubnetGroups
    items: DBSubnetGroups
    as: {_name: DBSubnetGroupName}
    except: {DBSubnetGroupName: {matches: "default(-vpc-.*)?"}}
calls:
  target: {DBSubnetGroupName: $_name}
  tags: {listed: true, with: {ResourceName: $item.DBSubnetGroupArn}}
  create: {call: CreateDBSubnetGroup, overwrites: true}
  read: {call: DescribeDBSubnetGroups, items: DBSubnetGroups}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.DBSubnetGroupArn}}
  status: {arn: DBSubnetGroupArn, supportedNetworkTypes: SupportedNetworkTypes, vpcId: VpcId}
  updates:
    group: {call: ModifyDBSubnetGroup}
  delete:
    call: DeleteDBSubnetGroup
    users:
      - list: DescribeDBInstances
        with: {}
        items: DBInstances
        only: {DBSubnetGroup.DBSubnetGroupName: $_name}
        id: DbiResourceId
        name: DBInstanceIdentifier
        alias: [DBClusterIdentifier] # a cluster answers for its instances, which may have no resource
        what: the database
      - {list: DescribeDBClusters, with: {}, items: DBClusters, only: {DBSubnetGroup: $_name}, id: DBClusterIdentifier, what: the database cluster}
