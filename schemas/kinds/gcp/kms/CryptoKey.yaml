kind: CryptoKey
group: kms.gcp.upbound.io
plural: cryptokeys
versions: [v1beta1, v1beta2]
about: An encryption or signing key. Deleting it schedules the destruction of all its versions.
naming: user
repeat: key
key: [_name, keyRing]
uniqueIn: world
accountField: project
global: true
tagging: always
rules: gcp.CryptoKey
stakes: {holds: all that is encrypted with it}
checks:
  - {when: {importOnly: true}, require: [skipInitialVersionCreation], message: "must be true with importOnly"}
normalize:
  rotationPeriod: {format: duration}
  destroyScheduledDuration: {format: duration}
fields:
  project: {internal: true}
  keyRing: {immutable: true, required: true, ref: {to: kms.KeyRing, path: id}, gcp: {member: false, read: $keyRing}}
  labels: {type: map, of: string, means: tags, update: tags}
  purpose: {immutable: true, default: ENCRYPT_DECRYPT,
            choices: [ENCRYPT_DECRYPT, ASYMMETRIC_SIGN, ASYMMETRIC_DECRYPT, RAW_ENCRYPT_DECRYPT, MAC, KEY_ENCAPSULATION,
                      AES_WRAPPING]}
  cryptoKeyBackend: {immutable: true}
  destroyScheduledDuration: {immutable: true}
  importOnly: {type: boolean, immutable: true}
  skipInitialVersionCreation: {type: boolean, local: true}
  rotationPeriod: {update: rotation, reset: "", guards: its rotation}
  # Only the algorithm can change. A key's name can't be used again, so it can't be replaced either.
  versionTemplate:
    type: object
    update: template
    fields: {algorithm: {required: true}, protectionLevel: {}}
discover:
  terraform: google_kms_crypto_key
  in: keyRing
  list:
    call: cloudkms.projects.locations.keyRings.cryptoKeys.list
    with: {parent: $keyRing}
    items: cryptoKeys
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  hooks: crypto_key
  target: {name: &name "${keyRing}/cryptoKeys/${_name}"}
  birth: createTime
  pending: {primary.state: [PENDING_GENERATION]}
  failed:
    primary.state:
      DESTROY_SCHEDULED: its primary version is about to be destroyed; restore it, or give the key another name
      DESTROYED: its primary version is destroyed; add a version, or give the key another name
      GENERATION_FAILED: Google couldn't generate its primary version
  create:
    call: cloudkms.projects.locations.keyRings.cryptoKeys.create
    with: {parent: $keyRing, cryptoKeyId: $_name}
    optional: {skipInitialVersionCreation: $skipInitialVersionCreation}
    into: body
  read:
    call: cloudkms.projects.locations.keyRings.cryptoKeys.get
    list: {call: cloudkms.projects.locations.keyRings.cryptoKeys.list, with: {parent: $keyRing}, items: cryptoKeys, name: *name}
  status: {id: name, "primary[0].name": primary.name, "primary[0].state": primary.state}
  updates:
    rotation:
      call: cloudkms.projects.locations.keyRings.cryptoKeys.patch
      with: {name: *name, updateMask: "rotationPeriod,nextRotationTime"}
      into: body
    template:
      call: cloudkms.projects.locations.keyRings.cryptoKeys.patch
      with: {name: *name, updateMask: versionTemplate.algorithm}
      into: body
      readsFirst: true
  tags: {put: {call: cloudkms.projects.locations.keyRings.cryptoKeys.patch, into: body, mask: updateMask}}
