magic-modules:
  - storage.Bucket
  - storage.BucketIAMMember
  - storage.BucketObject
