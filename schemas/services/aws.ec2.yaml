permissions:
  # These calls tag what they make.
  - calls: [AllocateAddress, AuthorizeSecurityGroup*, CreateInternetGateway, CreateNatGateway, CreateNetworkAcl,
            CreateRouteTable, CreateSecurityGroup, CreateSubnet, CreateSubnetCidrReservation, CreateVpc, RunInstances,
            CreateEgressOnlyInternetGateway, CreateFlowLogs, CreateLaunchTemplate, CreateManagedPrefixList, CreateSnapshot,
            CreateTransitGateway*, CreateVolume, CreateVpcEndpoint, CreateVpcPeeringConnection, ImportKeyPair]
    also: [ec2:CreateTags]
  - {calls: [DescribeSecurityGroups], kinds: [SecurityGroup], also: [ec2:DescribeSecurityGroupRules]} # for additions
  - {calls: [CreateFlowLogs], for: [iamRoleArn, deliverCrossAccountRole], also: [iam:PassRole], to: [vpc-flow-logs.amazonaws.com, delivery.logs.amazonaws.com]}
  # Logs reach S3 and Firehose through a delivery of CloudWatch Logs.
  - {calls: [CreateFlowLogs], for: &delivered [logDestinationType=s3, logDestinationType=kinesis-data-firehose], also: [logs:CreateLogDelivery]}
  - {calls: [DeleteFlowLogs], for: *delivered, also: [logs:DeleteLogDelivery]}
  - {calls: [CreateFlowLogs], for: &firehose [logDestinationType=kinesis-data-firehose], also: [firehose:TagDeliveryStream]}
  - {calls: [CreateFlowLogs], for: *firehose, also: [iam:CreateServiceLinkedRole], to: [delivery.logs.amazonaws.com]}
  - {calls: [CreateTransitGateway, CreateTransitGatewayVpcAttachment], also: [iam:CreateServiceLinkedRole], to: [transitgateway.amazonaws.com]}
  - {calls: [CreateVolume], for: [kmsKeyId], also: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext, kms:ReEncryptFrom, kms:ReEncryptTo]}
  - {calls: [CreateVpcEndpoint, ModifyVpcEndpoint], for: [privateDnsEnabled], also: [route53:AssociateVPCWithHostedZone]}
  - {calls: [CreateVpcEndpoint, DeleteVpcEndpoints, ModifyVpcEndpoint], for: [serviceRegion], also: [vpce:AllowMultiRegion]}
  - {calls: [CreateVpcEndpoint], for: [serviceNetworkArn], also: [vpc-lattice:CreateServiceNetworkVpcEndpointAssociation]}
  - {calls: [RunInstances], for: [iamInstanceProfile, launchTemplate], also: [iam:PassRole], to: [ec2.amazonaws.com*]}
  - {calls: [RunInstances], for: [instanceMarketOptions], also: [iam:CreateServiceLinkedRole], to: [spot.amazonaws.com]}
  - {calls: [RunInstances], for: [launchTemplate], also: [ssm:GetParameters]} # a template's image may be a parameter
  - calls: [RunInstances]
    for: [kmsKeyId]
    also: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext, kms:ReEncryptFrom, kms:ReEncryptTo]

calls:
  tags:
    create: "TagSpecifications[0].Tags"
    typeAt: "TagSpecifications[0].ResourceType"
    set: CreateTags
    remove: DeleteTags
    with: {Resources: [$id]}

