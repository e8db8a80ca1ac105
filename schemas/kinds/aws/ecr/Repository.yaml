kind: Repository
group: ecr.aws.upbound.io
plural: repositories
versions: [v1beta1, v1beta2]
about: A private store of container images.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 1m
stakes: {holds: its images, forcedBy: forceDelete}
fields:
  encryptionConfiguration:
    type: list
    immutable: true
    aws: {single: true}
    of:
      type: object
      fields:
        encryptionType: {choices: [AES256, KMS, KMS_DSSE]}
        kmsKey: {ref: {to: kms.Key, path: arn}}
  imageScanningConfiguration:
    {type: object, update: scanning, reset: {scanOnPush: false}, fields: {scanOnPush: {type: boolean}}}
  imageTagMutability:
    choices: [MUTABLE, IMMUTABLE, MUTABLE_WITH_EXCLUSION, IMMUTABLE_WITH_EXCLUSION]
    update: mutability
    guards: its immutable tags
    weak: [MUTABLE, MUTABLE_WITH_EXCLUSION]
    reset: MUTABLE
  imageTagMutabilityExclusionFilter:
    type: list
    of: {type: object, fields: {filter: {required: true}, filterType: {required: true}}}
    unordered: true
    update: mutability
    reset: []
    aws: imageTagMutabilityExclusionFilters
  forceDelete: {type: boolean, local: true, aws: {delete: force}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_ecr_repository
  list: {call: DescribeRepositories, items: repositories, as: {_name: repositoryName}}
  defaults: {encryptionConfiguration.encryptionType: [AES256]}
calls:
  variables: {mutability: [$imageTagMutability, $observed.imageTagMutability]}
  target: {repositoryName: $_name}
  birth: createdAt
  tags: {listed: true, with: {resourceArn: $item.repositoryArn}}
  create:
    call: CreateRepository
    # The API requires the type, where upstream has a default.
    alongWith:
      encryptionConfiguration: {encryptionConfiguration.encryptionType: AES256}
      encryptionConfiguration.kmsKey: {encryptionConfiguration.encryptionType: KMS}
  read:
    call: DescribeRepositories
    with: {repositoryNames: [$_name]}
    items: repositories
    batch: {by: _name, member: repositoryName, size: 100, with: {repositoryNames: $batch}}
  also:
    - {call: ListTagsForResource, justTags: true, with: {resourceArn: $item.repositoryArn}}
  status: {arn: repositoryArn, registryId: registryId, repositoryUrl: repositoryUri}
  # ECR shows the key's ARN even if it was given an id or an alias. The key can't change.
  respelled:
    "encryptionConfiguration[0].kmsKey": {aliases: ["!*:key/*"], ifShown: true}
  updates:
    scanning: {call: PutImageScanningConfiguration}
    mutability:
      call: PutImageTagMutability
      optional: {imageTagMutability: $mutability} # required, even to change only the filters
      omitZero: [imageTagMutabilityExclusionFilters]
  delete:
    call: DeleteRepository
    blocked:
      code: RepositoryNotEmptyException
      advice: "the repository holds images: delete them, or set forceDelete: true and delete again. Applying its manifest calls the deletion off"
    users:
      - {unless: [forceDelete], list: ListImages, onePage: true, items: imageIds, id: imageDigest, what: the image}
