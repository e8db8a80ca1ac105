listings:
  list_certificates: "CertificateSummaryList[].CertificateArn"
