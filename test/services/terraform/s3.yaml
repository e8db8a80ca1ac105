s3.Bucket: {type: aws_s3_bucket, name: bucket}
s3.BucketLifecycleConfiguration: {type: aws_s3_bucket_lifecycle_configuration, needs: [rule]}
s3.BucketObject:
  type: aws_s3_bucket_object
  import: "{bucket}/{key}"
  respell: &metadata
    - {if: {metadata: {Who: me}}, then: {metadata: {who: me}}}
s3.BucketOwnershipControls: {type: aws_s3_bucket_ownership_controls}
s3.BucketPolicy: {type: aws_s3_bucket_policy}
s3.BucketPublicAccessBlock: {type: aws_s3_bucket_public_access_block}
s3.BucketServerSideEncryptionConfiguration: {type: aws_s3_bucket_server_side_encryption_configuration}
s3.BucketVersioning: {type: aws_s3_bucket_versioning}
s3.Object: {type: aws_s3_object, import: "{bucket}/{key}", respell: *metadata}
s3.BucketACL: {type: aws_s3_bucket_acl, import: "{bucket},{acl}", needs: [acl]}
s3.BucketCorsConfiguration: {type: aws_s3_bucket_cors_configuration, needs: [corsRule]}
s3.BucketLogging: {type: aws_s3_bucket_logging}
s3.BucketNotification: {type: aws_s3_bucket_notification, needs: [queue]}
s3.BucketReplicationConfiguration: {type: aws_s3_bucket_replication_configuration, needs: [rule]}
s3.BucketWebsiteConfiguration: {type: aws_s3_bucket_website_configuration, needs: [indexDocument]}
