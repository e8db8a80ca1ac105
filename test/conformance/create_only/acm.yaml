Certificate:
  type: AWS::CertificateManager::Certificate
  names: {validationOption: DomainValidationOptions}
