permissions:
  - {calls: [CreateBucket], also: [s3:TagResource]}
  - {calls: [CreateBucket], for: [objectLockEnabled], also: [s3:PutBucketObjectLockConfiguration, s3:PutBucketVersioning]}
  - {calls: [DeleteBucketTagging], is: [s3:PutBucketTagging]}
  - {calls: [GetBucketEncryption], is: [s3:GetEncryptionConfiguration]}
  - {calls: [PutBucketEncryption, DeleteBucketEncryption], is: [s3:PutEncryptionConfiguration]}
  - {calls: [GetBucketLifecycleConfiguration], is: [s3:GetLifecycleConfiguration]}
  - {calls: [PutBucketLifecycleConfiguration, DeleteBucketLifecycle], is: [s3:PutLifecycleConfiguration]}
  - {calls: [GetBucketCors], is: [s3:GetBucketCORS]}
  - {calls: [PutBucketCors, DeleteBucketCors], is: [s3:PutBucketCORS]}
  - {calls: [GetBucketNotificationConfiguration], is: [s3:GetBucketNotification]}
  - {calls: [PutBucketNotificationConfiguration], is: [s3:PutBucketNotification]}
  - {calls: [GetBucketReplication], is: [s3:GetReplicationConfiguration]}
  - {calls: [PutBucketReplication, DeleteBucketReplication], is: [s3:PutReplicationConfiguration]}
  - {calls: [PutBucketReplication], also: [iam:PassRole], to: [s3.amazonaws.com]}
  - {calls: [DeleteBucketOwnershipControls], is: [s3:PutBucketOwnershipControls]}
  - {calls: [GetObjectLockConfiguration], is: [s3:GetBucketObjectLockConfiguration]}
  - {calls: [GetPublicAccessBlock], is: [s3:GetBucketPublicAccessBlock]}
  - {calls: [PutPublicAccessBlock, DeletePublicAccessBlock], is: [s3:PutBucketPublicAccessBlock]}
  - {calls: [HeadBucket, ListObjects, ListObjectsV2], is: [s3:ListBucket]}
  - {calls: [ListBuckets], is: [s3:ListAllMyBuckets]}
  - {calls: [ListObjectVersions], is: [s3:ListBucketVersions]}
  # Without s3:ListBucket, S3 answers 403 for a key that doesn't exist.
  - {calls: [HeadObject], is: [s3:GetObject, s3:ListBucket]}
  - {calls: [GetObjectTagging], also: [s3:GetObjectVersionTagging]}
  - {calls: [PutObject], also: [s3:PutObjectTagging]}
  - {calls: [PutObject], for: [kmsKeyId], also: [kms:Decrypt, kms:GenerateDataKey]}
  - {calls: [HeadObject], for: [objectLock*, forceDestroy], also: [s3:GetObjectLegalHold, s3:GetObjectRetention]}
  # refold always names the versions that it deletes, and empties a bucket only with forceDestroy.
  - {calls: [DeleteObjects], for: [forceDestroy], is: [s3:DeleteObjectVersion, s3:BypassGovernanceRetention]}
  - {calls: [DeleteObjects], kinds: [Bucket], is: []}
  - {calls: [DeleteObjects], is: [s3:DeleteObjectVersion]}

calls:
  tags: {member: TagSet}

errors:
  # The bucket's public access block may be about to change.
  - codes: [AccessDenied]
    saying: BlockPublicPolicy
    is: not yet
    advice: "if this lasts, set blockPublicPolicy: false in a BucketPublicAccessBlock"
  # So may its other settings, and those of what a setting names.
  - codes: [AccessDenied]
    saying: BlockPublicAcls
    is: not yet
    advice: "if this lasts, set blockPublicAcls: false in a BucketPublicAccessBlock"
  - codes: [AccessControlListNotSupported]
    calls: [PutBucketAcl]
    is: not yet
    advice: "if this lasts, set objectOwnership: BucketOwnerPreferred in a BucketOwnershipControls"
  - {codes: [InvalidBucketAclWithObjectOwnership], is: not yet, advice: "if this lasts, make the bucket's ACL private"}
  - codes: [InvalidBucketState]
    saying: replication configuration is present
    is: not yet
    advice: if this lasts, delete the bucket's BucketReplicationConfiguration
  - codes: [InvalidRequest]
    calls: [PutBucketReplication]
    saying: versioning
    is: not yet
    advice: if this lasts, give both buckets a BucketVersioning
  - codes: [InvalidArgument]
    saying: Unable to validate the following destination
    is: not yet
    advice: if this lasts, let s3.amazonaws.com send to each queue, topic and function, in its policy
  - {codes: [InvalidTargetBucketForLogging], is: not yet, advice: "if this lasts, check targetBucket"}
  - {codes: [ConditionalRequestConflict, TemporaryRedirect], is: not yet}
  - codes: [PermanentRedirect, AuthorizationHeaderMalformed, IllegalLocationConstraintException]
    is: invalid
    advice: check the region
  - {codes: [InvalidObjectState], is: invalid} # an archived object, though the status is 403
  - {codes: [BucketNotEmpty], is: invalid, advice: "empty it, or set forceDestroy"}
  - {codes: [NoSuchBucket*, NoSuchKey, NoSuchVersion, NoSuchTagSet, NoSuch*Configuration, "*NotFoundError"], is: absent}
  - {codes: [BucketAlreadyOwnedByYou, PreconditionFailed], is: conflict}
