# One resource of each kind that costs nothing while it stands idle. Each entry is a `forProvider`,
# without the region. `edit` is merged into it for the second apply, and `named` tells two resources
# of a kind apart. `$name` is unique to the run. Nothing here is open to anyone outside the account.
- {kind: ec2.VPC, cidrBlock: 10.250.0.0/16, edit: {enableDnsHostnames: true, tags: {edited: "1"}}}
- kind: ec2.Subnet
  vpcIdRef: &it {name: $name}
  cidrBlock: 10.250.0.0/24
  availabilityZone: $zone_a
  edit: {mapPublicIpOnLaunch: true}
- {kind: ec2.Subnet, named: $name-b, vpcIdRef: *it, cidrBlock: 10.250.1.0/24, availabilityZone: $zone_b}
- {kind: ec2.SubnetCidrReservation, subnetIdRef: *it, cidrBlock: 10.250.0.64/28, reservationType: prefix}
- {kind: ec2.InternetGateway, vpcIdRef: *it, edit: &tagged {tags: {edited: "1"}}}
- {kind: ec2.RouteTable, vpcIdRef: *it, edit: *tagged}
- {kind: ec2.Route, routeTableIdRef: *it, gatewayIdRef: *it, destinationCidrBlock: 192.0.2.0/24}
- {kind: ec2.RouteTableAssociation, routeTableIdRef: *it, subnetIdRef: *it}
- {kind: ec2.MainRouteTableAssociation, routeTableIdRef: *it, vpcIdRef: *it}
- {kind: ec2.NetworkACL, vpcIdRef: *it, edit: *tagged}
- kind: ec2.NetworkACLRule
  networkAclIdRef: *it
  ruleNumber: 100
  ruleAction: allow
  protocol: tcp
  cidrBlock: 10.250.0.0/16
  fromPort: 443
  toPort: 443
  edit: {toPort: 444}
- {kind: ec2.SecurityGroup, vpcIdRef: *it, name: $name, edit: *tagged}
- kind: ec2.SecurityGroupRule
  securityGroupIdRef: *it
  type: ingress
  protocol: tcp
  fromPort: 80
  toPort: 80
  cidrBlocks: [10.250.0.0/16]
  edit: &described {description: edited}
- kind: ec2.SecurityGroupIngressRule
  <<: &https {securityGroupIdRef: *it, ipProtocol: tcp, fromPort: 443, toPort: 443, cidrIpv4: 10.250.0.0/16}
  edit: *described
- {kind: ec2.SecurityGroupEgressRule, <<: *https, edit: *described}
- {kind: ec2.DefaultSecurityGroup, vpcIdRef: *it, edit: {ingress: [{protocol: "-1", self: true}]}}
- {kind: ec2.EgressOnlyInternetGateway, vpcIdRef: *it, edit: *tagged}
- {kind: ec2.VPCIPv4CidrBlockAssociation, vpcIdRef: *it, cidrBlock: 10.251.0.0/16}
- {kind: ec2.VPC, named: $name-peer, cidrBlock: 10.252.0.0/16}
- {kind: ec2.VPCPeeringConnection, vpcIdRef: *it, peerVpcIdRef: {name: $name-peer}, edit: {autoAccept: true}}
- {kind: ec2.VPCEndpoint, vpcIdRef: *it, serviceName: com.amazonaws.$region.s3, edit: *tagged}
- {kind: ec2.VPCEndpointRouteTableAssociation, vpcEndpointIdRef: *it, routeTableIdRef: *it}
- {kind: ec2.TransitGateway, edit: *described}
- {kind: ec2.TransitGatewayRouteTable, transitGatewayIdRef: *it, edit: *tagged}
- kind: ec2.ManagedPrefixList
  name: $name
  addressFamily: IPv4
  maxEntries: 1
  entry: [{cidr: 10.250.0.0/16, description: first}]
  edit: {maxEntries: 2, entry: [{cidr: 10.250.0.0/16, description: edited}, {cidr: 10.251.0.0/16}]}
