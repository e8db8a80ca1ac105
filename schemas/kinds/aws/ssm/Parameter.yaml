kind: Parameter
group: ssm.aws.upbound.io
plural: parameters
versions: [v1beta1]
about: A named value in Parameter Store.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m # SSM validates an aws:ec2:image before it shows the value
checks:
  - when: {type: SecureString}
    forbid: [insecureValue]
    message: can't be given with SecureString; use valueSecretRef alone
  - atMostOne: [valueSecretRef, insecureValue]
    message: can't be given with valueSecretRef; use valueSecretRef alone
  - unless: {type: SecureString}
    forbid: [keyId]
    message: can't be given with any type but SecureString
connection: {attribute.value: valueSecretRef}
stakes: {holds: its value and history, restorable: true}
fields:
  type: {required: true, update: put, choices: [String, StringList, SecureString], guards: its encryption, weak: [String, StringList]}
  valueSecretRef: {secretRef: true, update: put, givesWayTo: [insecureValue], aws: {member: Value, read: false}}
  insecureValue: {private: true, update: put, givesWayTo: [valueSecretRef], aws: {member: Value, read: false}}
  description: {update: put, reset: ""}
  allowedPattern: {update: put, reset: ""}
  dataType: {update: put, choices: [text, "aws:ec2:image", "aws:ssm:integration"], reset: text}
  keyId: {update: put, reset: alias/aws/ssm}
  tier: {update: put, choices: [Standard, Advanced, Intelligent-Tiering]}
  overwrite:
    type: boolean
    local: true
    warning: "has no effect: an existing parameter is a Conflict until you adopt it, with `apply --adopt` or `refold approve`"
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [arn, valueWoSecretRef, valueWoVersion]
discover:
  terraform: aws_ssm_parameter
  list: {call: DescribeParameters, items: Parameters, as: {_name: Name}}
  defaults: {tier: [Standard]}
calls:
  hooks: ssm.Parameter
  target: {Name: $_name}
  tags:
    listed: true
    read: TagList
    set: AddTagsToResource
    remove: RemoveTagsFromResource
    keys: TagKeys
    with: {ResourceType: Parameter, ResourceId: $_name}
  create: {call: PutParameter}
  read: {call: GetParameter, with: {Name: $_name, WithDecryption: true}, items: Parameter}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceType: Parameter, ResourceId: $_name}}
  status: {arn: ARN, version: Version}
  updates:
    put:
      call: PutParameter
      with: {Name: $_name, Overwrite: true}
  delete: {call: DeleteParameter}
