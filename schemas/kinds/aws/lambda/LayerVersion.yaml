kind: LayerVersion
group: lambda.aws.upbound.io
plural: layerversions
versions: [v1beta1]
about: One version of an archive of libraries that functions can share.
naming: cloud
repeat: list
disposable: true # functions keep their copy of a deleted version
checks:
  - require: [s3Bucket, s3Key]
    message: "is required: upload the archive to S3, and give s3Bucket and s3Key"
fields:
  layerName: {immutable: true, required: true, aws: {read: $layerName}}
  s3Bucket: {immutable: true, writeOnly: true, ref: {to: s3.Object, path: bucket}, aws: Content.S3Bucket}
  s3Key: {immutable: true, writeOnly: true, ref: {to: s3.Object, path: key}, aws: Content.S3Key}
  s3ObjectVersion: {immutable: true, writeOnly: true, reset: "", aws: Content.S3ObjectVersion}
  # This may be any text. When it changes, a new version is published.
  sourceCodeHash: {immutable: true, writeOnly: true, aws: false}
  compatibleArchitectures: {type: list, of: {choices: [arm64, x86_64]}, unordered: true, immutable: true, reset: []}
  compatibleRuntimes: {type: list, of: string, unordered: true, immutable: true, reset: []}
  description: {immutable: true, reset: ""}
  licenseInfo: {immutable: true, reset: ""}
  skipDestroy: {type: boolean, local: true}
unsupported: [filename]
discover:
  terraform: aws_lambda_layer_version
  attributes: {layerName: layer_name}
  list: {call: ListLayers, items: Layers, as: {_id: LatestMatchingVersion.LayerVersionArn, layerName: LayerName}}
calls:
  id: LayerVersionArn
  locator: [layerName]
  made: CreatedDate
  target: &version {LayerName: $layerName, VersionNumber: $item.Version}
  create: {call: PublishLayerVersion}
  read: {call: ListLayerVersions, with: {LayerName: $layerName}, items: LayerVersions}
  also:
    - {call: GetLayerVersion}
  status:
    arn: LayerVersionArn
    layerArn: LayerArn
    version: "${item.Version}"
    createdDate: CreatedDate
    codeSha256: Content.CodeSha256
    sourceCodeSize: Content.CodeSize
    signingJobArn: Content.SigningJobArn
    signingProfileVersionArn: Content.SigningProfileVersionArn
  delete: {call: DeleteLayerVersion, with: *version, readsFirst: true, keptBy: [skipDestroy]}
