kind: Composition
group: apiextensions.crossplane.io
plural: compositions
shortNames: [comp]
versions: [v1]
about: Says which resources a composite is made of.
scope: cluster
fields:
  spec:
    type: object
    required: true
    fields:
      compositeTypeRef:
        type: object
        required: true
        fields: {apiVersion: {required: true}, kind: {required: true}}
      mode: {choices: [Resources, Pipeline]}
      writeConnectionSecretsToNamespace: {}
      publishConnectionDetailsWithStoreConfigRef: {type: object, fields: {name: {}}}
      patchSets:
        type: list
        of:
          type: object
          fields:
            name: {required: true}
            patches: &patches
              type: list
              of:
                type: object
                fields:
                  type:
                    choices: [FromCompositeFieldPath, ToCompositeFieldPath, CombineFromComposite, CombineToComposite, PatchSet,
                              FromEnvironmentFieldPath, ToEnvironmentFieldPath, CombineFromEnvironment, CombineToEnvironment]
                  patchSetName: {}
                  fromFieldPath: {}
                  toFieldPath: {}
                  combine:
                    type: object
                    fields:
                      variables: {type: list, required: true, of: {type: object, fields: {fromFieldPath: {required: true}}}}
                      strategy: {required: true, choices: [string]}
                      string: {type: object, required: true, fields: {fmt: {required: true}, type: {choices: [Format]}}}
                  policy:
                    type: object
                    fields:
                      fromFieldPath: {choices: [Optional, Required]}
                      toFieldPath:
                        choices: [Replace, MergeObjects, MergeObjectsAppendArrays, ForceMergeObjects, ForceMergeObjectsAppendArrays, MergeObject, AppendArray]
                      mergeOptions: {type: object, fields: {keepMapValues: {type: boolean}, appendSlice: {type: boolean}}}
                  transforms:
                    type: list
                    of:
                      type: object
                      fields:
                        type: {required: true, choices: [map, match, math, string, convert]}
                        map: {type: map, of: {type: any}}
                        match:
                          type: object
                          fields:
                            patterns:
                              type: list
                              of:
                                type: object
                                fields:
                                  type: {choices: [literal, regexp]}
                                  literal: {}
                                  regexp: {}
                                  result: {type: any}
                            fallbackValue: {type: any}
                            fallbackTo: {choices: [Value, Input]}
                        math:
                          type: object
                          fields:
                            type: {choices: [Multiply, ClampMin, ClampMax]}
                            multiply: {type: number}
                            clampMin: {type: number}
                            clampMax: {type: number}
                        string:
                          type: object
                          fields:
                            type: {choices: [Format, Convert, TrimPrefix, TrimSuffix, Regexp, Join, Replace]}
                            fmt: {}
                            convert: {choices: [ToUpper, ToLower, ToJson, ToBase64, FromBase64, ToSha1, ToSha256, ToSha512, ToAdler32]}
                            trim: {}
                            regexp: {type: object, fields: {match: {required: true}, group: {type: integer}}}
                            join: {type: object, fields: {separator: {required: true}}}
                            replace: {type: object, fields: {search: {required: true}, replace: {}}}
                        convert:
                          type: object
                          fields:
                            toType: {required: true, choices: [string, int, int64, bool, float64, object, array]}
                            format: {choices: [none, quantity, json]}
      environment:
        type: object
        fields:
          defaultData: {type: map, of: {type: any}}
          environmentConfigs:
            type: list
            of:
              type: object
              fields:
                type: {choices: [Reference, Selector]}
                ref: {type: object, fields: {name: {required: true}}}
                selector:
                  type: object
                  fields:
                    mode: {choices: [Single, Multiple]}
                    minMatch: {type: integer}
                    maxMatch: {type: integer}
                    sortByFieldPath: {}
                    matchLabels:
                      type: list
                      of:
                        type: object
                        fields:
                          type: {choices: [FromCompositeFieldPath, Value]}
                          key: {required: true}
                          value: {}
                          valueFromFieldPath: {}
                          fromFieldPathPolicy: {choices: [Optional, Required]}
                toFieldPath: {}
          policy:
            type: object
            fields: {resolution: {choices: [Required, Optional]}, resolve: {choices: [Always]}}
          patches: *patches
      resources:
        type: list
        of:
          type: object
          fields:
            name: {required: true}
            base: {type: any}
            patches: *patches
            connectionDetails:
              type: list
              of:
                type: object
                fields:
                  name: {}
                  type: {choices: [FromConnectionSecretKey, FromFieldPath, FromValue]}
                  fromConnectionSecretKey: {}
                  fromFieldPath: {}
                  value: {}
            readinessChecks:
              type: list
              of:
                type: object
                fields:
                  type: {required: true, choices: [MatchString, MatchInteger, MatchTrue, MatchFalse, MatchCondition, NonEmpty, None]}
                  fieldPath: {}
                  matchString: {}
                  matchInteger: {type: integer}
                  matchCondition: {type: object, fields: {type: {}, status: {}}}
      pipeline:
        type: list
        of:
          type: object
          fields:
            step: {required: true}
            functionRef: {type: object, required: true, fields: {name: {required: true}}}
            input: {type: any}
            credentials:
              type: list
              of:
                type: object
                fields:
                  name: {required: true}
                  source: {required: true, choices: [None, Secret]}
                  secretRef: {type: object, fields: {name: {required: true}, namespace: {required: true}}}
            requirements:
              type: object
              fields:
                requiredResources:
                  type: list
                  of:
                    type: object
                    fields:
                      requirementName: {required: true}
                      apiVersion: {required: true}
                      kind: {required: true}
                      name: {}
                      namespace: {}
                      matchLabels: {type: map}
                requiredSchemas:
                  type: list
                  of:
                    type: object
                    fields: {requirementName: {required: true}, apiVersion: {required: true}, kind: {required: true}}
