kind: Bucket
group: s3.aws.upbound.io
plural: buckets
versions: [v1beta1, v1beta2]
about: A store of objects, with a name that is unique across all accounts.
naming: user
repeat: key
key: [_name]
uniqueIn: world
tagging: always
visibility: 2m
connection: {id: id, arn: arn, region: bucketRegion}
stakes: {holds: its objects, forcedBy: forceDestroy}
fields:
  objectLockEnabled: {type: boolean, immutable: true, aws: ObjectLockEnabledForBucket}
  bucketNamespace: {choices: [global, account-regional], immutable: true, writeOnly: true}
  forceDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_s3_bucket
  attributes: {_name: bucket}
  list:
    call: ListBuckets
    with: {BucketRegion: $region, MaxBuckets: 10000}
    items: Buckets
    as: {_name: Name}
    except: {BucketRegion: {matches: "(?!${region}$).+"}}
calls:
  hooks: s3.Bucket
  target: {Bucket: $_name, ExpectedBucketOwner: $account}
  tags:
    listed: true
    create: CreateBucketConfiguration.Tags
    put: {call: PutBucketTagging, into: Tagging, clear: DeleteBucketTagging}
  create:
    call: CreateBucket
    with: {Bucket: $_name, CreateBucketConfiguration: {LocationConstraint: $region}}
    # S3 wants the region named in every region but us-east-1, where it refuses that.
    instead: {CreateBucketConfiguration.LocationConstraint: {is: us-east-1}}
  status:
    arn: "arn:${partition}:s3:::${_name}"
    bucketRegion: $region
    bucketDomainName: "${_name}.s3.${dnsSuffix}"
    bucketRegionalDomainName: "${_name}.s3.${region}.${dnsSuffix}"
  delete:
    call: DeleteBucket
    blocked:
      code: BucketNotEmpty
      advice: "the bucket holds objects or versions: delete them, or set forceDestroy: true and delete again. Applying its manifest calls the deletion off"
    users:
      - {unless: [forceDestroy], list: ListObjectVersions, onePage: true, items: [Versions, DeleteMarkers], id: Key, what: the object}
