kind: LBListenerRule
group: elbv2.aws.upbound.io
plural: lblistenerrules
versions: [v1beta1, v1beta2]
about: What a listener does with the requests that meet some conditions.
naming: cloud
repeat: tag
tagging: always
visibility: 2m
disposable: true
rules: elbv2.LBListenerRule
fields:
  listenerArn:
    {immutable: true, required: true, ref: {to: elbv2.LBListener, path: arn, pins: true}, aws: {read: false}}
  priority: {type: integer, update: priority, aws: {text: true, update: "RulePriorities[0].Priority"}}
  action:
    type: list
    required: true
    unordered: true # `order` says which comes first
    update: settings
    whole: true
    of:
      type: object
      fields:
        type:
          required: true
          choices: [forward, redirect, fixed-response, authenticate-oidc, authenticate-cognito, jwt-validation]
        order: {type: integer}
        targetGroupArn: &group {ref: {to: elbv2.LBTargetGroup, path: arn, pins: true}}
        forward:
          type: object
          fields:
            targetGroup: {required: true, type: list, unordered: true, of: {type: object, fields: {arn: *group, weight: {type: integer}}}}
            stickiness: {type: object, fields: {enabled: {type: boolean}, duration: {type: integer}}}
        redirect:
          type: object
          fields: {host: {}, path: {}, port: {}, protocol: {}, query: {}, statusCode: {required: true, choices: [HTTP_301, HTTP_302]}}
        fixedResponse: {type: object, fields: {contentType: {}, messageBody: {}, statusCode: {required: true}}}
        authenticateCognito:
          type: object
          fields:
            userPoolArn: {ref: {to: cognitoidp.UserPool, path: arn}}
            userPoolClientId: {ref: {to: cognitoidp.UserPoolClient, path: id}}
            userPoolDomain: {ref: {to: cognitoidp.UserPoolDomain, path: domain}}
            authenticationRequestExtraParams: {type: map, of: string}
            onUnauthenticatedRequest: {choices: [deny, allow, authenticate]}
            scope: {}
            sessionCookieName: {}
            sessionTimeout: {type: integer}
        authenticateOidc:
          type: object
          fields:
            issuer: {}
            authorizationEndpoint: {}
            tokenEndpoint: {}
            userInfoEndpoint: {}
            clientId: {}
            clientSecretSecretRef: {secretRef: true, writeOnly: true}
            authenticationRequestExtraParams: {type: map, of: string}
            onUnauthenticatedRequest: {choices: [deny, allow, authenticate]}
            scope: {}
            sessionCookieName: {}
            sessionTimeout: {type: integer}
        jwtValidation:
          type: object
          fields:
            issuer: {}
            jwksEndpoint: {}
            additionalClaim:
              type: list
              unordered: true
              of:
                type: object
                fields:
                  format: {choices: [single-string, string-array, space-separated-values]}
                  name: {}
                  values: {type: list, of: string, unordered: true}
    aws:
      member: Actions
      names:
        forward: ForwardConfig
        targetGroup: TargetGroups
        arn: TargetGroupArn
        stickiness: TargetGroupStickinessConfig
        duration: DurationSeconds
        redirect: RedirectConfig
        fixedResponse: FixedResponseConfig
        authenticateCognito: AuthenticateCognitoConfig
        authenticateOidc: AuthenticateOidcConfig
        clientSecretSecretRef: ClientSecret
        jwtValidation: JwtValidationConfig
        additionalClaim: AdditionalClaims
  condition:
    type: list
    required: true
    unordered: true
    update: settings
    whole: true
    of:
      type: object
      fields:
        hostHeader: &patterns
          type: object
          fields: {values: &strings {type: list, of: string, unordered: true}, regexValues: *strings}
        pathPattern: *patterns
        httpHeader:
          type: object
          fields: {httpHeaderName: {required: true}, values: {type: list, of: string, unordered: true, private: true}, regexValues: *strings}
        httpRequestMethod: {type: object, fields: {values: *strings}}
        sourceIp: {type: object, fields: {values: *strings}}
        queryString: {type: list, unordered: true, of: {type: object, fields: {key: {}, value: {}}}}
    aws:
      member: Conditions
      names:
        hostHeader: HostHeaderConfig
        pathPattern: PathPatternConfig
        httpHeader: HttpHeaderConfig
        httpRequestMethod: HttpRequestMethodConfig
        sourceIp: SourceIpConfig
        queryString: QueryStringConfig.Values
  transform:
    type: list
    unordered: true
    update: settings
    whole: true
    reset: []
    of:
      type: object
      fields:
        type: {required: true, choices: [host-header-rewrite, url-rewrite]}
        hostHeaderRewriteConfig: &rewrite {type: object, fields: {rewrite: {type: object, fields: {regex: {required: true}, replace: {required: true}}}}}
        urlRewriteConfig: *rewrite
    aws: {member: Transforms, names: {rewrite: "Rewrites[0]"}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: [aws_lb_listener_rule, aws_alb_listener_rule]
  in: listenerArn
  list: {call: DescribeRules, with: {ListenerArn: $listenerArn}, items: Rules, as: {_id: RuleArn}, except: {IsDefault: true}}
  keep: [action.forward.targetGroup.weight]
calls:
  hooks: elbv2.LBListenerRule
  id: RuleArn
  target: {RuleArn: $id}
  create: {call: CreateRule, id: "Rules[0].RuleArn"}
  read:
    call: DescribeRules
    with: {RuleArns: [$id]}
    items: Rules
    lookup:
      call: DescribeRules
      with: {ListenerArn: $listenerArn}
      items: Rules
      at: RuleArn
      tagged: {call: DescribeTags, with: {ResourceArns: [$item.RuleArn]}}
    batch: {by: id, member: RuleArn, with: {RuleArns: $batch}, size: 20}
  also:
    - {call: DescribeTags, with: {ResourceArns: [$id]}, justTags: true}
  status: {arn: RuleArn}
  updates:
    priority: {call: SetRulePriorities, with: {RulePriorities: [{RuleArn: $id}]}}
    settings: {call: ModifyRule, instead: {Transforms: {is: [], send: {ResetTransforms: true}}}}
  delete: {call: DeleteRule, readsFirst: true}
