s3.BucketLifecycleConfiguration:
  {because: always shows the default minimum object size, without: [transitionDefaultMinimumObjectSize]}
s3.BucketNotification: {because: "wants each destination to exist, as S3 does, and the case makes only a queue", without: [topic, lambdaFunction]}
