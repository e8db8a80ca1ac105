permissions:
  - {calls: [CreateFunction], also: [lambda:TagResource]}
  - {calls: [CreateFunction, UpdateFunctionConfiguration], also: [iam:PassRole], to: [lambda.amazonaws.com]}
  - {calls: [CreateFunction], for: [s3Bucket], also: [s3:GetObject, s3:GetObjectVersion]}
  - {calls: [CreateFunction], for: [imageUri], also: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]}
  - {calls: [CreateFunction], for: [layers], also: [lambda:GetLayerVersion]}
  - {calls: [CreateFunction], for: [vpcConfig], also: [ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]}
  - {calls: [CreateFunction], for: [fileSystemConfig], also: [elasticfilesystem:DescribeMountTargets]}
  - calls: [CreateFunction]
    for: [kmsKeyArn, sourceKmsKeyArn]
    also: [kms:CreateGrant, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKey]
  - {calls: [GetFunction], kinds: [Function], also: [lambda:ListTags]} # without it, the reply has no tags
  - {calls: [GetFunction], for: [kmsKeyArn, sourceKmsKeyArn], also: [kms:Decrypt]}
  - {calls: [CreateEventSourceMapping], also: [lambda:TagResource]}
  - {calls: [CreateEventSourceMapping], for: [kmsKeyArn], also: [kms:DescribeKey, kms:GenerateDataKey]}
  - {calls: [GetEventSourceMapping], for: [kmsKeyArn], also: [kms:Decrypt]}
  - {calls: [PublishLayerVersion], also: [s3:GetObject, s3:GetObjectVersion]}

calls:
  tags: {map: true, keys: TagKeys, set: TagResource, remove: UntagResource}

errors:
  - {codes: [CodeStorageExceeded*], is: invalid, advice: "free some, or ask AWS for a higher quota"}
  - {codes: [PreconditionFailedException], is: not yet}
  # The role or the code may just be too new.
  - codes: &bad-value [InvalidParameterValueException]
    saying: cannot be assumed
    is: not yet
    advice: if this lasts, check the role's trust policy
  - {codes: *bad-value, saying: "S3 Error Code: NoSuch", is: not yet, advice: "if this lasts, check s3Bucket and s3Key"}
  - codes: *bad-value
    saying: execution role does not have
    is: not yet
    advice: if this lasts, check the role, its trust policy and its permissions
  - codes: *bad-value
    saying: KMS key is invalid for CreateGrant
    is: not yet
    advice: if this lasts, check the role and the policy of the KMS key
  - {codes: *bad-value, saying: ensure the role can perform, is: not yet, advice: "if this lasts, check the permissions of the function's role"}
  - {codes: *bad-value, saying: Function does not exist, is: not yet, advice: "if this lasts, check functionName"}
  - {codes: *bad-value, saying: destination ARN, is: not yet, advice: "if this lasts, check that the destination exists"}
  - {codes: *bad-value, saying: throttled by EC2, is: throttled}
  - codes: *bad-value
    saying: because it is a replicated function
    is: not yet
    advice: remove it from its CloudFront distributions, whose replicas then take some hours to go
  # In reply to a create, this code means either "the function is busy" or "it exists".
  - {codes: [ResourceConflictException], saying: in progress, is: not yet}
  - {codes: [ResourceConflictException], saying: concurrent update, is: not yet}
  - {codes: [ResourceConflictException, ResourceInUseException], calls: [AddPermission], is: conflict}
  - {codes: [ResourceInUseException], calls: ["*EventSourceMapping"], is: not yet}