- {kind: ec2.LaunchTemplate, instanceType: t3.micro, updateDefaultVersion: true, edit: {instanceType: t3.small}}
# No instance is launched with this key.
- {kind: ec2.KeyPair, publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB, edit: *tagged}
- kind: ec2.Tag
  key: edited-by-tag
  value: "0"
  fieldsFrom:
    - toField: resourceId
      from: {apiVersion: ec2.aws.upbound.io/v1beta1, kind: VPC, name: $name-peer}
      fieldPath: status.atProvider.id
  edit: {value: "1"}
- {kind: rds.SubnetGroup, subnetIdRefs: [*it, {name: $name-b}], edit: *described}
- kind: rds.ParameterGroup
  family: postgres16
  parameter: [{name: log_min_duration_statement, value: "1000"}]
  edit: &slower {parameter: [{name: log_min_duration_statement, value: "2000"}]}
- {kind: rds.ClusterParameterGroup, family: aurora-postgresql16, edit: *slower}
- {kind: rds.OptionGroup, engineName: mysql, majorEngineVersion: "8.0", edit: *tagged}
- {kind: elbv2.LBTargetGroup, name: $name, vpcIdRef: *it, protocol: HTTP, port: 80, edit: {healthCheck: {path: /up}}}
- kind: cloudfront.OriginAccessControl
  name: $name
  originAccessControlOriginType: s3
  signingBehavior: always
  signingProtocol: sigv4
  edit: *described

- kind: iam.Role
  assumeRolePolicy: >-
    {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
    "Principal": {"Service": "lambda.amazonaws.com"}}]}
  edit: *described
- kind: iam.Policy
  policy: &denial >-
    {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:*", "Resource": "*"}]}
  edit: *tagged
- {kind: iam.RolePolicy, roleRef: *it, policy: *denial}
- {kind: iam.RolePolicyAttachment, roleRef: *it, policyArnRef: *it}
- {kind: iam.InstanceProfile, roleRef: *it, edit: *tagged}
- {kind: iam.Group, edit: {path: /edited/}}
- {kind: iam.User, edit: *tagged}
- {kind: iam.UserPolicyAttachment, userRef: *it, policyArnRef: *it}
- {kind: iam.GroupPolicyAttachment, groupRef: *it, policyArnRef: *it}
- {kind: iam.UserGroupMembership, userRef: *it, groupRefs: [*it]}
- {kind: iam.ServiceLinkedRole, awsServiceName: autoscaling.amazonaws.com, customSuffix: $name, edit: *tagged}
- {kind: iam.AccessKey, userRef: *it, edit: {status: Inactive}}
- kind: iam.OpenIDConnectProvider
  url: https://$name.example.com
  clientIdList: [one]
  thumbprintList: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]
  edit: {clientIdList: [two]}

- {kind: s3.Bucket, forceDestroy: true, edit: *tagged}
- {kind: s3.BucketVersioning, bucketRef: *it, versioningConfiguration: {status: Enabled}}
- {kind: s3.BucketOwnershipControls, bucketRef: *it, rule: {objectOwnership: BucketOwnerPreferred}}
- kind: s3.BucketPublicAccessBlock
  bucketRef: *it
  blockPublicAcls: true
  blockPublicPolicy: true
  ignorePublicAcls: true
  restrictPublicBuckets: true
- kind: s3.BucketServerSideEncryptionConfiguration
  bucketRef: *it
  rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}, bucketKeyEnabled: true}]
- kind: s3.BucketLifecycleConfiguration
  bucketRef: *it
  rule: [{id: old, status: Enabled, filter: [{prefix: old/}], expiration: [{days: 30}]}]
  edit: {rule: [{id: old, status: Enabled, filter: [{prefix: old/}], expiration: [{days: 60}]}]}
- kind: s3.BucketPolicy
  bucketRef: *it
  policy: >-
    {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:PutObject",
    "Resource": "arn:$partition:s3:::$name/closed/*"}]}
- {kind: s3.BucketACL, bucketRef: *it, acl: private}
- kind: s3.BucketCorsConfiguration
  bucketRef: *it
  corsRule: [{allowedMethods: [GET], allowedOrigins: ["https://example.com"]}]
  edit: {corsRule: [{allowedMethods: [GET, HEAD], allowedOrigins: ["https://example.com"]}]}
