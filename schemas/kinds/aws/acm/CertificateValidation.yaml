kind: CertificateValidation
group: acm.aws.upbound.io
plural: certificatevalidations
versions: [v1beta1]
about: Ready once a certificate has been issued. It changes nothing in AWS.
naming: key
repeat: key
key: [certificateArn]
visibility: 2m
disposable: true
fields:
  certificateArn: {immutable: true, required: true, ref: {to: acm.Certificate}}
  validationRecordFqdns: {type: list, of: string, unordered: true, local: true}
discover:
  terraform: aws_acm_certificate_validation
  unlisted: they are no objects of their own
calls:
  hooks: acm.CertificateValidation
  id: $certificateArn
  target: {CertificateArn: $certificateArn}
  read: {call: DescribeCertificate, items: Certificate}
  setting: {}
  pending: {Status: [PENDING_VALIDATION]}
  ready: {Status: [ISSUED]}
  reasons: {Status: FailureReason}
  failed: {Status: [FAILED, VALIDATION_TIMED_OUT, REVOKED, EXPIRED, INACTIVE]}
