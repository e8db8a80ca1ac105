kind: Tag
group: ec2.aws.upbound.io
plural: tags
versions: [v1beta1]
about: One tag on an EC2 object that something else manages.
naming: key
repeat: key
key: [resourceId, key]
visibility: 5m
disposable: true
fields:
  resourceId: {immutable: true, required: true, aws: {member: false, read: ResourceId}}
  key: {immutable: true, required: true, aws: {member: false, read: Key}}
  value: {shared: true, required: true, update: value, aws: {member: "Tags[0].Value", read: Value, otherwise: ""}}
discover:
  terraform: aws_ec2_tag
  unlisted: their objects are listed as other kinds or fields
calls:
  id: "${resourceId},${key}"
  target: {Resources: [$resourceId], Tags: [{Key: $key, Value: ""}]}
  create: {call: CreateTags, overwrites: true}
  read:
    call: DescribeTags
    with: {Filters: [{Name: resource-id, Values: [$resourceId]}]}
    items: Tags
    batch: {by: resourceId, member: ResourceId, with: {Filters: [{Name: resource-id, Values: $batch}]}}
  updates:
    value: {call: CreateTags}
  # Given a value, the call would leave a tag that has another.
  delete: {call: DeleteTags, with: {Resources: [$resourceId], Tags: [{Key: $key}]}, readsFirst: true}
