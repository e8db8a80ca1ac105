Bucket:
  names: {_name: BucketName}
  differs:
    bucketNamespace: CloudFormation lacks it, and only CreateBucket takes it.
    objectLockEnabled: S3 can't turn it off, and turns it on later only with versioning, which is another kind's.
Object: {type: null}
BucketObject: {type: null}
BucketVersioning: {type: null}
BucketPublicAccessBlock: {type: null}
BucketServerSideEncryptionConfiguration: {type: null}
BucketLifecycleConfiguration: {type: null}
BucketOwnershipControls: {type: null}
BucketACL: {type: null}
BucketCorsConfiguration: {type: null}
BucketLogging: {type: null}
BucketNotification: {type: null}
BucketReplicationConfiguration: {type: null}
BucketWebsiteConfiguration: {type: null}
