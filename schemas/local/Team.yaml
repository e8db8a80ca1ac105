kind: Team
group: refold.io
plural: teams
versions: [v1]
about: What those who may write a team's topic may do.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      namespaces: {type: list, of: string, required: true}
      kinds: {type: list, of: string}
      providerConfigs: {type: list, of: string}
      approvedBy: {type: list, of: string}
