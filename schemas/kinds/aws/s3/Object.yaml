kind: Object
group: s3.aws.upbound.io
plural: objects
versions: [v1beta1, v1beta2]
about: An object in a bucket, with its content in the manifest.
objectType: s3:object
naming: key
repeat: key
key: [bucket, key]
uniqueIn: world
tagging: always
visibility: 10s
disposable: true
rules: s3.Object
checks:
  - atMostOne: [content, contentBase64]
stakes: {holds: its old versions, onlyIf: versionId, restorable: true}
fields:
  bucket: {immutable: true, required: true, ref: {to: s3.Bucket, path: id, pins: true}, aws: {read: $bucket}}
  key: {immutable: true, required: true, means: path, aws: {member: false, read: $key}}
  content: {update: object, writeOnly: true, givesWayTo: [contentBase64], aws: false}
  contentBase64: {update: object, writeOnly: true, givesWayTo: [content], aws: false}
  contentMatches: {type: boolean, internal: true, default: true, update: object}
  etag: {update: object, writeOnly: true, aws: false}
  sourceHash: {update: object, writeOnly: true, aws: false}
  contentType: {update: object, default: application/octet-stream, reset: application/octet-stream}
  cacheControl: {update: object, reset: ""}
  contentDisposition: {update: object, reset: ""}
  contentEncoding: {update: object, reset: ""}
  contentLanguage: {update: object, reset: ""}
  websiteRedirect: {private: url, update: object, reset: "", aws: WebsiteRedirectLocation}
  metadata: {type: map, of: string, update: object, reset: {}}
  storageClass: {update: object, reset: STANDARD}
  serverSideEncryption: {update: object, clears: true, givesWayTo: [kmsKeyId], guards: its encryption, weak: [AES256]}
  kmsKeyId: {update: object, writeOnly: true, clears: true, guards: its encryption, ref: {to: kms.Key}, aws: {member: SSEKMSKeyId, read: SSEKMSKeyId}}
  bucketKeyEnabled: {type: boolean, update: object}
  acl: {update: acl, writeOnly: true, reset: private, guards: its privacy, weak: [public-read, public-read-write, authenticated-read], aws: ACL}
  objectLockLegalHoldStatus: {choices: ["ON", "OFF"], update: legalHold, reset: "OFF", guards: its legal hold, weak: ["OFF"], aws: {update: LegalHold.Status}}
  objectLockMode: {choices: [GOVERNANCE, COMPLIANCE], update: retention, aws: {update: Retention.Mode}}
  objectLockRetainUntilDate: {update: retention, aws: {update: Retention.RetainUntilDate}}
  forceDestroy: {type: boolean, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
# `source` names a local file, so it would let a manifest read the worker's files.
unsupported: [source, checksumAlgorithm, overrideProvider]
discover:
  terraform: aws_s3_object
  unlisted: they are data, which no read shows
calls:
  hooks: s3.Object
  tags: {most: 10, put: {call: PutObjectTagging, into: Tagging, clear: DeleteObjectTagging}}
  id: "${bucket}/${key}"
  target: {Bucket: $bucket, Key: $key}
  read: {call: HeadObject}
  also:
    - {call: GetObjectTagging}
  status: {arn: "arn:${partition}:s3:::${bucket}/${key}", versionId: VersionId}
  updates:
    acl: {call: PutObjectAcl}
    legalHold: {call: PutObjectLegalHold}
    retention: {call: PutObjectRetention}
  delete: {call: DeleteObject}
