kind: Subscription
group: pubsub.gcp.upbound.io
plural: subscriptions
versions: [v1beta1, v1beta2]
about: Holds and delivers a topic's messages for one consumer.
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
  expirationPolicy.ttl: {ifOmitted: "", format: duration} # a policy without a ttl means "never"
  # Google takes a zero for "the default", and then shows the default.
  ackDeadlineSeconds: {omitIfZero: true}
  deadLetterPolicy.maxDeliveryAttempts: {omitIfZero: true}
  retryPolicy.minimumBackoff: {format: duration}
  retryPolicy.maximumBackoff: {format: duration}
  cloudStorageConfig.maxDuration: {format: duration}
stakes: {holds: its messages}
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  tags: {type: map, of: string, immutable: true, writeOnly: true}
  topic: {immutable: true, required: true, ref: {to: pubsub.Topic}, gcp: {prefix: "projects/${project}/topics/"}}
  filter: {immutable: true}
  enableMessageOrdering: {type: boolean, immutable: true}
  ackDeadlineSeconds: {type: integer, update: settings, reset: 10}
  enableExactlyOnceDelivery: {type: boolean, update: settings, reset: false}
  retainAckedMessages: {type: boolean, update: settings, reset: false}
  messageRetentionDuration: {update: settings, reset: 604800s, retains: its older messages}
  expirationPolicy: {type: object, update: settings, reset: {ttl: 2678400s}, whole: true, fields: {ttl: {}}}
  retryPolicy:
    type: object
    update: settings
    whole: true
    byPresence: true
    reset: {minimumBackoff: "", maximumBackoff: ""}
    fields: {minimumBackoff: {}, maximumBackoff: {}}
  deadLetterPolicy:
    type: object
    update: settings
    whole: true
    reset: {deadLetterTopic: ""}
    fields: {deadLetterTopic: {ref: {to: pubsub.Topic, path: id}}, maxDeliveryAttempts: {type: integer}}
  pushConfig:
    type: object
    update: settings
    whole: true
    reset: {pushEndpoint: ""}
    fields:
      pushEndpoint: {private: url}
      attributes: {type: map, of: string}
      noWrapper: {type: object, byPresence: true, fields: {writeMetadata: {type: boolean}}}
      oidcToken: {type: object, fields: {audience: {private: url}, serviceAccountEmail: {}}}
  bigqueryConfig:
    type: object
    update: settings
    whole: true
    reset: {table: ""}
    fields:
      table: {}
      serviceAccountEmail: &account {ref: {to: cloudplatform.ServiceAccount, path: email}}
      dropUnknownFields: {type: boolean}
      useTableSchema: {type: boolean}
      useTopicSchema: {type: boolean}
      writeMetadata: {type: boolean}
  cloudStorageConfig:
    type: object
    update: settings
    whole: true
    reset: {bucket: ""}
    gcp: {names: {maxBytes: {text: true}, maxMessages: {text: true}}}
    fields:
      bucket: {}
      serviceAccountEmail: *account
      filenameDatetimeFormat: {}
      filenamePrefix: {}
      filenameSuffix: {}
      maxBytes: {type: integer}
      maxDuration: {}
      maxMessages: {type: integer}
      avroConfig: {type: object, byPresence: true, fields: {useTopicSchema: {type: boolean}, writeMetadata: {type: boolean}}}
      textConfig: {type: object, byPresence: true}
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
discover:
  terraform: google_pubsub_subscription
  list:
    call: pubsub.projects.subscriptions.list
    with: {project: "projects/${project}", pageSize: 1000}
    items: subscriptions
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {subscription: &name "projects/${project}/subscriptions/${_name}"}
  create: {call: pubsub.projects.subscriptions.create, with: {name: *name}, into: body}
  read:
    call: pubsub.projects.subscriptions.get
    list: {call: pubsub.projects.subscriptions.list, with: {project: "projects/${project}", pageSize: 1000}, items: subscriptions, name: *name}
  status: {id: name, project: $project}
  failed:
    topic: {_deleted-topic_: "its topic was deleted, and a new topic of that name doesn't feed it"}
    detached: {"true": "it was detached from its topic for good, and gets no messages"}
    state: {RESOURCE_ERROR: "Pub/Sub can't write to its table or bucket (RESOURCE_ERROR)"}
  respelled:
    # Reads leave this attribute out, so the manifest's value is shown unless Google shows one.
    pushConfig.attributes.x-goog-version: {onlyWith: pushConfig.attributes.x-goog-version}
  updates:
    settings: &patch {call: pubsub.projects.subscriptions.patch, with: {name: *name}, into: body.subscription, mask: body.updateMask}
  tags: {put: *patch}
  delete: {call: pubsub.projects.subscriptions.delete}
