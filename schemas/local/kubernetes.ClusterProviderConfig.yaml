kind: ClusterProviderConfig
group: kubernetes.m.crossplane.io
plural: clusterproviderconfigs
versions: [v1alpha1]
about: How resources of any namespace reach a Kubernetes cluster.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      credentials:
        type: object
        required: true
        fields:
          source: {required: true, choices: [None, Secret, InjectedIdentity, Environment, Filesystem]}
          secretRef: {type: object, fields: {name: {required: true}, namespace: {}, key: {required: true}}}
          env: {type: object, fields: {name: {required: true}}}
          fs: {type: object, fields: {path: {required: true}}}
      identity: {type: object, unsupported: true}
