kind: Distribution
group: cloudfront.aws.upbound.io
plural: distributions
versions: [v1beta1, v1beta2]
about: A content delivery network in front of some origins.
naming: cloud
repeat: tag
global: true
tagging: always
visibility: 2m
rules: cloudfront.Distribution
fields:
  enabled:
    {type: boolean, required: true, update: config, interrupts: starts or stops serving its content, aws: DistributionConfig.Enabled}
  aliases: {type: list, of: string, unordered: true, means: dns, update: config, reset: [], aws: DistributionConfig.Aliases.Items}
  comment: {update: config, reset: "", aws: DistributionConfig.Comment}
  defaultRootObject: {update: config, reset: "", aws: DistributionConfig.DefaultRootObject}
  httpVersion:
    {choices: [http1.1, http2, http2and3, http3], means: caseless, update: config, reset: http2, aws: DistributionConfig.HttpVersion}
  isIpv6Enabled: {type: boolean, update: config, reset: false, aws: DistributionConfig.IsIPV6Enabled}
  priceClass:
    {choices: [PriceClass_100, PriceClass_200, PriceClass_All], update: config, reset: PriceClass_All, aws: DistributionConfig.PriceClass}
  webAclId: {update: config, reset: "", guards: its web application firewall, aws: DistributionConfig.WebACLId}
  anycastIpListId: {update: config, reset: "", aws: DistributionConfig.AnycastIpListId}
  continuousDeploymentPolicyId: {update: config, afterCreate: true, reset: "", aws: DistributionConfig.ContinuousDeploymentPolicyId}
  staging: {type: boolean, immutable: true, reset: false, aws: DistributionConfig.Staging}
  origin:
    type: list
    required: true
    unordered: true
    update: config
    whole: true
    of:
      type: object
      fields:
        originId: {required: true}
        domainName: {required: true, means: dns}
        originPath: {}
        originAccessControlId: {ref: {to: cloudfront.OriginAccessControl, path: id, pins: true}}
        connectionAttempts: {type: integer}
        connectionTimeout: {type: integer}
        responseCompletionTimeout: {type: integer}
        customHeader: {type: list, unordered: true, of: {type: object, fields: {name: {}, value: {private: true}}}}
        originShield: {type: object, fields: {enabled: {type: boolean}, originShieldRegion: {}}}
        s3OriginConfig:
          type: object
          fields: {originAccessIdentity: {ref: {to: cloudfront.OriginAccessIdentity, path: cloudfrontAccessIdentityPath}}}
        customOriginConfig:
          type: object
          fields:
            httpPort: {required: true, type: integer}
            httpsPort: {required: true, type: integer}
            ipAddressType: {choices: [ipv4, ipv6, dualstack]}
            originProtocolPolicy: {required: true, choices: [http-only, https-only, match-viewer]}
            originSslProtocols: &strings {type: list, of: string, unordered: true}
            originKeepaliveTimeout: {type: integer}
            originReadTimeout: {type: integer}
            originMtlsConfig: {type: object, fields: {clientCertificateArn: {}}}
        vpcOriginConfig:
          type: object
          fields: {vpcOriginId: {}, ownerAccountId: {}, originKeepaliveTimeout: {type: integer}, originReadTimeout: {type: integer}}
    aws:
      member: DistributionConfig.Origins.Items
      names:
        originId: Id
        customHeader: CustomHeaders.Items
        name: HeaderName
        value: HeaderValue
        httpPort: HTTPPort
        httpsPort: HTTPSPort
        originSslProtocols: OriginSslProtocols.Items
  originGroup:
    type: list
    unordered: true
    update: config
    whole: true
    reset: []
    of:
      type: object
      fields:
        originId: {}
        failoverCriteria: {required: true, type: object, fields: {statusCodes: {required: true, type: list, of: integer, unordered: true}}}
        member: {type: list, of: {type: object, fields: {originId: {}}}}
    aws:
      member: DistributionConfig.OriginGroups.Items
      names: {originId: Id, statusCodes: StatusCodes.Items, member: {member: Members.Items, names: {originId: OriginId}}}
  defaultCacheBehavior:
    type: object
    required: true
    update: config
    whole: true
    fields:
      targetOriginId: {required: true}
      viewerProtocolPolicy: {required: true, choices: [allow-all, https-only, redirect-to-https]}
      allowedMethods: {type: list, of: string, unordered: true, required: true}
      cachedMethods: {type: list, of: string, unordered: true, required: true}
      compress: {type: boolean}
      smoothStreaming: {type: boolean}
      cachePolicyId: {}
      originRequestPolicyId: {}
      responseHeadersPolicyId: {}
      fieldLevelEncryptionId: {}
      realtimeLogConfigArn: {}
      minTtl: {type: integer}
      defaultTtl: {type: integer}
      maxTtl: {type: integer}
      trustedKeyGroups: *strings
      trustedSigners: *strings
      grpcConfig: {type: object, fields: {enabled: {type: boolean}}}
      forwardedValues:
        type: object
        fields:
          queryString: {required: true, type: boolean}
          queryStringCacheKeys: *strings
          headers: *strings
          cookies: {required: true, type: object, fields: {forward: {required: true, choices: [none, whitelist, all]}, whitelistedNames: *strings}}
      functionAssociation:
        type: list
        unordered: true
        of: {type: object, fields: {eventType: {}, functionArn: {}}}
      lambdaFunctionAssociation:
        type: list
        unordered: true
        of:
          type: object
          fields: {eventType: {}, includeBody: {type: boolean}, lambdaArn: {}}
    aws:
      member: DistributionConfig.DefaultCacheBehavior
      names: &behavior
        allowedMethods: AllowedMethods.Items
        cachedMethods: AllowedMethods.CachedMethods.Items
        minTtl: MinTTL
        defaultTtl: DefaultTTL
        maxTtl: MaxTTL
        trustedKeyGroups: TrustedKeyGroups.Items
        trustedSigners: TrustedSigners.Items
        queryStringCacheKeys: QueryStringCacheKeys.Items
        headers: Headers.Items
        whitelistedNames: WhitelistedNames.Items
        functionAssociation: FunctionAssociations.Items
        functionArn: FunctionARN
        lambdaFunctionAssociation: LambdaFunctionAssociations.Items
        lambdaArn: LambdaFunctionARN
  orderedCacheBehavior:
    type: list
    update: config
    whole: true
    reset: []
    of:
      type: object
      fields:
        pathPattern: {required: true}
        targetOriginId: {required: true}
        viewerProtocolPolicy: {required: true, choices: [allow-all, https-only, redirect-to-https]}
        allowedMethods: {type: list, of: string, unordered: true, required: true}
        cachedMethods: {type: list, of: string, unordered: true, required: true}
        compress: {type: boolean}
        smoothStreaming: {type: boolean}
        cachePolicyId: {}
        originRequestPolicyId: {}
        responseHeadersPolicyId: {}
        fieldLevelEncryptionId: {}
        realtimeLogConfigArn: {}
        minTtl: {type: integer}
        defaultTtl: {type: integer}
        maxTtl: {type: integer}
        trustedKeyGroups: *strings
        trustedSigners: *strings
        grpcConfig: {type: object, fields: {enabled: {type: boolean}}}
        forwardedValues:
          type: object
          fields:
            queryString: {required: true, type: boolean}
            queryStringCacheKeys: *strings
            headers: *strings
            cookies: {required: true, type: object, fields: {forward: {required: true, choices: [none, whitelist, all]}, whitelistedNames: *strings}}
        functionAssociation:
          type: list
          unordered: true
          of: {type: object, fields: {eventType: {}, functionArn: {ref: {to: cloudfront.Function, path: arn}}}}
        lambdaFunctionAssociation:
          type: list
          unordered: true
          of:
            type: object
            fields: {eventType: {}, includeBody: {type: boolean}, lambdaArn: {ref: {to: lambda.Function, path: qualifiedArn}}}
    aws: {member: DistributionConfig.CacheBehaviors.Items, names: *behavior}
  customErrorResponse:
    type: list
    unordered: true
    update: config
    whole: true
    reset: []
    of:
      type: object
      fields: {errorCode: {required: true, type: integer}, errorCachingMinTtl: {type: integer}, responseCode: {type: integer}, responsePagePath: {}}
    aws:
      member: DistributionConfig.CustomErrorResponses.Items
      names: {errorCachingMinTtl: ErrorCachingMinTTL, responseCode: {text: true}}
  loggingConfig:
    type: object
    update: config
    reset: {bucket: "", prefix: "", includeCookies: false}
    fields: {bucket: {}, prefix: {}, includeCookies: {type: boolean}}
    aws: DistributionConfig.Logging
  restrictions:
    type: object
    required: true
    update: config
    whole: true
    guards: its limits on where viewers may be
    weak: [none]
    fields:
      geoRestriction:
        type: object
        required: true
        fields: {restrictionType: {required: true, choices: [none, whitelist, blacklist]}, locations: *strings}
    aws: {member: DistributionConfig.Restrictions, names: {locations: Items}}
  viewerCertificate:
    type: object
    required: true
    update: config
    whole: true
    fields:
      cloudfrontDefaultCertificate: {type: boolean}
      acmCertificateArn: {}
      iamCertificateId: {}
      minimumProtocolVersion: {}
      sslSupportMethod: {choices: [sni-only, vip, static-ip]}
    aws:
      member: DistributionConfig.ViewerCertificate
      names:
        cloudfrontDefaultCertificate: CloudFrontDefaultCertificate
        acmCertificateArn: ACMCertificateArn
        iamCertificateId: IAMCertificateId
        sslSupportMethod: SSLSupportMethod
  viewerMtlsConfig:
    type: object
    update: config
    whole: true
    reset: {mode: ""}
    guards: its check of viewers' certificates
    weak: [optional]
    fields:
      mode: {required: true}
      trustStoreConfig:
        type: object
        fields: {trustStoreId: {required: true}, advertiseTrustStoreCaNames: {type: boolean}, ignoreCertificateExpiry: {type: boolean}}
    aws: DistributionConfig.ViewerMtlsConfig
  cacheTagConfig:
    {type: object, update: config, reset: {headerName: ""}, fields: {headerName: {}}, aws: DistributionConfig.CacheTagConfig}
  connectionFunctionAssociation:
    {type: object, update: config, reset: {id: ""}, fields: {id: {}}, aws: DistributionConfig.ConnectionFunctionAssociation}
  waitForDeployment: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [retainOnDelete]
