kind: Object
group: kubernetes.crossplane.io
plural: objects
versions: [v1alpha1, v1alpha2]
about: Any object in a Kubernetes cluster.
naming: user
repeat: key
key: [_name]
global: true
tagging: always
uniqueIn: account
visibility: 0s
rules: clusterObject
fields:
  # A read shows the live object here. Only the adapter can compare the two, and it reports the
  # stated paths that differ in `drift`.
  manifest: {type: any, required: true, writeOnly: true, update: apply}
  drift: {type: list, of: string, internal: true, default: [], update: apply}
  deletionPropagationPolicy: {local: true, choices: [Orphan, Background, Foreground]}
