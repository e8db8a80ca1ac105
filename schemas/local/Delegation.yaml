kind: Delegation
group: refold.io
plural: delegations
versions: [v1alpha1]
about: API groups whose resources are applied to the workers' cluster, for its own controllers.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      group: {required: true}
