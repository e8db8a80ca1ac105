kind: User
group: sql.gcp.upbound.io
plural: users
versions: [v1beta1, v1beta2]
about: An account in a Cloud SQL instance.
naming: user
repeat: key
key: [_name, instance, host]
uniqueIn: account
accountField: project
global: true
stakes: {partOf: instance}
normalize:
  project: {format: gcpProject}
  host: {omitIfZero: true}
checks:
  - {when: {type: [CLOUD_IAM_USER, CLOUD_IAM_SERVICE_ACCOUNT, CLOUD_IAM_GROUP]}, forbid: [passwordSecretRef]}
connection: {password: passwordSecretRef, attribute.password: passwordSecretRef}
fields:
  project: {immutable: true, gcp: false}
  instance: {immutable: true, required: true, ref: {to: sql.DatabaseInstance}, gcp: {member: false, read: $instance}}
  host: {immutable: true}
  type: {immutable: true, gcp: {otherwise: BUILT_IN},
         choices: [BUILT_IN, CLOUD_IAM_USER, CLOUD_IAM_SERVICE_ACCOUNT, CLOUD_IAM_GROUP, CLOUD_IAM_GROUP_USER,
                   CLOUD_IAM_GROUP_SERVICE_ACCOUNT, CLOUD_IAM_WORKFORCE_IDENTITY, ENTRAID_USER]}
  passwordSecretRef: {secretRef: true, writeOnly: true, update: password, gcp: password}
  passwordPolicy:
    type: object
    update: policy
    fields:
      allowedFailedAttempts: {type: integer, reset: 0}
      enableFailedAttemptsCheck: {type: boolean, reset: false}
      enablePasswordVerification: {type: boolean, reset: false}
      passwordExpirationDuration: {reset: ""}
  databaseRoles: {type: list, of: string, unordered: true, writeOnly: true, update: roles, reset: []}
  deletionPolicy: {choices: [DELETE, ABANDON, ""], local: true}
discover:
  terraform: google_sql_user
  in: instance
  list:
    call: sql.users.list
    with: {project: $project, instance: $instance}
    items: items
    as: {_name: name, host: host}
    except: {name: [postgres, root, sqlserver]}
  coveredBy: {kind: sql.User, by: instance, same: {instance: instance, _name: _id, host: host}}
calls:
  hooks: sql_user
  target: {project: $project, instance: $instance}
  create: # on MySQL it would set the password of a user who exists
    call: sql.users.insert
    with: {project: $project, instance: $instance, body: {name: $_name}}
    into: body
    overwrites: true
  read: {call: sql.users.list, items: items}
  deniedIfMissing: {list: sql.instances.list, with: {project: $project}, items: items, only: {name: $instance}, incomplete: warnings}
  status: {project: $project, iamEmail: iamEmail, "sqlServerUserDetails[0]": sqlserverUserDetails}
  updates:
    password: &put
      call: sql.users.update
      with: {project: $project, instance: $instance, name: $_name, body: {name: $_name}}
      into: body
      readsFirst: true
      optional: &who {host: $item.host, body.type: $item.type}
    policy: *put
    roles:
      call: sql.users.update
      with: {project: $project, instance: $instance, name: $_name, revokeExistingRoles: true, body: {name: $_name}}
      readsFirst: true
      optional: *who
  delete:
    call: sql.users.delete
    with: {project: $project, instance: $instance, name: $_name}
    readsFirst: true
    optional: {host: $item.host}
