kind: CompositeResourceDefinition
group: apiextensions.crossplane.io
plural: compositeresourcedefinitions
shortNames: [xrd, xrds]
versions: [v1, v2]
about: Defines a kind of composite, and perhaps its claim.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      group: {required: true}
      names:
        type: object
        required: true
        fields: &names
          kind: {required: true}
          plural: {required: true}
          singular: {}
          listKind: {}
          shortNames: {type: list, of: string}
          categories: {type: list, of: string}
      claimNames: {type: object, fields: *names}
      scope: {choices: [Namespaced, Cluster, LegacyCluster]}
      connectionSecretKeys: {type: list, of: string}
      defaultCompositeDeletePolicy: {choices: [Background, Foreground]}
      defaultCompositionRef: {type: object, fields: {name: {required: true}}}
      enforcedCompositionRef: {type: object, fields: {name: {required: true}}}
      defaultCompositionUpdatePolicy: {choices: [Automatic, Manual]}
      defaultCompositionRevisionSelector: {type: object, fields: {matchLabels: {type: map, of: string}}}
      conversion: {type: object, fields: {strategy: {choices: [None]}, webhook: {type: object, unsupported: true}}}
      metadata: {type: object, fields: {labels: {type: map, of: string}, annotations: {type: map, of: string}}}
      versions:
        type: list
        required: true
        of:
          type: object
          fields:
            name: {required: true}
            served: {type: boolean, required: true}
            referenceable: {type: boolean, required: true}
            deprecated: {type: boolean, warning: "only kubectl warns users of this version"}
            deprecationWarning: {}
            additionalPrinterColumns: {type: any, warning: "has no effect on `refold get`"}
            schema: {type: object, fields: {openAPIV3Schema: {type: any}}}
