kind: DatabaseInstance
group: sql.gcp.upbound.io
plural: databaseinstances
versions: [v1beta1, v1beta2]
about: A Cloud SQL server for MySQL, PostgreSQL or SQL Server.
naming: user
repeat: key
onlyRise: [databaseVersion, settings.diskSize]
key: [_name]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its databases and their backups}
normalize:
  project: {format: gcpProject}
  settings.diskType: {replacePrefix: {pd-: PD_, hyperdisk-: HYPERDISK_}, format: upperCase}
  settings.ipConfiguration.authorizedNetworks[*].expirationTime: {format: time}
  settings.passwordValidationPolicy.passwordChangeInterval: &duration {format: duration}
  settings.sqlServerAuditConfig.retentionInterval: *duration
  settings.sqlServerAuditConfig.uploadInterval: *duration
  settings.connectionPoolConfig: {omitIfZero: true}
  settings.ipConfiguration.pscConfig: {omitIfZero: true}
connection:
  connectionName: connectionName
  privateIP: privateIpAddress
  publicIP: publicIpAddress
  password: rootPasswordSecretRef
  attribute.root_password: rootPasswordSecretRef
  serverCACertificateCert: serverCaCert.cert
  serverCACertificateCommonName: serverCaCert.commonName
  serverCACertificateCreateTime: serverCaCert.createTime
  serverCACertificateExpirationTime: serverCaCert.expirationTime
  serverCACertificateSha1Fingerprint: serverCaCert.sha1Fingerprint