discover:
  terraform: aws_cloudfront_distribution
  list: {call: ListDistributions, items: DistributionList.Items, as: {_id: Id}}
  keep:
    - defaultCacheBehavior.minTtl
    - defaultCacheBehavior.defaultTtl
    - defaultCacheBehavior.maxTtl
    - orderedCacheBehavior.minTtl
    - orderedCacheBehavior.defaultTtl
    - orderedCacheBehavior.maxTtl
    - customErrorResponse.errorCachingMinTtl
calls:
  hooks: cloudfront.Distribution
  id: Id
  target: {Id: $id}
  tags:
    {member: Tags.Items, keys: TagKeys.Items, with: &arn {Resource: $item.ARN}, set: TagResource, remove: UntagResource}
  create:
    call: CreateDistributionWithTags
    with: {DistributionConfigWithTags: {DistributionConfig: {CallerReference: $token}}}
    into: DistributionConfigWithTags
    id: Distribution.Id
  read:
    call: GetDistribution
    lift: Distribution
    lookup:
      call: ListDistributions
      with: {}
      items: DistributionList.Items
      at: Id
      tagged: {call: ListTagsForResource, with: *arn}
  also:
    - {call: ListTagsForResource, with: *arn, justTags: true}
  picks:
    KeyGroups: {items: ActiveTrustedKeyGroups.Items, as: {keyGroupId: KeyGroupId, keyPairIds: KeyPairIds.Items}}
    Signers: {items: ActiveTrustedSigners.Items, as: {awsAccountNumber: AwsAccountNumber, keyPairIds: KeyPairIds.Items}}
  status:
    arn: ARN
    domainName: DomainName
    status: Status
    etag: ETag
    callerReference: DistributionConfig.CallerReference
    inProgressValidationBatches: InProgressInvalidationBatches
    lastModifiedTime: LastModifiedTime
    loggingV1Enabled: DistributionConfig.Logging.Enabled
    "trustedKeyGroups[0].enabled": ActiveTrustedKeyGroups.Enabled
    "trustedKeyGroups[0].items": KeyGroups
    "trustedSigners[0].enabled": ActiveTrustedSigners.Enabled
    "trustedSigners[0].items": Signers
  updates:
    config: {call: UpdateDistribution, with: &current {Id: $id, IfMatch: $item.ETag}, readsFirst: true}
  delete: {call: DeleteDistribution, with: *current, readsFirst: true}
