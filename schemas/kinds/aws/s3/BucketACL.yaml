kind: BucketACL
group: s3.aws.upbound.io
plural: bucketacls
versions: [v1beta1, v1beta2]
about: The access that a bucket's ACL gives to other accounts and to groups.
naming: key
repeat: key
key: [bucket]
visibility: 2m
disposable: true
stakes: {partOf: bucket}
checks:
  - exactlyOne: [acl, accessControlPolicy]
normalize:
  acl: {omitIfZero: true}
  accessControlPolicy: {omitIfZero: true}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket}, aws: {read: $bucket}}
  expectedBucketOwner: {local: true}
  acl:
    guards: its limits on access
    weak: [public-read, public-read-write, authenticated-read]
    choices: [private, public-read, public-read-write, authenticated-read, aws-exec-read, log-delivery-write]
    update: acl
    givesWayTo: [accessControlPolicy]
    aws: {member: ACL, read: false}
  accessControlPolicy:
    guards: its limits on access
    weak: ["http://acs.amazonaws.com/groups/global/AllUsers", "http://acs.amazonaws.com/groups/global/AuthenticatedUsers"]
    type: object
    whole: true
    update: acl
    givesWayTo: [acl]
    fields:
      grant:
        type: list
        unordered: true
        of:
          type: object
          fields:
            grantee:
              type: object
              required: true
              fields: {type: {required: true, choices: [CanonicalUser, Group]}, id: {}, uri: {}, emailAddress: {unsupported: true}}
            permission: {required: true, choices: [FULL_CONTROL, READ, READ_ACP, WRITE, WRITE_ACP]}
      owner: {type: object, required: true, fields: {id: {required: true}, displayName: {local: true}}}
    aws: {read: ., names: {grant: Grants, id: ID, uri: URI}}
discover:
  terraform: aws_s3_bucket_acl
  in: bucket
  inline: true
calls:
  hooks: s3.BucketACL
  variables:
    owner: [$expectedBucketOwner, $account]
    upstreamId: ["${bucket},${expectedBucketOwner},${acl}", "${bucket},${expectedBucketOwner}", "${bucket},${acl}", $bucket]
  id: $bucket
  target: {Bucket: $bucket, ExpectedBucketOwner: $owner}
  setting:
    stock: {"Grants[0].Permission": FULL_CONTROL, "Grants[0].Grantee.Type": CanonicalUser, "Grants[1]": null}
  create: {call: PutBucketAcl, overwrites: true}
  read: {call: GetBucketAcl}
  status: {id: $upstreamId}
  updates:
    acl: {call: PutBucketAcl}
  delete: {call: PutBucketAcl, with: {Bucket: $bucket, ExpectedBucketOwner: $owner, ACL: private}}
