absent: [NoSuchBucket, NoSuchKey]
conflict: [BucketAlreadyExists, BucketAlreadyOwnedByYou]
