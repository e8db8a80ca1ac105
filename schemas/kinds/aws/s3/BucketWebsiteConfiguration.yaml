kind: BucketWebsiteConfiguration
group: s3.aws.upbound.io
plural: bucketwebsiteconfigurations
versions: [v1beta1, v1beta2]
about: Serves a bucket as a static website, or redirects its requests.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {partOf: bucket}
checks:
  - {matches: {routingRules: '\s*\[.*'}, message: must be a JSON list of rules}
  - exactlyOne: [indexDocument, redirectAllRequestsTo]
  - atMostOne: [redirectAllRequestsTo, errorDocument]
  - atMostOne: [redirectAllRequestsTo, routingRule, routingRules]
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {member: false, read: $bucket}}
  expectedBucketOwner: {local: true}
  indexDocument: {type: object, update: website, givesWayTo: [redirectAllRequestsTo], fields: {suffix: {required: true}}}
  errorDocument:
    {type: object, whole: true, update: website, reset: {}, givesWayTo: [redirectAllRequestsTo], fields: {key: {required: true}}}
  redirectAllRequestsTo:
    type: object
    whole: true
    update: website
    givesWayTo: [indexDocument]
    fields: {hostName: {required: true}, protocol: {choices: [http, https]}}
  routingRule:
    type: list
    whole: true
    update: website
    reset: []
    givesWayTo: [redirectAllRequestsTo, routingRules]
    of:
      type: object
      fields:
        condition: {type: object, fields: {httpErrorCodeReturnedEquals: {}, keyPrefixEquals: {}}}
        redirect:
          type: object
          required: true
          fields: {hostName: {}, httpRedirectCode: {}, protocol: {choices: [http, https]}, replaceKeyPrefixWith: {}, replaceKeyWith: {}}
    aws: RoutingRules
  routingRules:
    {means: json, update: website, reset: "", givesWayTo: [redirectAllRequestsTo, routingRule], aws: {json: true}}
discover:
  terraform: aws_s3_bucket_website_configuration
  in: bucket
  inline: true
  omitWith: {routingRules: routingRule}
calls:
  variables: {owner: [$expectedBucketOwner, $account]}
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  create: {call: PutBucketWebsite, into: WebsiteConfiguration, overwrites: true, omitZero: &rules [WebsiteConfiguration.RoutingRules]}
  read: {call: GetBucketWebsite}
  status:
    websiteDomain: s3-website.${region}.${dnsSuffix}
    websiteEndpoint: ${bucket}.s3-website.${region}.${dnsSuffix}
  respelled:
    routingRules: {noneAs: "[]"}
    websiteDomain: &hyphen # the oldest regions have a hyphen before their name
      replace: {'(.*s3-website)\.((ap-northeast-1|ap-southeast-[12]|eu-west-1|sa-east-1|us-east-1|us-gov-west-1|us-west-[12])\.amazonaws\.com)': '\1-\2'}
    websiteEndpoint: *hyphen
  updates:
    website: {call: PutBucketWebsite, into: WebsiteConfiguration, keepFields: true, omitZero: *rules}
  delete: {call: DeleteBucketWebsite}
