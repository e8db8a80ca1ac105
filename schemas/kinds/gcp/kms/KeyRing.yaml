kind: KeyRing
group: kms.gcp.upbound.io
plural: keyrings
versions: [v1beta1]
about: A group of keys in one location. Deleting the resource leaves the ring in place.
naming: user
repeat: key
key: [_name, location]
uniqueIn: account
accountField: project
global: true
normalize:
  project: {format: gcpProject}
fields:
  project: {immutable: true, gcp: false}
  location: {immutable: true, required: true, gcp: {member: false, read: $location}}
discover:
  terraform: google_kms_key_ring
  regionIn: location
  list:
    call: cloudkms.projects.locations.keyRings.list
    with: {parent: "projects/${project}/locations/${location}"}
    items: keyRings
    as: {_name: name}
  parts: {_name: ".*/(.*)"}
calls:
  target: {name: &name "projects/${project}/locations/${location}/keyRings/${_name}"}
  birth: createTime
  create:
    call: cloudkms.projects.locations.keyRings.create
    with: {parent: &parent "projects/${project}/locations/${location}", keyRingId: $_name}
    birth: createTime
  read:
    call: cloudkms.projects.locations.keyRings.get
    list: {call: cloudkms.projects.locations.keyRings.list, with: {parent: *parent}, items: keyRings, name: *name}
  status: {id: name, project: $project}
  delete: {keptBy: true}
