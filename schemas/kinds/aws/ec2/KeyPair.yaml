kind: KeyPair
group: ec2.aws.upbound.io
plural: keypairs
versions: [v1beta1]
about: A public SSH key that instances can be launched with.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 5m
disposable: true
fields:
  publicKey: {required: true, immutable: true, aws: {create: PublicKeyMaterial, base64: true}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_key_pair
  attributes: {_name: key_name}
  list: {call: DescribeKeyPairs, items: KeyPairs, as: {_name: KeyName}}
calls:
  target: {KeyName: $_name}
  birth: KeyPairId
  tags: {type: key-pair, with: {Resources: [$item.KeyPairId]}}
  create: {call: ImportKeyPair}
  read:
    call: DescribeKeyPairs
    with: {KeyNames: [$_name], IncludePublicKey: true}
    items: KeyPairs
    match: {KeyName: $_name}
    batch: {by: id, member: KeyName, with: {Filters: [{Name: key-name, Values: $batch}], IncludePublicKey: true}}
  status:
    arn: "arn:${partition}:ec2:${region}:${account}:key-pair/${id}"
    fingerprint: KeyFingerprint
    keyPairId: KeyPairId
    keyType: KeyType
  respelled: # EC2 shows OpenSSH's format with a comment of its own; a key in another format is believed
    publicKey: {samePart: ['.*? (AAAA\S*).*'], aliases: ["!* AAAA*"], onlyWith: publicKey}
  delete: {call: DeleteKeyPair, readsFirst: true}
