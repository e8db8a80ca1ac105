# The parts of CustomResourceDefinitions that don't come from a kind's file or an XRD.
columns:
  first:
    - {name: SYNCED, type: string, jsonPath: ".status.conditions[?(@.type=='Synced')].status"}
    - {name: READY, type: string, jsonPath: ".status.conditions[?(@.type=='Ready')].status"}
  managed:
    - {name: EXTERNAL-NAME, type: string, jsonPath: .status.externalName}
  composite:
    - {name: COMPOSITION, type: string, jsonPath: .status.compositionRef.name}
  claim:
    - {name: CONNECTION-SECRET, type: string, jsonPath: .spec.writeConnectionSecretToRef.name}
  last:
    - {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: REASON, type: string, priority: 1, jsonPath: ".status.conditions[?(@.type=='Synced')].reason"}
    - {name: MESSAGE, type: string, priority: 1, jsonPath: ".status.conditions[?(@.type=='Synced')].message"}

# Crossplane's categories for the kinds that have no cloud object.
categories:
  ProviderConfig: [crossplane, providerconfig]
  ClusterProviderConfig: [crossplane, providerconfig]

# The descriptions of a managed resource's spec.
settings:
  forProvider: The fields of the cloud's object.
  initProvider: Fields that are set when the object is created, and left alone afterwards.
  providerConfigRef: The ProviderConfig to use. One named default need not exist.
  providerRef: An older name for providerConfigRef.
  deletionPolicy: With Orphan, the cloud's object outlives this resource.
  managementPolicies: What refold may do to the cloud's object.
  writeConnectionSecretToRef: The Secret that gets the object's connection details.
  fieldsFrom: Fills fields of forProvider from other resources.

# Fields of forProvider that are strings here, and numbers in one of upstream's versions.
alsoNumbers: [newerNoncurrentVersions, retentionPeriod]

status:
  type: object
  description: What `refold bridge` reports.
  x-kubernetes-preserve-unknown-fields: true
  # Without conditions, Argo CD calls some kinds healthy, and starts the next sync wave.
  default:
    conditions:
      - {type: Synced, status: Unknown, reason: Pending, message: no refold bridge has seen this object yet}
      - {type: Ready, status: "False", reason: Pending}
  properties:
    observedGeneration: {type: integer, description: The metadata.generation that this status is about.}
    conditions:
      type: array
      description: Synced is False if a person must act, and Unknown during a wait. Ready is True once the spec is carried out.
      items: &open {type: object, x-kubernetes-preserve-unknown-fields: true}
statusOf:
  managed:
    externalName: {type: string, description: The name or id of the cloud's object.}
    atProvider: {<<: *open, description: The cloud's object as it was last read.}
  composite:
    resourceRefs: &made {description: The resources that it is made of., x-kubernetes-preserve-unknown-fields: true}
  claim:
    resourceRef: {description: Its composite., x-kubernetes-preserve-unknown-fields: true}
    resourceRefs: *made

# A repository that installs Crossplane's packages can be synced as it is. Nothing acts on these
# kinds, so their status is a constant.
packages:
  group: pkg.crossplane.io
  kinds:
    - {kind: Provider, plural: providers, versions: [v1], categories: [crossplane, pkg]}
    - {kind: Function, plural: functions, versions: [v1beta1, v1], categories: [crossplane, pkg]}
    - {kind: Configuration, plural: configurations, versions: [v1], categories: [crossplane, pkg]}
    - {kind: DeploymentRuntimeConfig, plural: deploymentruntimeconfigs, versions: [v1beta1], categories: [crossplane]}
    - {kind: ControllerConfig, plural: controllerconfigs, versions: [v1alpha1], categories: [crossplane]}
    - {kind: ImageConfig, plural: imageconfigs, versions: [v1beta1], categories: [crossplane]}
    - kind: ManagedResourceActivationPolicy
      group: apiextensions.crossplane.io
      plural: managedresourceactivationpolicies
      shortNames: [mrap]
      versions: [v1alpha1]
      categories: [crossplane]
  version:
    subresources: {status: {}}
    additionalPrinterColumns:
      - {name: NOTE, type: string, jsonPath: ".status.conditions[0].message"}
      - {name: AGE, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        <<: *open
        description: Has no effect, as refold installs no packages. `refold validate` says what takes its place.
        properties:
          status:
            <<: *open
            default:
              conditions:
                - {type: Installed, status: "True", reason: NothingToInstall, message: &note "has no effect: refold installs no packages"}
                - {type: Healthy, status: "True", reason: NothingToInstall, message: *note}
