kind: OriginAccessControl
group: cloudfront.aws.upbound.io
plural: originaccesscontrols
versions: [v1beta1]
about: How CloudFront signs its requests to an origin, such as a private bucket.
naming: cloud
repeat: key
key: [name]
uniqueIn: account
global: true
visibility: 2m
disposable: true
fields:
  name: {immutable: true, required: true, aws: {member: &name OriginAccessControlConfig.Name, update: false}}
  description: {update: settings, default: &upstreams Managed by Terraform, reset: *upstreams, aws: OriginAccessControlConfig.Description}
  originAccessControlOriginType:
    choices: [s3, mediastore, mediapackagev2, lambda]
    required: true
    update: settings
    aws: OriginAccessControlConfig.OriginAccessControlOriginType
  signingBehavior:
    {choices: [always, never, no-override], required: true, update: settings, aws: OriginAccessControlConfig.SigningBehavior}
  signingProtocol: {choices: [sigv4], required: true, update: settings, aws: OriginAccessControlConfig.SigningProtocol}
discover:
  terraform: aws_cloudfront_origin_access_control
  list: {call: ListOriginAccessControls, items: OriginAccessControlList.Items, as: {_id: Id}}
calls:
  id: Id
  target: {Id: $id}
  create: {call: CreateOriginAccessControl, id: OriginAccessControl.Id}
  read:
    call: GetOriginAccessControl
    lift: OriginAccessControl
    lookup: {call: ListOriginAccessControls, with: {}, items: OriginAccessControlList.Items, same: {Name: name}, at: Id}
  status: {arn: "arn:${partition}:cloudfront::${account}:origin-access-control/${id}", etag: ETag}
  updates:
    settings:
      call: UpdateOriginAccessControl
      with: &current {Id: $id, IfMatch: $item.ETag}
      readsFirst: true
      keep: [*name, OriginAccessControlConfig.Description]
  delete:
    call: DeleteOriginAccessControl
    with: *current
    readsFirst: true
    blocked: {code: OriginAccessControlInUse, passes: true, advice: "if this lasts, take it out of the distributions that use it"}
