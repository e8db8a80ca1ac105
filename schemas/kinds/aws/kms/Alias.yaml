kind: Alias
group: kms.aws.upbound.io
plural: aliases
versions: [v1beta1]
about: A name for a key. Its external name leaves out "alias/".
naming: user
repeat: key
key: [_name]
visibility: 5m
normalize:
  _name: {stripPrefix: alias/}
fields:
  targetKeyId: {required: true, update: target, ref: {to: kms.Key}}
discover:
  terraform: aws_kms_alias
  list: {call: ListAliases, items: Aliases, as: {_name: AliasName}, except: {AliasName: {matches: "alias/aws/.*"}}}
calls:
  target: {AliasName: "alias/${_name}"}
  create: {call: CreateAlias}
  read: {call: ListAliases, with: {Limit: 100}, items: Aliases, match: {AliasName: "alias/${_name}"}}
  status:
    id: AliasName
    arn: AliasArn
    targetKeyArn: "arn:${partition}:kms:${region}:${account}:key/${item.TargetKeyId}"
  respelled: {targetKeyId: {sameAs: targetKeyArn}} # KMS takes an ARN too, but shows the id
  updates:
    target: {call: UpdateAlias}
  delete: {call: DeleteAlias}
