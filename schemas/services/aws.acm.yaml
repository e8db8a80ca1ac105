errors:
  - {codes: [RequestInProgressException, ConflictException], is: not yet}

permissions:
  - {calls: [RequestCertificate, ImportCertificate], also: [acm:AddTagsToCertificate]}
  - {calls: [RequestCertificate], for: [certificateAuthorityArn], also: [acm-pca:GetCertificate, acm-pca:IssueCertificate]}
