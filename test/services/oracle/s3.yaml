s3.BucketLifecycleConfiguration:
  differences:
    rule.prefix: &prefix >-
      refold sends a rule's `prefix` as a filter, which selects the same objects. The provider
      sends S3's deprecated form.
    rule.filter: *prefix
    rule.expiration.date: S3 shows the date in UTC, and the provider compares the two as text.

s3.BucketObject: &object
  differences:
    content_base64: An import doesn't read the object's content.

s3.BucketPublicAccessBlock:
  differences:
    block_public_acls: &safer >-
      refold leaves a block on unless the manifest turns it off, as on a new bucket. The provider
      turns off what is left out.
    block_public_policy: *safer
    ignore_public_acls: *safer
    restrict_public_buckets: *safer

s3.Object: *object
