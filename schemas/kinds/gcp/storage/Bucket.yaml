kind: Bucket
group: storage.gcp.upbound.io
plural: buckets
versions: [v1beta1, v1beta2, v1beta3]
about: A container of objects in Cloud Storage.
naming: user
repeat: key
key: [_name]
accountField: project
global: true
tagging: always
uniqueIn: world
rules: gcp.Bucket
normalize:
  project: {format: gcpProject}
stakes: {holds: its objects, forcedBy: forceDestroy}
fields:
  project: {immutable: true, gcp: false}
  labels: {type: map, of: string, means: tags, update: tags}
  forceDestroy: {type: boolean, local: true}
  location: {immutable: true, required: true, means: caseless}
  customPlacementConfig:
    {type: object, immutable: true, fields: {dataLocations: {type: list, of: string, unordered: true, means: caseless}}}
  enableObjectRetention: {type: boolean, immutable: true}
  hierarchicalNamespace: {type: object, immutable: true, fields: {enabled: {type: boolean}}}
  storageClass: {update: settings, means: caseless, reset: STANDARD}
  rpo: {update: settings, gcp: {otherwise: DEFAULT}} # a bucket in one region shows none
  defaultEventBasedHold: {type: boolean, update: settings, reset: false}
  requesterPays: {type: boolean, update: settings, reset: false, gcp: billing.requesterPays}
  publicAccessPrevention: {guards: its block on public access, weak: [inherited], update: settings, reset: inherited, gcp: iamConfiguration.publicAccessPrevention}
  uniformBucketLevelAccess: {guards: its ban on ACLs, type: boolean, update: settings, reset: false, gcp: iamConfiguration.uniformBucketLevelAccess.enabled}
  versioning: {guards: its versioning, type: object, update: settings, fields: {enabled: {type: boolean, reset: false}}}
  autoclass: {type: object, update: settings, fields: {enabled: {type: boolean, reset: false}, terminalStorageClass: {}}}
  softDeletePolicy: {type: object, update: settings, reset: {retentionDurationSeconds: 604800}, guards: its deleted objects, fields: {retentionDurationSeconds: {type: integer}}, gcp: {names: {retentionDurationSeconds: {text: true}}}}
  logging: {type: object, update: settings, reset: {logBucket: ""}, fields: {logBucket: {}, logObjectPrefix: {clears: true}}}
  website:
    {type: object, update: settings, reset: {mainPageSuffix: "", notFoundPage: ""}, fields: {mainPageSuffix: {}, notFoundPage: {}}}
  retentionPolicy:
    guards: its retention policy
    type: object
    update: settings
    reset: {retentionPeriod: ""}
    gcp: {names: {isLocked: {read: isLocked}}}
    fields: {retentionPeriod: {}, isLocked: {type: boolean, unsupported: true}}
  encryption:
    guards: its encryption
    type: object
    update: settings
    fields:
      defaultKmsKeyName: {clears: true}
      customerManagedEncryptionEnforcementConfig: &enforcement {type: object, fields: {restrictionMode: {reset: NotRestricted}}}
      customerSuppliedEncryptionEnforcementConfig: *enforcement
      googleManagedEncryptionEnforcementConfig: *enforcement
  ipFilter:
    type: object
    update: settings
    reset: {mode: Disabled}
    guards: its IP filter
    weak: [Disabled]
    fields:
      mode: {}
      allowAllServiceAgentAccess: {type: boolean, reset: false}
      allowCrossOrgVpcs: {type: boolean, reset: false}
      publicNetworkSource: {type: object, reset: {allowedIpCidrRanges: []}, fields: {allowedIpCidrRanges: &set {type: list, of: string, unordered: true}}}
      vpcNetworkSources: {type: list, reset: [], whole: true, of: {type: object, fields: {network: {}, allowedIpCidrRanges: *set}}}
  cors:
    type: list
    update: settings
    whole: true
    reset: []
    of: {type: object, fields: {maxAgeSeconds: {type: integer}, method: *set, origin: *set, responseHeader: *set}}
  lifecycleRule:
    type: list
    update: settings
    whole: true
    reset: []
    retains: objects that it now keeps
    weak: [Delete]
    gcp:
      member: lifecycle.rule
      names:
        sizeAboveBytes: {text: true}
        sizeBelowBytes: {text: true}
        # The hooks read these switches from the request, and take them out of it.
        sendAgeIfZero: {create: sendAgeIfZero, update: sendAgeIfZero}
        sendDaysSinceCustomTimeIfZero: {create: sendDaysSinceCustomTimeIfZero, update: sendDaysSinceCustomTimeIfZero}
        sendDaysSinceNoncurrentTimeIfZero: {create: sendDaysSinceNoncurrentTimeIfZero, update: sendDaysSinceNoncurrentTimeIfZero}
        sendNumNewerVersionsIfZero: {create: sendNumNewerVersionsIfZero, update: sendNumNewerVersionsIfZero}
    of:
      type: object
      fields:
        action: {type: object, fields: {type: {}, storageClass: {}}}
        condition:
          type: object
          fields:
            age: {type: integer}
            createdBefore: {}
            customTimeBefore: {}
            daysSinceCustomTime: {type: integer}
            daysSinceNoncurrentTime: {type: integer}
            matchesPrefix: *set
            matchesStorageClass: *set
            matchesSuffix: *set
            noncurrentTimeBefore: {}
            numNewerVersions: {type: integer}
            sizeAboveBytes: {type: integer}
            sizeBelowBytes: {type: integer}
            withState: {choices: [LIVE, ARCHIVED, ANY, ""]}
            sendAgeIfZero: &switch {type: boolean, local: true}
            sendDaysSinceCustomTimeIfZero: *switch
            sendDaysSinceNoncurrentTimeIfZero: *switch
            sendNumNewerVersionsIfZero: *switch
            noAge: *switch
discover:
  terraform: google_storage_bucket
  list: {call: storage.buckets.list, with: {project: $project, maxResults: 1000}, items: items, as: {_name: name}}
  defaults: {rpo: [DEFAULT]}
  ifZero:
    lifecycleRule.condition.age: sendAgeIfZero
    lifecycleRule.condition.daysSinceCustomTime: sendDaysSinceCustomTimeIfZero
    lifecycleRule.condition.daysSinceNoncurrentTime: sendDaysSinceNoncurrentTimeIfZero
    lifecycleRule.condition.numNewerVersions: sendNumNewerVersionsIfZero
calls:
  hooks: bucket
  target: {bucket: $_name}
  birth: timeCreated
  create: {call: storage.buckets.insert, with: {project: $project, body: {name: $_name}}, into: body}
  read:
    call: storage.buckets.get
    list: {call: storage.buckets.list, with: {project: $project, maxResults: 1000}, items: items, name: $_name}
  status:
    id: name
    url: "gs://${item.name}"
    selfLink: selfLink
    project: $project
    projectNumber: projectNumber
    timeCreated: timeCreated
    updated: updated
  switches:
    enableObjectRetention: {at: objectRetention.mode, trueFor: [Enabled]}
  updates:
    settings: &patch {call: storage.buckets.patch, into: body}
  tags: {put: *patch, merges: true}
  delete:
    call: storage.buckets.delete
    users:
      - unless: [forceDestroy]
        list: storage.objects.list
        with: {bucket: $_name, versions: true, maxResults: 100}
        onePage: true
        items: items
        what: the object
        id: name
