terraform-provider-aws 5.31:
  [s3.Bucket, s3.BucketLifecycleConfiguration, s3.BucketObject, s3.BucketOwnershipControls, s3.BucketPolicy,
   s3.BucketPublicAccessBlock, s3.BucketServerSideEncryptionConfiguration, s3.BucketVersioning, s3.Object,
   s3.BucketACL, s3.BucketCorsConfiguration, s3.BucketLogging, s3.BucketNotification, s3.BucketReplicationConfiguration,
   s3.BucketWebsiteConfiguration]
