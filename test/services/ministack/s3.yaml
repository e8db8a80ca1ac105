s3.BucketLifecycleConfiguration:
  {because: always shows the default minimum object size, without: [transitionDefaultMinimumObjectSize]}
