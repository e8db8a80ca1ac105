kind: Proxy
group: rds.aws.upbound.io
plural: proxies
versions: [v1beta1]
about: A pool of connections in front of a database.
naming: user
repeat: key
key: [_name]
tagging: always
visibility: 2m
fields:
  engineFamily: {immutable: true, required: true, choices: [MYSQL, POSTGRESQL, SQLSERVER]}
  vpcSubnetIds:
    {type: list, of: string, unordered: true, immutable: true, required: true, ref: {to: ec2.Subnet, path: id, pins: true}}
  endpointNetworkType: {immutable: true, choices: [IPV4, IPV6, DUAL], aws: {otherwise: IPV4}}
  targetConnectionNetworkType: {immutable: true, choices: [IPV4, IPV6], aws: {otherwise: IPV4}}
  roleArn: {required: true, update: settings, ref: {to: iam.Role, path: arn}}
  auth:
    type: list
    of:
      type: object
      fields:
        authScheme: {choices: [SECRETS], reset: SECRETS}
        clientPasswordAuthType:
          choices: [MYSQL_NATIVE_PASSWORD, MYSQL_CACHING_SHA2_PASSWORD, POSTGRES_SCRAM_SHA_256, POSTGRES_MD5, SQL_SERVER_AUTHENTICATION]
        description: {}
        iamAuth: {choices: [DISABLED, REQUIRED, ENABLED], reset: DISABLED}
        secretArn: {ref: {to: secretsmanager.Secret, path: arn}}
        username: {}
    unordered: true
    whole: true
    update: settings
    reset: []
    aws: {names: {iamAuth: IAMAuth, username: UserName}}
  defaultAuthScheme: {update: settings, choices: [IAM_AUTH, NONE], reset: NONE, aws: {otherwise: NONE}}
  debugLogging: {type: boolean, update: settings, reset: false}
  idleClientTimeout: {type: integer, update: settings, reset: 1800}
  requireTls: {type: boolean, update: settings, reset: false, guards: its demand for TLS, aws: RequireTLS}
  vpcSecurityGroupIds:
    type: list
    of: string
    unordered: true
    update: settings
    grants: what those groups let in
    ref: {to: ec2.SecurityGroup, name: vpcSecurityGroupIdRefs, selector: vpcSecurityGroupIdSelector, pins: true}
    aws: {update: SecurityGroups}
  tags: {type: map, of: string, means: tags, update: tags}
checks:
  - {unless: {defaultAuthScheme: IAM_AUTH}, require: [auth]}
discover:
  terraform: aws_db_proxy
  list: {call: DescribeDBProxies, items: DBProxies, as: {_name: DBProxyName}}
calls:
  target: {DBProxyName: $_name}
  birth: DBProxyArn
  tags: {listed: true, with: {ResourceName: $item.DBProxyArn}}
  create: {call: CreateDBProxy}
  read: {call: DescribeDBProxies, items: DBProxies}
  also:
    - {call: ListTagsForResource, justTags: true, with: {ResourceName: $item.DBProxyArn}}
  ready: {Status: [available, suspended]}
  pending: {Status: [creating, modifying, deleting, suspending, reactivating]}
  failed: {Status: [incompatible-network, insufficient-resource-limits]}
  status: {arn: DBProxyArn, endpoint: Endpoint}
  updates:
    settings: {call: ModifyDBProxy, changedOnly: true, together: [[auth, defaultAuthScheme]]}
  delete: {call: DeleteDBProxy, underWay: {Status: [deleting]}}
