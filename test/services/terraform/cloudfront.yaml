cloudfront.Distribution: {type: aws_cloudfront_distribution}
cloudfront.OriginAccessControl: {type: aws_cloudfront_origin_access_control}