errors:
  # EC2 throttles with status 503, and does so before it acts on a request.
  - {codes: [RequestLimitExceeded], is: throttled, anyStatus: true, refusedWith: 503}
  - {codes: [InvalidGroup.InUse], is: not yet, advice: "if this lasts, remove what still uses it"}
  - {codes: [Incorrect*State, InvalidState, ConcurrentTagAccess, Gateway.NotAttached], is: not yet}
  - codes: [InvalidParameterValue]
    saying: Invalid IAM Instance Profile
    is: not yet
    advice: if this lasts, check that the instance profile exists
  - codes: [InvalidParameterValue]
    saying: has no associated IAM Roles
    is: not yet
    advice: if this lasts, check that the instance profile has a role
  # A new instance type takes a moment to reach the part of EC2 that starts instances.
  - {codes: [InvalidParameterValue], saying: LaunchPlan instance type does not match, is: not yet}
  - {codes: [InvalidInstanceID], saying: pending instance, is: not yet}
  - codes: [InvalidParameterException]
    calls: [CreateRoute, DeleteRoute]
    is: not yet
    advice: if this lasts, check the route's target
  # IPAM takes some minutes to notice a new account.
  - codes: [UnsupportedOperation]
    saying: is not monitored by IPAM
    is: not yet
    advice: if this lasts, check that the pool is shared with this account
  # This is the answer to a wrong border group, so the address may still exist.
  - codes: [InvalidAddress.NotFound]
    calls: [ReleaseAddress]
    is: not yet
    advice: if this lasts, check the address's network border group
  - {codes: [InvalidParameter], saying: Unable to assume given IAM role, is: not yet, advice: "if this lasts, check the role's trust policy"}
  - {codes: [PrefixListVersionMismatch, SnapshotCreationPerVolumeRateExceeded, InvalidLaunchTemplateId.VersionNotFound], is: not yet}
  - {codes: [CidrConflict, FlowLogAlreadyExists, DuplicateTransitGatewayAttachment, InvalidLaunchTemplateName.AlreadyExistsException], is: conflict}
  - {codes: [InvalidLaunchTemplateName.NotFoundException], calls: [DeleteLaunchTemplate, DescribeLaunchTemplates], is: absent}
  # A delete finds nothing to do only if its own object is missing, or the one that holds it.
  - {calls: [DeleteInternetGateway], codes: [InvalidInternetGatewayID.NotFound], is: absent}
  - {calls: [DeleteNatGateway], codes: [InvalidNatGatewayID.NotFound], is: absent}
  - {calls: [DeleteNetworkAcl, DeleteNetworkAclEntry], codes: [InvalidNetworkAclID.NotFound], is: absent}
  - {calls: [DeleteNetworkAclEntry], codes: [InvalidNetworkAclEntry.NotFound], is: absent}
  - {calls: [DeleteRoute, DeleteRouteTable], codes: ["InvalidRouteTableI[Dd].NotFound"], is: absent}
  - {calls: [DeleteRoute], codes: [InvalidRoute.NotFound], is: absent}
  - {calls: [DeleteSecurityGroup, RevokeSecurityGroup*], codes: [InvalidGroup.NotFound, InvalidSecurityGroupID.NotFound], is: absent}
  - {calls: [RevokeSecurityGroup*], codes: [InvalidSecurityGroupRuleId.NotFound, InvalidPermission.NotFound], is: absent}
  - {calls: [DeleteSubnet, DeleteSubnetCidrReservation], codes: ["InvalidSubnetI[Dd].NotFound"], is: absent}
  - {calls: [DeleteSubnetCidrReservation], codes: [InvalidSubnetCidrReservationID.NotFound], is: absent}
  - {calls: [DeleteVpc], codes: [InvalidVpcID.NotFound], is: absent}
  - {calls: [ReleaseAddress], codes: [InvalidAllocationID.NotFound], is: absent}
  - {calls: [TerminateInstances], codes: [InvalidInstanceID.NotFound], is: absent}
  - {calls: [DeleteEgressOnlyInternetGateway], codes: ["InvalidEgressOnlyInternetGatewayI[Dd].NotFound", InvalidGatewayID.NotFound], is: absent}
  - {calls: [DeleteFlowLogs], codes: [InvalidFlowLogId.NotFound], is: absent}
  - {calls: [DeleteKeyPair], codes: [InvalidKeyPair.NotFound], is: absent}
  - {calls: [DeleteLaunchTemplate], codes: [InvalidLaunchTemplateId.NotFound], is: absent}
  - {calls: [DeleteManagedPrefixList], codes: ["InvalidPrefixListI[Dd].NotFound"], is: absent}
  - {calls: [DeleteTransitGateway], codes: [InvalidTransitGatewayID.NotFound], is: absent}
  - {calls: [DeleteTransitGatewayRouteTable], codes: [InvalidRouteTableID.NotFound], is: absent}
  - {calls: [DeleteTransitGatewayVpcAttachment], codes: [InvalidTransitGatewayAttachmentID.NotFound], is: absent}
  - {calls: [DeleteVolume], codes: [InvalidVolume.NotFound], is: absent}
  - {calls: [DeleteVpcEndpoints], codes: [InvalidVpcEndpoint.NotFound, InvalidVpcEndpointId.NotFound], is: absent}
  - {calls: [DeleteVpcPeeringConnection], codes: [InvalidVpcPeeringConnectionID.NotFound], is: absent}
  - {calls: [DeleteTags], codes: ["*.NotFound"], is: absent}
  - {calls: [Delete*, Release*, Revoke*, Terminate*], codes: ["*.NotFound"], is: not yet}
  - {codes: ["*.NotFound", NatGatewayNotFound], is: absent}
  - {codes: ["*.AlreadyAssociated", "*.Duplicate", "*.Conflict"], is: conflict}
