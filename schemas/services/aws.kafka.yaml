permissions:
  - {calls: [CreateCluster], also: [kafka:TagResource, ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs, kms:CreateGrant, kms:DescribeKey]}
  - {calls: [CreateCluster], also: [iam:CreateServiceLinkedRole], to: [kafka.amazonaws.com]}
  - {calls: [CreateCluster], for: [certificateAuthorityArns], also: [acm-pca:GetCertificateAuthorityCertificate]}
  - {calls: [UpdateConnectivity], for: [connectivityInfo], also: [ec2:DescribeRouteTables]}
  - calls: [CreateCluster]
    for: [loggingInfo]
    also:
      [firehose:TagDeliveryStream, logs:CreateLogDelivery, logs:DeleteLogDelivery, logs:DescribeLogGroups,
       logs:DescribeResourcePolicies, logs:GetLogDelivery, logs:ListLogDeliveries, logs:PutResourcePolicy, logs:UpdateLogDelivery]
  - {calls: [CreateCluster], for: [s3], also: [s3:GetBucketPolicy, s3:PutBucketPolicy]}

errors:
  - {codes: [ForbiddenException, UnauthorizedException], is: denied}
  - {codes: [ConflictException], calls: [CreateCluster], is: conflict}
  - {codes: [ConflictException], is: not yet}
  # MSK has no codes of their own for a busy cluster, or for a version that has moved on.
  - {codes: [BadRequestException], calls: [Update*, DeleteCluster], saying: " state", is: not yet}
  - {codes: [BadRequestException], calls: [Update*], saying: version of the cluster, is: not yet}
