magic-modules: [storage.Bucket, storage.BucketIAMMember]
