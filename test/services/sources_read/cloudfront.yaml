terraform-provider-aws 5.31: [cloudfront.Distribution, cloudfront.OriginAccessControl]
