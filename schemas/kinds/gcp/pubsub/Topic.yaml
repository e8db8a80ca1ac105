kind: Topic
group: pubsub.gcp.upbound.io
plural: topics
versions: [v1beta1, v1beta2]
about: A named stream of messages.
naming: user
repeat: key
key: [_name]
accountField: project
global: true
tagging: always
uniqueIn: account
normalize:
  project: {format: gcpProject}
  messageRetentionDuration: {format: duration}
stakes: {holds: its retained messages, onlyIf: messageRetentionDuration, restorable: true}
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  tags: {type: map, of: string, immutable: true, writeOnly: true}
  kmsKeyName: {guards: its encryption, update: settings, clears: true, ref: {to: kms.CryptoKey, path: id}}
  messageRetentionDuration: {guards: its retention of messages, update: settings, reset: ""}
  messageStoragePolicy:
    type: object
    update: settings
    reset: {}
    whole: true
    fields: {allowedPersistenceRegions: {type: list, of: string, unordered: true}, enforceInTransit: {type: boolean}}
  schemaSettings:
    type: object
    update: settings
    whole: true
    reset: {schema: ""}
    gcp: {names: {encoding: {otherwise: ENCODING_UNSPECIFIED}}} # reads leave out an enum's default
    fields:
      schema: {}
      encoding: {}
      firstRevisionId: {ref: {to: pubsub.Schema, path: revisionId}}
      lastRevisionId: {ref: {to: pubsub.Schema, path: revisionId}}
  messageTransforms:
    type: list
    update: settings
    whole: true
    reset: []
    of:
      type: object
      fields:
        disabled: {type: boolean}
        javascriptUdf: {type: object, fields: {code: {}, functionName: {}}}
        aiInference:
          type: object
          fields:
            endpoint: {}
            serviceAccountEmail: {ref: {to: cloudplatform.ServiceAccount, path: email}}
            unstructuredInference: {type: object, fields: {parameters: {type: map, of: string}}}
  ingestionDataSourceSettings:
    type: object
    update: settings
    reset: {}
    whole: true
    gcp: {names: {severity: {otherwise: SEVERITY_UNSPECIFIED}}}
    fields:
      awsKinesis: {type: object, fields: {awsRoleArn: {}, consumerArn: {}, gcpServiceAccount: {}, streamArn: {}}}
      awsMsk: {type: object, fields: {awsRoleArn: {}, clusterArn: {}, gcpServiceAccount: {}, topic: {}}}
      azureEventHubs:
        type: object
        fields: {clientId: {}, eventHub: {}, gcpServiceAccount: {}, namespace: {}, resourceGroup: {}, subscriptionId: {}, tenantId: {}}
      cloudStorage:
        type: object
        fields:
          bucket: {}
          matchGlob: {}
          minimumObjectCreateTime: {}
          avroFormat: {type: object, byPresence: true}
          pubsubAvroFormat: {type: object, byPresence: true}
          textFormat: {type: object, byPresence: true, fields: {delimiter: {}}}
      confluentCloud:
        type: object
        fields: {bootstrapServer: {}, clusterId: {}, gcpServiceAccount: {}, identityPoolId: {}, topic: {}}
      platformLogsSettings: {type: object, fields: {severity: {}}}
discover:
  terraform: google_pubsub_topic
  list:
    call: pubsub.projects.topics.list
    with: {project: "projects/${project}", pageSize: 1000}
    items: topics
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {topic: &name "projects/${project}/topics/${_name}"}
  create: {call: pubsub.projects.topics.create, with: {name: *name}, into: body}
  read:
    call: pubsub.projects.topics.get
    list: {call: pubsub.projects.topics.list, with: {project: "projects/${project}", pageSize: 1000}, items: topics, name: *name}
  status: {id: name, project: $project}
  failed:
    state: {INGESTION_RESOURCE_ERROR: "Pub/Sub can't ingest from its source (INGESTION_RESOURCE_ERROR)"}
  updates:
    settings: &patch {call: pubsub.projects.topics.patch, with: {name: *name}, into: body.topic, mask: body.updateMask}
  tags: {put: *patch}
  delete: {call: pubsub.projects.topics.delete}
