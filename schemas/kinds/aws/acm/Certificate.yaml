kind: Certificate
group: acm.aws.upbound.io
plural: certificates
versions: [v1beta1, v1beta2]
about: A TLS certificate that ACM issues, or that is imported into it.
naming: cloud
repeat: tag
tagging: always
visibility: 2m
rules: acm.Certificate
checks:
  - atMostOne: [privateKeySecretRef, privateKeyWo]
  - atMostOne: [certificateBody, certificateAuthorityArn]
fields:
  domainName: {immutable: true, means: dns}
  subjectAlternativeNames: {type: list, of: string, unordered: true, means: dns, immutable: true}
  validationMethod:
    {choices: [DNS, EMAIL, NONE], immutable: true, aws: {read: "DomainValidationOptions[0].ValidationMethod"}}
  validationOption:
    type: list
    of: {type: object, fields: {domainName: {}, validationDomain: {required: true}}}
    unordered: true
    immutable: true
    writeOnly: true # reads have an entry for every name
    aws: DomainValidationOptions
  keyAlgorithm: {choices: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1], immutable: true}
  certificateAuthorityArn: {immutable: true, ref: {to: acmpca.CertificateAuthority}}
  options:
    type: object
    update: options
    reset: {certificateTransparencyLoggingPreference: ENABLED}
    fields:
      certificateTransparencyLoggingPreference: {choices: [ENABLED, DISABLED]}
      export: {choices: [ENABLED, DISABLED]}
    aws: {names: {export: {otherwise: DISABLED}}}
  certificateBody: {update: import, writeOnly: true, aws: false}
  certificateChain: {update: import, writeOnly: true, reset: "", aws: false}
  privateKeySecretRef: {secretRef: true, update: import, writeOnly: true, givesWayTo: [privateKeyWo], aws: false}
  privateKeyWo: {sensitive: true, update: import, writeOnly: true, givesWayTo: [privateKeySecretRef], aws: false}
  privateKeyWoVersion: {type: integer, local: true}
  tags: {type: map, of: string, means: tags, update: tags}
unsupported: [earlyRenewalDuration]
discover:
  terraform: aws_acm_certificate
  list:
    call: ListCertificates
    with: {Includes: {keyTypes: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1]}}
    items: CertificateSummaryList
    as: {_id: CertificateArn}
  defaults: {keyAlgorithm: [RSA_2048]}
calls:
  hooks: acm.Certificate
  id: CertificateArn
  target: {CertificateArn: $id}
  tags: {set: AddTagsToCertificate, remove: RemoveTagsFromCertificate, listed: true}
  create: {call: RequestCertificate}
  read:
    call: DescribeCertificate
    items: Certificate
    lookup:
      call: ListCertificates
      with: # without these, only some RSA certificates are listed
        Includes: {keyTypes: [RSA_1024, RSA_2048, RSA_3072, RSA_4096, EC_prime256v1, EC_secp384r1, EC_secp521r1]}
      items: CertificateSummaryList
      at: CertificateArn
      tagged: {call: ListTagsForCertificate, with: {CertificateArn: $item.CertificateArn}}
  also:
    - {call: ListTagsForCertificate, justTags: true}
  # The records that validate a certificate come from its status, so it is Ready before it is issued.
  ready: {Status: [ISSUED, PENDING_VALIDATION]}
  failed: {Status: [FAILED, VALIDATION_TIMED_OUT, REVOKED, EXPIRED, INACTIVE]}
  reasons: {Status: FailureReason}
  picks:
    Records:
      items: DomainValidationOptions
      only: {ResourceRecord.Type: CNAME}
      as:
        domainName: DomainName
        resourceRecordName: ResourceRecord.Name
        resourceRecordType: ResourceRecord.Type
        resourceRecordValue: ResourceRecord.Value
  status:
    arn: CertificateArn
    status: Status
    type: Type
    notAfter: NotAfter
    notBefore: NotBefore
    renewalEligibility: RenewalEligibility
    domainValidationOptions: Records
    validationEmails: "DomainValidationOptions[*].ValidationEmails"
    "renewalSummary[0].renewalStatus": RenewalSummary.RenewalStatus
    "renewalSummary[0].renewalStatusReason": RenewalSummary.RenewalStatusReason
    "renewalSummary[0].updatedAt": RenewalSummary.UpdatedAt
  updates:
    options: {call: UpdateCertificateOptions, readsFirst: true}
  delete:
    call: DeleteCertificate
    blocked: {code: ResourceInUseException, passes: true, advice: "if this lasts, take it off the listeners and distributions that use it"}
