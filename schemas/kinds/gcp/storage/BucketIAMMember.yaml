kind: BucketIAMMember
group: storage.gcp.upbound.io
plural: bucketiammembers
versions: [v1beta1, v1beta2]
about: Gives one member one role on a bucket.
naming: key
repeat: key
key: [bucket, role, member, condition]
uniqueIn: world
accountField: project
global: true
visibility: 2m
disposable: true
normalize:
  bucket: {stripPrefix: b/}
  project: {always: "-"} # bucket names are global, so no project is needed
fields:
  project: {internal: true}
  bucket: {immutable: true, required: true, ref: {to: storage.Bucket}}
  role: {immutable: true, required: true}
  member: {immutable: true, required: true, means: member}
  condition:
    type: object
    immutable: true
    update: condition
    reset: {}
    fields: {title: {required: true}, expression: {required: true}, description: {}}
discover:
  terraform: google_storage_bucket_iam_member
  in: bucket
  list:
    call: storage.buckets.getIamPolicy
    with: {bucket: $bucket, optionsRequestedPolicyVersion: 3}
    items: bindings
    as: {role: $entry.role, member: ., condition: $entry.condition}
    within: members
  parts: {bucket: "b/(.*)"}
  stockIf: {member: "project(Owner|Editor|Viewer):.*", role: "roles/storage[.]legacy.*"}
calls:
  target: {bucket: $bucket}
  status: {bucket: $bucket}
  iamMember:
    of: "b/${bucket}"
    get: {call: storage.buckets.getIamPolicy, with: {bucket: $bucket, optionsRequestedPolicyVersion: 3}}
    set: {call: storage.buckets.setIamPolicy, into: body}
