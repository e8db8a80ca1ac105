kind: Plan
group: refold.io
plural: plans
versions: [v1]
about: A reviewed plan that is being carried out. `refold plan --out` writes it.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      log: {}
      prune: {type: list, of: string}
      steps: {type: map, of: {type: map, of: string}}
