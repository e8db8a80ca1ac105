kind: OpenIDConnectProvider
group: iam.aws.upbound.io
plural: openidconnectproviders
versions: [v1beta1]
about: An outside issuer of tokens that roles can trust.
naming: cloud
randomId: false
repeat: key
key: [url]
uniqueIn: account
global: true
tagging: always
visibility: 2m
normalize:
  url: {stripPrefix: "https://"} # as IAM shows it
  thumbprintList: {omitIfZero: true} # given none, IAM fetches a thumbprint itself
fields:
  url: {immutable: true, required: true}
  clientIdList: {type: list, of: string, required: true, unordered: true, update: clients, aws: ClientIDList}
  thumbprintList: {type: list, of: string, means: caseless, unordered: true, update: thumbprints}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: aws_iam_openid_connect_provider
  list: {call: ListOpenIDConnectProviders, items: OpenIDConnectProviderList, as: {_id: Arn}}
calls:
  variables:
    arn: [$id, "arn:${partition}:iam::${account}:oidc-provider/${url}"]
  id: $arn
  target: {OpenIDConnectProviderArn: $arn}
  birth: CreateDate
  tags: {set: TagOpenIDConnectProvider, remove: UntagOpenIDConnectProvider}
  create:
    call: CreateOpenIDConnectProvider
    optional: {Url: "https://${url}"} # IAM takes the URL with its scheme, and shows it without
    id: OpenIDConnectProviderArn
  read: {call: GetOpenIDConnectProvider}
  status: {arn: $arn}
  updates:
    clients:
      attach: {call: AddClientIDToOpenIDConnectProvider, each: {ClientID: .}}
      detach: {call: RemoveClientIDFromOpenIDConnectProvider, each: {ClientID: .}}
    thumbprints: {call: UpdateOpenIDConnectProviderThumbprint}
  delete: {call: DeleteOpenIDConnectProvider}
