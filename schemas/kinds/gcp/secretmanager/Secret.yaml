kind: Secret
group: secretmanager.gcp.upbound.io
plural: secrets
versions: [v1beta1, v1beta2]
about: A secret in Secret Manager. Its values are SecretVersions.
naming: user
repeat: key
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its versions}
checks:
  - atMostOne: [expireTime, ttl]
normalize:
  project: {format: gcpProject}
  expireTime: {format: time}
  versionDestroyTtl: {format: duration}
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  tags: {type: map, of: string, immutable: true, writeOnly: true}
  annotations: {type: map, of: string, update: settings, reset: {}}
  # Only the keys can change. Google refuses other edits, which is safer than a replacement.
  replication:
    type: object
    update: settings
    whole: true
    guards: its encryption
    gcp: {names: {auto: automatic}}
    fields:
      auto:
        type: object
        byPresence: true
        fields:
          customerManagedEncryption: &encryption {type: object, fields: {kmsKeyName: {required: true}}}
      userManaged:
        type: object
        fields:
          replicas:
            type: list
            unordered: true
            of: {type: object, fields: {location: {required: true}, customerManagedEncryption: *encryption}}
  topics: {type: list, unordered: true, update: settings, reset: [], of: {type: object, fields: {name: {required: true}}}}
  # Google moves nextRotationTime on at each rotation, so a read can't be compared with the manifest.
  rotation:
    type: object
    update: settings
    writeOnly: true
    whole: true
    reset: {}
    fields: {nextRotationTime: {}, rotationPeriod: {}}
    gcp: {read: rotation}
  expireTime: {update: settings, reset: "", givesWayTo: [ttl], interrupts: changes when Google deletes the secret}
  ttl: {update: settings, writeOnly: true, reset: "", givesWayTo: [expireTime], interrupts: changes when Google deletes the secret}
  versionDestroyTtl: {update: settings, reset: "", guards: its delay before a version is destroyed}
  versionAliases: {type: map, of: string, update: aliases, afterCreate: true, reset: {}}
  deletionProtection: {type: boolean, local: true, blocksDelete: true}
discover:
  terraform: google_secret_manager_secret
  attributes: {_name: secret_id}
  list:
    call: secretmanager.projects.secrets.list
    with: {parent: "projects/${project}", pageSize: 1000}
    items: secrets
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {name: &name "projects/${project}/secrets/${_name}"}
  birth: createTime
  create:
    call: secretmanager.projects.secrets.create
    with: {parent: "projects/${project}", secretId: $_name}
    into: body
  read:
    call: secretmanager.projects.secrets.get
    # Replies have the project's number in their names.
    list: {call: secretmanager.projects.secrets.list, with: {parent: "projects/${project}", pageSize: 1000}, items: secrets, name: $_name}
  status: {id: *name, name: name, project: $project, createTime: createTime, effectiveAnnotations: annotations}
  updates:
    settings: &patch {call: secretmanager.projects.secrets.patch, into: body, mask: updateMask}
    aliases: *patch
  tags: {put: *patch}
  delete: {call: secretmanager.projects.secrets.delete}
