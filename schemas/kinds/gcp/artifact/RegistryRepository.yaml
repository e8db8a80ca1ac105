kind: RegistryRepository
group: artifact.gcp.upbound.io
plural: registryrepositories
versions: [v1beta1, v1beta2]
about: A repository of images or packages in Artifact Registry. Deleting it deletes all that it holds.
naming: user
repeat: key
key: [_name, location]
uniqueIn: account
accountField: project
global: true
tagging: always
stakes: {holds: its images and packages}
checks:
  - {unless: {mode: REMOTE_REPOSITORY}, forbid: [remoteRepositoryConfig], message: "needs mode: REMOTE_REPOSITORY"}
  - {unless: {mode: VIRTUAL_REPOSITORY}, forbid: [virtualRepositoryConfig], message: "needs mode: VIRTUAL_REPOSITORY"}
normalize:
  project: {format: gcpProject}
  location: {format: lowerCase}
  format: {format: upperCase}
  cleanupPolicies[*].condition.olderThan: {format: duration}
  cleanupPolicies[*].condition.newerThan: {format: duration}
fields:
  project: {immutable: true, gcp: false}
  location: {immutable: true, required: true, gcp: {member: false, read: $location}}
  format: {immutable: true, means: caseless,
           choices: [DOCKER, MAVEN, NPM, APT, YUM, GOOGET, PYTHON, KFP, GO, GENERIC, RUBY, CONDA]}
  mode: {immutable: true, choices: [STANDARD_REPOSITORY, VIRTUAL_REPOSITORY, REMOTE_REPOSITORY], default: STANDARD_REPOSITORY}
  kmsKeyName: {immutable: true}
  mavenConfig:
    type: object
    immutable: true
    fields:
      allowSnapshotOverwrites: {type: boolean}
      versionPolicy: {choices: [VERSION_POLICY_UNSPECIFIED, RELEASE, SNAPSHOT]}
    gcp: {otherwise: {versionPolicy: VERSION_POLICY_UNSPECIFIED}, names: {versionPolicy: {otherwise: VERSION_POLICY_UNSPECIFIED}}}
  labels: {type: map, of: string, means: tags, update: tags}
  description: {update: settings, reset: ""}
  dockerConfig:
    type: object
    update: settings
    reset: {immutableTags: false}
    guards: its immutable tags
    fields: {immutableTags: {type: boolean}}
  vulnerabilityScanningConfig:
    type: object
    update: settings
    reset: {enablementConfig: INHERITED}
    guards: its scanning for vulnerabilities
    weak: [DISABLED]
    fields: {enablementConfig: {choices: [INHERITED, DISABLED]}}
    gcp: {names: {enablementConfig: {otherwise: INHERITED}}}
  cleanupPolicyDryRun: {type: boolean, update: settings, reset: false, guards: its dry run of the cleanup policies}
  cleanupPolicies:
    type: list
    unordered: true
    update: settings
    whole: true
    reset: []
    retains: the versions that the policies select
    weak: [DELETE]
    gcp: {keyedBy: id, keepsKey: true, names: {tagState: {otherwise: ANY}}}
    of:
      type: object
      fields:
        id: {required: true}
        action: {choices: [DELETE, KEEP]}
        condition:
          type: object
          fields:
            tagState: {choices: [TAGGED, UNTAGGED, ANY]}
            olderThan: {}
            newerThan: {}
            tagPrefixes: &prefixes {type: list, of: string, unordered: true}
            versionNamePrefixes: *prefixes
            packageNamePrefixes: *prefixes
        mostRecentVersions: {type: object, fields: {keepCount: {type: integer}, packageNamePrefixes: *prefixes}}
  virtualRepositoryConfig:
    type: object
    update: settings
    whole: true
    reset: {upstreamPolicies: []}
    fields:
      upstreamPolicies:
        type: list
        unordered: true
        of:
          type: object
          fields: {id: {}, priority: {type: integer}, repository: {ref: {to: artifact.RegistryRepository, path: id}}}
  # Only the credentials can change. Google refuses other edits.
  remoteRepositoryConfig:
    type: object
    update: settings
    whole: true
    fields:
      description: {}
      disableUpstreamValidation: {type: boolean, writeOnly: true}
      commonRepository: {type: object, fields: {uri: {ref: {to: artifact.RegistryRepository, path: id}}}}
      dockerRepository: {type: object, fields: {publicRepository: {choices: [DOCKER_HUB]}, customRepository: &custom {type: object, fields: {uri: {}}}}}
      mavenRepository: {type: object, fields: {publicRepository: {choices: [MAVEN_CENTRAL]}, customRepository: *custom}}
      npmRepository: {type: object, fields: {publicRepository: {choices: [NPMJS]}, customRepository: *custom}}
      pythonRepository: {type: object, fields: {publicRepository: {choices: [PYPI]}, customRepository: *custom}}
      aptRepository: &linux
        type: object
        fields: {publicRepository: {type: object, fields: {repositoryBase: {required: true}, repositoryPath: {required: true}}}}
      yumRepository: *linux
      upstreamCredentials:
        type: object
        fields:
          usernamePasswordCredentials:
            type: object
            fields: {username: {}, passwordSecretVersion: {ref: {to: secretmanager.SecretVersion, path: name}}}
discover:
  terraform: google_artifact_registry_repository
  attributes: {_name: repository_id}
  regionIn: location
  list:
    call: artifactregistry.projects.locations.repositories.list
    with: {parent: "projects/${project}/locations/${location}", pageSize: 1000}
    items: repositories
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {name: &name "projects/${project}/locations/${location}/repositories/${_name}"}
  birth: createTime
  operation: {call: artifactregistry.projects.locations.operations.get, with: {name: $operation}}
  create:
    call: artifactregistry.projects.locations.repositories.create
    with: {parent: &parent "projects/${project}/locations/${location}", repositoryId: $_name}
    into: body
  read:
    call: artifactregistry.projects.locations.repositories.get
    list: {call: artifactregistry.projects.locations.repositories.list, with: {parent: *parent, pageSize: 1000}, items: repositories, name: *name}
  status: {id: name, name: $_name, project: $project, registryUri: registryUri, createTime: createTime}
  updates:
    settings: &patch {call: artifactregistry.projects.locations.repositories.patch, into: body, mask: updateMask}
  tags: {put: *patch}
  delete: {call: artifactregistry.projects.locations.repositories.delete}
