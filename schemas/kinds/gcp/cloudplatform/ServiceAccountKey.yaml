kind: ServiceAccountKey
group: cloudplatform.gcp.upbound.io
plural: serviceaccountkeys
versions: [v1beta1]
about: A service account's long-lived credentials. Google shows the private key only once.
naming: cloud
repeat: list
uniqueIn: world
accountField: project
global: true
visibility: 4m
secrets: [privateKey, decodedPrivateKey]
connection: {private_key: decodedPrivateKey, attribute.private_key: privateKey}
checks:
  - {matches: {serviceAccountId: '.*@.*'}, message: write one of EMAIL and projects/PROJECT/serviceAccounts/EMAIL}
  - atMostOne: [publicKeyData, keyAlgorithm]
  - atMostOne: [publicKeyData, privateKeyType]
normalize:
  serviceAccountId: # the address tells the project, except for the accounts that Google makes
    format: lowerCase
    matching:
      '(.*/)?([^/@]*@([^/.]*)\.iam\.gserviceaccount\.com)': {project: '\3', serviceAccountId: 'projects/\3/serviceAccounts/\2'}
      '(.*/)?([^/@]*@([^/.]*)\.([^/]*)\.iam\.gserviceaccount\.com)':
        {project: '\4:\3', serviceAccountId: 'projects/\4:\3/serviceAccounts/\2'}
      '(.*/)?([^/]+)': {project: '-', serviceAccountId: 'projects/-/serviceAccounts/\2'}
  keyAlgorithm: {notWith: {keyAlgorithm: [KEY_ALG_UNSPECIFIED]}}
fields:
  project: {internal: true}
  serviceAccountId:
    inId: true
    immutable: true
    required: true
    ref: {to: cloudplatform.ServiceAccount, path: id}
    gcp: {member: false, read: $serviceAccountId}
  keyAlgorithm: {immutable: true, choices: [KEY_ALG_UNSPECIFIED, KEY_ALG_RSA_1024, KEY_ALG_RSA_2048]}
  privateKeyType: {immutable: true, writeOnly: true, choices: [TYPE_UNSPECIFIED, TYPE_PKCS12_FILE, TYPE_GOOGLE_CREDENTIALS_FILE]}
  publicKeyData: {immutable: true, writeOnly: true}
  publicKeyType: {local: true, default: TYPE_X509_PEM_FILE, choices: [TYPE_NONE, TYPE_X509_PEM_FILE, TYPE_RAW_PUBLIC_KEY]}
  keepers: {type: map, of: string, immutable: true, writeOnly: true, gcp: false}
discover:
  terraform: google_service_account_key
  in: serviceAccountId
  list:
    call: iam.projects.serviceAccounts.keys.list
    with: {name: $serviceAccountId, keyTypes: USER_MANAGED}
    items: keys
    as: {_id: name}
calls:
  id: name
  made: validAfterTime
  locator: [serviceAccountId]
  target: {name: $id}
  create:
    call: iam.projects.serviceAccounts.keys.create
    with: &account {name: $serviceAccountId}
    into: body
    secrets: {privateKey: privateKeyData}
    decodedSecrets: {decodedPrivateKey: privateKeyData}
  otherCreates:
    - {when: [publicKeyData], call: iam.projects.serviceAccounts.keys.upload, with: *account}
  read:
    call: iam.projects.serviceAccounts.keys.get
    list: {call: iam.projects.serviceAccounts.keys.list, with: {name: $serviceAccountId, keyTypes: USER_MANAGED}, items: keys, name: $id}
  extras:
    publicKey: {call: iam.projects.serviceAccounts.keys.get, with: {name: $id, publicKeyType: $publicKeyType}, at: publicKeyData}
  status: {name: name, validAfter: validAfterTime, validBefore: validBeforeTime}
  delete: {call: iam.projects.serviceAccounts.keys.delete}
