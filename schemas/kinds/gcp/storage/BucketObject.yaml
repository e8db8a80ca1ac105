kind: BucketObject
group: storage.gcp.upbound.io
plural: bucketobjects
versions: [v1beta1, v1beta2]
about: An object in a bucket, with its content in the manifest.
naming: key
repeat: key
key: [bucket, name]
uniqueIn: world
accountField: project
global: true
visibility: 10s
disposable: true
checks:
  - atMostOne: [contentType, forceEmptyContentType]
  - atMostOne: [retention, eventBasedHold]
normalize:
  project: {always: "-"} # bucket names are global, so no project is needed
  retention.retainUntilTime: {format: time}
fields:
  project: {internal: true}
  bucket: {immutable: true, required: true, ref: {to: storage.Bucket, pins: true}, gcp: {member: false, read: bucket}}
  name: {immutable: true, required: true}
  # Holds come first, since an object under one can't be overwritten.
  temporaryHold: {type: boolean, update: settings, reset: false, guards: its temporary hold, blocksDelete: true}
  eventBasedHold: {type: boolean, update: settings, reset: false, guards: its event-based hold, blocksDelete: true}
  retention:
    type: object
    update: settings
    reset: {mode: "", retainUntilTime: ""}
    guards: its retention
    weak: [Unlocked]
    fields: {mode: {choices: [Locked, Unlocked]}, retainUntilTime: {}}
  cacheControl: {update: settings, reset: ""}
  contentDisposition: {update: settings, reset: ""}
  contentEncoding: {update: settings, reset: ""}
  contentLanguage: {update: settings, reset: ""}
  contentType: {update: settings, reset: "text/plain; charset=utf-8", givesWayTo: [forceEmptyContentType]}
  metadata: {type: map, of: string, update: settings, reset: {}}
  content: {update: upload, writeOnly: true, gcp: false}
  contentMatches: {type: boolean, internal: true, default: true, update: upload}
  detectMd5Hash: {update: upload, writeOnly: true, gcp: false}
  sourceMd5Hash: {update: upload, writeOnly: true, gcp: false}
  forceEmptyContentType: {type: boolean, update: upload, writeOnly: true, reset: false, gcp: false}
  storageClass: {update: upload}
  kmsKeyName: {update: upload, guards: its encryption}
  contexts:
    type: object
    update: upload
    reset: {custom: []}
    gcp: false
    fields:
      custom: {type: list, unordered: true, of: {type: object, fields: {key: {required: true}, value: {required: true}}}}
  deletionPolicy: {local: true, choices: [DELETE, ABANDON]}
# `source` names a local file, so it would let a manifest read the worker's files.
unsupported: [source, customerEncryption]
discover:
  terraform: google_storage_bucket_object
  unlisted: they are data, which no read shows
calls:
  hooks: bucket_object
  id: "${bucket}-${name}"
  target: {bucket: $bucket, object: $name}
  read: {call: storage.objects.get}
  status: {crc32c: crc32c, md5hash: md5Hash, mediaLink: mediaLink, selfLink: selfLink, outputName: name}
  updates:
    settings:
      call: storage.objects.patch
      into: body
      alongWith: {body.retention: {overrideUnlockedRetention: true}}
  delete: {call: storage.objects.delete}
