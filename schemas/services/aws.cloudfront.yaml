errors:
  - {codes: [NoSuchDistribution, NoSuchResource], is: absent}
  - {codes: [NoSuchOriginAccessControl], calls: ["*OriginAccessControl"], is: absent}
  # Someone else changed the object since it was read, or its last change is still being deployed.
  - {codes: [PreconditionFailed, InvalidIfMatchVersion, DistributionNotDisabled, OriginAccessControlInUse], is: not yet}
  - codes: [InvalidViewerCertificate]
    is: not yet
    advice: if this lasts, check that the certificate is in us-east-1, has been issued and covers the aliases
  - {codes: [InvalidOriginAccessControl], is: not yet, advice: "if this lasts, check originAccessControlId"}
  - {codes: [CNAMEAlreadyExists], is: invalid, advice: take the alias from the distribution that has it}
  - {codes: [NoSuchOrigin], is: invalid, advice: give each targetOriginId the originId of an origin or of a group}

permissions:
  - {calls: [CreateDistributionWithTags], is: [cloudfront:CreateDistribution, cloudfront:TagResource]}
  - {calls: &writes [CreateDistributionWithTags, UpdateDistribution], for: [acmCertificateArn], also: [acm:DescribeCertificate, acm:ListCertificates]}
  - {calls: *writes, for: [loggingConfig], also: [s3:GetBucketAcl, s3:PutBucketAcl]}
  - {calls: *writes, for: [webAclId], also: [wafv2:GetWebACL]}
  - {calls: *writes, for: [vpcOriginConfig], also: [cloudfront:GetVpcOrigin]}
  - {calls: *writes, for: [lambdaFunctionAssociation], also: [lambda:DisableReplication, lambda:EnableReplication, lambda:GetFunction]}
  - calls: *writes
    for: [lambdaFunctionAssociation]
    also: [iam:CreateServiceLinkedRole]
    to: [replicator.lambda.amazonaws.com, logger.cloudfront.amazonaws.com]
