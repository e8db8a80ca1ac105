kind: LBListener
group: elbv2.aws.upbound.io
plural: lblisteners
versions: [v1beta1, v1beta2]
about: A port on which a load balancer takes connections, and what it does with them by default.
naming: cloud
repeat: tag
tagging: always
visibility: 2m
rules: elbv2.LBListener
checks:
  - when: {protocol: [HTTPS, TLS]}
    require: [certificateArn]
normalize:
  tcpIdleTimeoutSeconds: {notWith: {protocol: [HTTP, HTTPS, TLS, UDP]}}
fields:
  loadBalancerArn: {immutable: true, required: true, ref: {to: elbv2.LB, pins: true}}
  port: {type: integer, update: settings}
  protocol:
    choices: [HTTP, HTTPS, TCP, TLS, UDP, TCP_UDP, GENEVE, QUIC, TCP_QUIC]
    update: settings
    guards: the encryption of its traffic
    weak: [HTTP, TCP]
  certificateArn: {update: settings, aws: "Certificates[0].CertificateArn"}
  sslPolicy: {update: settings}
  alpnPolicy:
    choices: [HTTP1Only, HTTP2Only, HTTP2Optional, HTTP2Preferred, None]
    update: settings
    reset: None
    aws: {member: "AlpnPolicy[0]", otherwise: None}
  mutualAuthentication:
    type: object
    update: settings
    whole: true
    reset: {mode: "off"}
    guards: its check of clients' certificates
    weak: ["off", passthrough]
    fields:
      mode: {required: true, choices: ["off", passthrough, verify]}
      trustStoreArn: {}
      ignoreClientCertificateExpiry: {type: boolean}
      advertiseTrustStoreCaNames: {choices: ["on", "off"]}
    aws: {otherwise: {mode: "off"}}
  defaultAction:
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
        index: {local: true} # upstream's key for server-side apply
        targetGroupArn: &group {ref: {to: elbv2.LBTargetGroup, pins: true}}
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
            userPoolArn: {}
            userPoolClientId: {}
            userPoolDomain: {}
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
      member: DefaultActions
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
  tcpIdleTimeoutSeconds:
    {type: integer, update: attributes, afterCreate: true, reset: 350, aws: {pair: tcp.idle_timeout.seconds}}
  routingHttpResponseServerEnabled:
    {type: boolean, update: attributes, afterCreate: true, reset: true, aws: {pair: routing.http.response.server.enabled}}
  routingHttpRequestXAmznMtlsClientcertHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert.header_name}}
  routingHttpRequestXAmznMtlsClientcertIssuerHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert_issuer.header_name}}
  routingHttpRequestXAmznMtlsClientcertLeafHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert_leaf.header_name}}
  routingHttpRequestXAmznMtlsClientcertSerialNumberHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert_serial_number.header_name}}
  routingHttpRequestXAmznMtlsClientcertSubjectHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert_subject.header_name}}
  routingHttpRequestXAmznMtlsClientcertValidityHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_mtls_clientcert_validity.header_name}}
  routingHttpRequestXAmznTlsCipherSuiteHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_tls_cipher_suite.header_name}}
  routingHttpRequestXAmznTlsVersionHeaderName:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.request.x_amzn_tls_version.header_name}}
  routingHttpResponseAccessControlAllowCredentialsHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_allow_credentials.header_value}}
  routingHttpResponseAccessControlAllowHeadersHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_allow_headers.header_value}}
  routingHttpResponseAccessControlAllowMethodsHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_allow_methods.header_value}}
  routingHttpResponseAccessControlAllowOriginHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_allow_origin.header_value}}
  routingHttpResponseAccessControlExposeHeadersHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_expose_headers.header_value}}
  routingHttpResponseAccessControlMaxAgeHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.access_control_max_age.header_value}}
  routingHttpResponseContentSecurityPolicyHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.content_security_policy.header_value}}
  routingHttpResponseStrictTransportSecurityHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.strict_transport_security.header_value}}
  routingHttpResponseXContentTypeOptionsHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.x_content_type_options.header_value}}
  routingHttpResponseXFrameOptionsHeaderValue:
    {update: attributes, afterCreate: true, reset: "", aws: {pair: routing.http.response.x_frame_options.header_value}}
  tags: {type: map, of: string, means: tags, update: tags}
discover:
  terraform: [aws_lb_listener, aws_alb_listener]
  in: loadBalancerArn
  list: {call: DescribeListeners, with: {LoadBalancerArn: $loadBalancerArn}, items: Listeners, as: {_id: ListenerArn}}
  keep: [defaultAction.forward.targetGroup.weight]
calls:
  hooks: elbv2.LBListener
  id: ListenerArn
  target: {ListenerArn: $id}
  create: {call: CreateListener, id: "Listeners[0].ListenerArn"}
  read:
    call: DescribeListeners
    with: {ListenerArns: [$id]}
    items: Listeners
    lookup:
      call: DescribeListeners
      with: {LoadBalancerArn: $loadBalancerArn}
      items: Listeners
      at: ListenerArn
      tagged: {call: DescribeTags, with: {ResourceArns: [$item.ListenerArn]}}
    batch: {by: id, member: ListenerArn, with: {ListenerArns: $batch}, size: 20}
  also:
    - {call: DescribeTags, with: {ResourceArns: [$id]}, justTags: true}
    - {call: DescribeListenerAttributes, empty: [InvalidConfigurationRequest, ValidationError]}
  status: {arn: ListenerArn}
  updates:
    settings: {call: ModifyListener, readsFirst: true}
    attributes: {call: ModifyListenerAttributes, changedOnly: true}
  delete: {call: DeleteListener}
