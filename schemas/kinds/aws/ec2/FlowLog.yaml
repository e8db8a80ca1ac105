kind: FlowLog
group: ec2.aws.upbound.io
plural: flowlogs
versions: [v1beta1, v1beta2]
about: Records the traffic of a VPC, a subnet, an interface or a gateway.
naming: cloud
repeat: token
# EC2 refuses a second log of the same traffic to the same place, so any other edit deletes first.
key: [vpcId, subnetId, eniId, transitGatewayId, transitGatewayAttachmentId, regionalNatGatewayId, logDestination, trafficType]
tagging: always
visibility: 5m
stakes: {guards: the record of its traffic}
checks:
  - exactlyOne: [vpcId, subnetId, eniId, transitGatewayId, transitGatewayAttachmentId, regionalNatGatewayId]
  - when: {logDestinationType: s3}
    forbid: [iamRoleArn]
  - atMostOne: [trafficType, transitGatewayId, transitGatewayAttachmentId] # a gateway's log has all traffic
fields:
  vpcId: {immutable: true, reset: "", ref: {to: ec2.VPC, pins: true}, aws: {member: false, read: $vpcId}}
  subnetId: {immutable: true, reset: "", ref: {to: ec2.Subnet, pins: true}, aws: {member: false, read: $subnetId}}
  eniId: {immutable: true, reset: "", aws: {member: false, read: $eniId}}
  transitGatewayId: {immutable: true, reset: "", aws: {member: false, read: $transitGatewayId}}
  transitGatewayAttachmentId: {immutable: true, reset: "", aws: {member: false, read: $transitGatewayAttachmentId}}
  regionalNatGatewayId: {immutable: true, reset: "", aws: {member: false, read: $regionalNatGatewayId}}
  trafficType: {immutable: true, choices: [ACCEPT, REJECT, ALL]}
  logDestinationType: {immutable: true, default: cloud-watch-logs, choices: [cloud-watch-logs, s3, kinesis-data-firehose]}
  logDestination: {immutable: true, required: true, ref: {to: cloudwatchlogs.Group, path: arn}}
  iamRoleArn: {immutable: true, ref: {to: iam.Role, path: arn}, aws: DeliverLogsPermissionArn}
  deliverCrossAccountRole: {immutable: true, ref: {to: iam.Role, path: arn}}
  logFormat: {immutable: true}
  maxAggregationInterval: {type: integer, immutable: true}
  destinationOptions:
    type: object
    immutable: true
    fields:
      fileFormat: {choices: [plain-text, parquet]}
      hiveCompatiblePartitions: {type: boolean}
      perHourPartition: {type: boolean}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [logGroupName] # upstream has dropped it for logDestination
discover:
  terraform: aws_flow_log
  list:
    call: DescribeFlowLogs
    items: FlowLogs
    as: {_id: FlowLogId, vpcId: ResourceId, subnetId: ResourceId, eniId: ResourceId, transitGatewayId: ResourceId, transitGatewayAttachmentId: ResourceId, regionalNatGatewayId: ResourceId}
  parts:
    vpcId: "(vpc-.*)?.*"
    subnetId: "(subnet-.*)?.*"
    eniId: "(eni-.*)?.*"
    transitGatewayId: "(tgw-(?!attach).*)?.*"
    transitGatewayAttachmentId: "(tgw-attach-.*)?.*"
    regionalNatGatewayId: "(nat-.*)?.*"
  defaults: {maxAggregationInterval: [600]}
calls:
  variables:
    source:
      - {type: VPC, id: $vpcId}
      - {type: Subnet, id: $subnetId}
      - {type: NetworkInterface, id: $eniId}
      - {type: TransitGateway, id: $transitGatewayId}
      - {type: TransitGatewayAttachment, id: $transitGatewayAttachmentId}
      - {type: RegionalNatGateway, id: $regionalNatGatewayId}
  id: FlowLogId
  target: {FlowLogIds: [$id]}
  tags: {type: vpc-flow-log}
  create:
    call: CreateFlowLogs
    with: {ClientToken: $token, ResourceType: $source.type, ResourceIds: [$source.id]}
    omitZero: [MaxAggregationInterval]
    id: "FlowLogIds[0]"
  read:
    call: DescribeFlowLogs
    byKey: {Filter: [{Name: resource-id, Values: [$source.id]}]}
    items: FlowLogs
    match: {ResourceId: $source.id}
    batch: {by: id, member: FlowLogId, with: {Filter: [{Name: flow-log-id, Values: $batch}]}}
  failed: {DeliverLogsStatus: [FAILED]}
  reasons: {DeliverLogsStatus: DeliverLogsErrorMessage}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:vpc-flow-log/${id}"
  respelled:
    logDestination: {aliases: ["*:[*]"], ifShown: true} # a log group's ARN, which EC2 may show without its :*
  delete: {call: DeleteFlowLogs}