fields:
  project: {immutable: true, gcp: false}
  region: {immutable: true, required: true}
  encryptionKeyName: {immutable: true, gcp: diskEncryptionConfiguration.kmsKeyName}
  masterInstanceName: {immutable: true}
  replicaConfiguration:
    type: object
    immutable: true
    writeOnly: true
    gcp:
      names:
        caCertificate: mysqlReplicaConfiguration.caCertificate
        clientCertificate: mysqlReplicaConfiguration.clientCertificate
        clientKey: mysqlReplicaConfiguration.clientKey
        connectRetryInterval: mysqlReplicaConfiguration.connectRetryInterval
        dumpFilePath: mysqlReplicaConfiguration.dumpFilePath
        masterHeartbeatPeriod: {member: mysqlReplicaConfiguration.masterHeartbeatPeriod, text: true}
        passwordSecretRef: mysqlReplicaConfiguration.password
        sslCipher: mysqlReplicaConfiguration.sslCipher
        username: mysqlReplicaConfiguration.username
        verifyServerCertificate: mysqlReplicaConfiguration.verifyServerCertificate
    fields:
      caCertificate: {}
      cascadableReplica: &boolean {type: boolean}
      clientCertificate: {}
      clientKey: {sensitive: true}
      connectRetryInterval: &integer {type: integer}
      dumpFilePath: {}
      failoverTarget: *boolean
      masterHeartbeatPeriod: *integer
      passwordSecretRef: {secretRef: true}
      sslCipher: {}
      username: {}
      verifyServerCertificate: *boolean
  replicaNames: {type: list, of: string, local: true, warning: refold doesn't switch a replica and its primary over, gcp: {read: replicaNames}}
  deletionProtection: {type: boolean, local: true, default: true, blocksDelete: true}
  # Google's own protection. If it showed only in the refusal, the databases would be gone by then.
  deletionProtectionEnabled: {type: boolean, internal: true, blocksDelete: true, gcp: {member: false, read: settings.deletionProtectionEnabled}}
  finalBackupDescription: {local: true, gcp: {delete: finalBackupDescription}}
  # A new MySQL instance lets root in from anywhere, without a password.
  openRootRemoved: {type: boolean, internal: true, default: true, writeOnly: true, afterCreate: true, update: removeOpenRoot}
  rootPasswordSecretRef: {secretRef: true, writeOnly: true, update: rootPassword, gcp: rootPassword}
  databaseVersion: {required: true, update: version, interrupts: upgrades the database}
  maintenanceVersion: {update: maintenance, interrupts: restarts the instance}
  settings:
    type: object
    required: true
    update: settings
    guards: its backups or another of its settings
    interrupts: may restart the instance, or change who reaches it
    gcp:
      names:
        connectionPoolConfig: {single: true}
        consumerServiceProjectId: consumerProject
        dataDiskProvisionedIops: {text: true}
        dataDiskProvisionedThroughput: {text: true}
        denyMaintenancePeriod: "denyMaintenancePeriods[0]"
        diskAutoresize: storageAutoResize
        diskAutoresizeLimit: {member: storageAutoResizeLimit, text: true}
        diskSize: {member: dataDiskSizeGb, text: true}
        diskType: dataDiskType
        edition: {otherwise: ENTERPRISE}
        privateNetwork: {prefix: "projects/${project}/global/networks/"}
        pscConfig: {single: true}
    fields:
      tier: {required: true}
      edition: {choices: [ENTERPRISE, ENTERPRISE_PLUS]}
      activationPolicy: {choices: [ALWAYS, NEVER, ON_DEMAND], reset: ALWAYS}
      availabilityType: {choices: [ZONAL, REGIONAL]}
      activeDirectoryConfig:
        type: object
        fields: {adminCredentialSecretName: {}, dnsServers: {type: list, of: string}, domain: {}, mode: {}, organizationalUnit: {}}
      advancedMachineFeatures: {type: object, fields: {threadsPerCore: *integer}}
      autoUpgradeEnabled: *boolean
      backupConfiguration:
        type: object
        fields:
          backupRetentionSettings: {type: object, fields: {retainedBackups: *integer, retentionUnit: {}}}
          binaryLogEnabled: *boolean
          enabled: *boolean
          location: {}
          pointInTimeRecoveryEnabled: *boolean
          startTime: {}
          transactionLogRetentionDays: *integer
      collation: {}
      connectionPoolConfig:
        type: list
        reset: [{connectionPoolingEnabled: false}]
        of:
          type: object
          fields:
            connectionPoolingEnabled: &off {type: boolean, reset: false}
            flags: &flags
              type: list
              unordered: true
              reset: []
              of: {type: object, fields: {name: {required: true}, value: {reset: ""}}}
      connectorEnforcement: {choices: [NOT_REQUIRED, REQUIRED], reset: NOT_REQUIRED}
      dataApiAccess: {choices: [ALLOW_DATA_API, DISALLOW_DATA_API], reset: DISALLOW_DATA_API}
      dataCacheConfig: {type: object, fields: {dataCacheEnabled: *boolean}}
      dataDiskProvisionedIops: *integer
      dataDiskProvisionedThroughput: *integer
      databaseFlags: *flags
      deletionProtectionEnabled: *off
      denyMaintenancePeriod:
        type: object
        reset: {endDate: "", startDate: "", time: ""}
        fields: {startDate: {required: true}, endDate: {required: true}, time: {required: true}}
      diskAutoresize: {type: boolean, reset: true}
      diskAutoresizeLimit: {type: integer, reset: 0}
      diskSize: *integer
      diskType: {}
      enableDataplexIntegration: *off
      enableGoogleMlIntegration: *off
      entraidConfig: {type: object, fields: {applicationId: {}, tenantId: {}}, grants: sign-in through Entra ID}
      finalBackupConfig: {type: object, fields: {enabled: *boolean, retentionDays: *integer}}
      insightsConfig:
        type: object
        fields:
          enhancedQueryInsightsEnabled: *off
          queryInsightsEnabled: *off
          queryPlansPerMinute: *integer
          queryStringLength: *integer
          recordApplicationTags: *off
          recordClientAddress: *off
      ipConfiguration:
        type: object
        fields:
          allocatedIpRange: {}
          authorizedNetworks:
            type: list
            unordered: true
            reset: []
            of: {type: object, fields: {value: {required: true}, name: {reset: ""}, expirationTime: {reset: ""}}}
          customSubjectAlternativeNames: &names {type: list, of: string, unordered: true, reset: []}
          enablePrivatePathForGoogleCloudServices: *off
          ipv4Enabled: *boolean
          privateNetwork: {means: link, ref: {to: compute.Network, path: selfLink, pins: true}}
          pscConfig:
            type: list
            grants: access through Private Service Connect
            of:
              type: object
              fields:
                allowedConsumerProjects: *names
                networkAttachmentUri: {reset: ""}
                pscAutoConnections:
                  type: list
                  unordered: true
                  reset: []
                  of: {type: object, fields: {consumerNetwork: {required: true, means: link}, consumerServiceProjectId: {}}}
                pscAutoDnsEnabled: *boolean
                pscEnabled: *boolean
                pscWriteEndpointDnsEnabled: *boolean
          requireSsl: *boolean
          serverCaMode: {}
          serverCaPool: {}
          serverCertificateRotationMode: {}
          sslMode: {choices: [ALLOW_UNENCRYPTED_AND_ENCRYPTED, ENCRYPTED_ONLY, TRUSTED_CLIENT_CERTIFICATE_REQUIRED]}
      locationPreference: {type: object, fields: {followGaeApplication: {}, secondaryZone: {}, zone: {}}}
      maintenanceWindow: {type: object, fields: {day: {type: integer, reset: 0}, hour: {type: integer, reset: 0}, updateTrack: {}}}
      passwordValidationPolicy:
        type: object
        fields:
          complexity: {}
          disallowUsernameSubstring: *boolean
          enablePasswordPolicy: *boolean
          minLength: *integer
          passwordChangeInterval: {}
          reuseInterval: *integer
      pricingPlan: {}
      readPoolAutoScaleConfig:
        type: object
        fields:
          disableScaleIn: *off
          enabled: *off
          maxNodeCount: *integer
          minNodeCount: *integer
          scaleInCooldownSeconds: *integer
          scaleOutCooldownSeconds: *integer
          targetMetrics: {type: list, unordered: true, of: {type: object, fields: {metric: {}, targetValue: {type: number}}}}
      retainBackupsOnDelete: *boolean
      sqlServerAuditConfig: {type: object, fields: {bucket: {}, retentionInterval: {}, uploadInterval: {}}}
      timeZone: {}
      userLabels: {type: map, of: string, reset: {}}
  nodeCount: {type: integer, update: nodes}
  replicationCluster:
    type: object
    update: replication
    afterCreate: true
    fields: {failoverDrReplicaName: {reset: ""}, psaWriteEndpoint: {}}
unsupported: [backupdrBackup, clone, pointInTimeRestoreContext, restoreBackupContext]
discover:
  terraform: google_sql_database_instance
  list: {call: sql.instances.list, with: {project: $project}, items: items, as: {_name: name}}
  omit: [maintenanceVersion]
  keep: [settings.ipConfiguration.ipv4Enabled]
calls:
  hooks: sql_instance
  variables: {instance: $_name}
  target: {project: $project, instance: $_name}
  birth: createTime
  create: {call: sql.instances.insert, with: {project: $project, body: {name: $_name, region: $region}}, into: body}
  read:
    call: sql.instances.get
    list: {call: sql.instances.list, with: {project: $project}, items: items, name: $_name}
  pending: {state: [PENDING_CREATE, PENDING_DELETE, MAINTENANCE, REPAIRING]}
  ready: {state: [RUNNABLE, ONLINE_MAINTENANCE, STOPPED]}
  picks:
    public: {items: ipAddresses, only: {type: PRIMARY}}
    private: {items: ipAddresses, only: {type: PRIVATE}}
  deniedIfMissing: {list: sql.instances.list, with: {project: $project}, items: items, only: {name: $instance}, incomplete: warnings}
  status:
    project: $project
    availableMaintenanceVersions: availableMaintenanceVersions
    connectionName: connectionName
    dnsName: dnsName
    dnsNames: dnsNames
    firstIpAddress: ipAddresses[0].ipAddress
    instanceType: instanceType
    ipAddress: ipAddresses
    privateIpAddress: private[0].ipAddress
    publicIpAddress: public[0].ipAddress
    pscServiceAttachmentLink: pscServiceAttachmentLink
    selfLink: selfLink
    serverCaCert: serverCaCert
    serviceAccountEmailAddress: serviceAccountEmailAddress
  tags:
    member: settings.userLabels
    merges: true
    put: {call: sql.instances.patch, into: body}
  updates:
    version: &patch {call: sql.instances.patch, into: body}
    maintenance: *patch
    nodes: *patch
    replication: *patch
    settings:
      call: sql.instances.patch
      into: body
      parts: # a stopped instance takes no other change, and the next three go by themselves
        - {of: settings.activationPolicy, only: {settings.activationPolicy: NEVER}, send: {settings.activationPolicy: settings.activationPolicy}}
        - of: settings.edition
          send: {settings.edition: settings.edition, settings.tier: settings.tier, settings.dataCacheConfig: settings.dataCacheConfig}
        - {of: settings.entraidConfig, send: {settings.entraidConfig: settings.entraidConfig}}
        - {of: settings.timeZone, send: {settings.timeZone: settings.timeZone}}
        - {of: settings, send: {settings: settings}}
  delete:
    call: sql.instances.delete
    users: [{items: replicaNames, what: the replica, id: .}]