- {kind: s3.BucketLogging, bucketRef: *it, targetBucketRef: *it, targetPrefix: logs/, edit: {targetPrefix: edited/}}
- {kind: s3.BucketNotification, bucketRef: *it, eventbridge: true}
- {kind: s3.BucketWebsiteConfiguration, bucketRef: *it, indexDocument: {suffix: a.html}, edit: {indexDocument: {suffix: b.html}}}
- {kind: s3.Object, bucketRef: *it, key: code.zip, contentBase64: $code}
- {kind: s3.BucketObject, bucketRef: *it, key: note.txt, content: one, edit: {content: two}}

- kind: lambda.Function
  roleRef: *it
  runtime: python3.12
  handler: main.handle
  s3BucketRef: *it
  fieldsFrom:
    - toField: s3Key
      from: {apiVersion: s3.aws.upbound.io/v1beta1, kind: Object, name: $name}
      fieldPath: status.atProvider.key
  edit: {memorySize: 256}
- {kind: lambda.Alias, functionNameRef: *it, functionVersion: $$LATEST, edit: *described}
- kind: lambda.FunctionEventInvokeConfig
  maximumRetryAttempts: 1
  fieldsFrom:
    - toField: functionName
      from: {apiVersion: lambda.aws.upbound.io/v1beta1, kind: Function, name: $name}
      fieldPath: status.atProvider.id
  edit: {maximumRetryAttempts: 0}
- {kind: lambda.FunctionURL, functionNameRef: *it, authorizationType: AWS_IAM, edit: {invokeMode: RESPONSE_STREAM}}
- kind: lambda.LayerVersion
  layerName: $name
  s3Bucket: $name
  fieldsFrom:
    - toField: s3Key
      from: {apiVersion: s3.aws.upbound.io/v1beta1, kind: Object, name: $name}
      fieldPath: status.atProvider.key
- {kind: lambda.Permission, functionNameRef: *it, statementId: own, action: "lambda:InvokeFunction", principal: "$account"}

- {kind: cloudwatchlogs.Group, retentionInDays: 1, edit: {retentionInDays: 3}}
- kind: dynamodb.Table
  billingMode: PAY_PER_REQUEST
  hashKey: id
  attribute: [{name: id, type: S}]
  edit: {ttl: {attributeName: expires, enabled: true}}
- {kind: ecr.Repository, edit: {imageTagMutability: IMMUTABLE}}
- kind: ecr.LifecyclePolicy
  repositoryRef: *it
  policy: >-
    {"rules": [{"rulePriority": 1, "action": {"type": "expire"},
    "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 5}}]}
- kind: ecr.RepositoryPolicy
  repositoryRef: *it
  policy: >-
    {"Version": "2012-10-17", "Statement": [{"Sid": "none", "Effect": "Deny", "Principal": "*", "Action": "ecr:PutImage"}]}
- {kind: sqs.Queue, edit: {visibilityTimeoutSeconds: 45}}
- {kind: sns.Topic, edit: {displayName: edited}}
- {kind: sns.TopicSubscription, topicArnRef: *it, protocol: sqs, endpointRef: *it, edit: {rawMessageDelivery: true}}
- {kind: sqs.Queue, named: $name-b}
- kind: sqs.QueueRedrivePolicy
  queueUrlRef: *it
  fieldsFrom:
    - toField: redrivePolicy
      from: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue, name: $name-b}
      fieldPath: status.atProvider.arn
      format: '{"deadLetterTargetArn": "%s", "maxReceiveCount": 5}'
- kind: sqs.QueuePolicy
  queueUrlRef: *it
  policy: >-
    {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "sqs:SendMessage", "Resource": "*"}]}
- kind: sns.TopicPolicy
  arnRef: *it
  policy: >-
    {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "sns:Publish", "Resource": "*"}]}
- {kind: cloudwatchevents.Bus, edit: *described}
- {kind: cloudwatchevents.Rule, eventBusNameRef: *it, eventPattern: '{"source": ["never"]}', edit: *described}
- kind: cloudwatchevents.Target
  ruleRef: *it
  eventBusNameRef: *it
  targetId: queue
  fieldsFrom:
    - toField: arn
      from: {apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue, name: $name-b}
      fieldPath: status.atProvider.arn
  edit: {inputPath: $$.detail}
- {kind: ssm.Parameter, type: String, insecureValue: one, edit: {insecureValue: two}}
