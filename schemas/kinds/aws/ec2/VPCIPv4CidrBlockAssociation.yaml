kind: VPCIPv4CidrBlockAssociation
group: ec2.aws.upbound.io
plural: vpcipv4cidrblockassociations
versions: [v1beta1]
about: A further range of IPv4 addresses for a VPC.
naming: cloud
repeat: key
key: [vpcId, cidrBlock]
overlap: [cidrBlock]
visibility: 5m
disposable: true
fields:
  vpcId: {immutable: true, required: true, ref: {to: ec2.VPC, pins: true}, aws: {read: $vpcId}}
  cidrBlock: {immutable: true, required: true, means: cidr}
  ipv4IpamPoolId: {immutable: true, writeOnly: true}
# With this field EC2 chooses the cidrBlock, so the range would have no natural key to find it by.
unsupported: [ipv4NetmaskLength]
discover:
  terraform: aws_vpc_ipv4_cidr_block_association
  in: {kind: ec2.VPC, as: {vpcId: _id}}
  list:
    call: DescribeVpcs
    with: {VpcIds: [$vpcId]}
    items: Vpcs
    as: {_id: AssociationId}
    within: CidrBlockAssociationSet
    except: {CidrBlock: $entry.CidrBlock}
calls:
  id: AssociationId
  target: {AssociationId: $id}
  create: {call: AssociateVpcCidrBlock, id: CidrBlockAssociation.AssociationId}
  read:
    call: DescribeVpcs
    with: {VpcIds: [$vpcId]}
    items: Vpcs
    within: CidrBlockAssociationSet
    batch: {by: vpcId, member: VpcId, with: {Filters: [{Name: vpc-id, Values: $batch}]}}
  ready: {CidrBlockState.State: [associated]}
  pending: {CidrBlockState.State: [associating, disassociating, failing]}
  failed: {CidrBlockState.State: [failed]}
  reasons: {CidrBlockState.State: CidrBlockState.StatusMessage}
  gone: {CidrBlockState.State: [disassociated]}
  delete:
    call: DisassociateVpcCidrBlock
    underWay: {CidrBlockState.State: [disassociating]}
    blocked: {code: InvalidCidrBlock.InUse, passes: true, advice: "if this lasts, delete the subnets in this range"}
