listings:
  list_certificates: "CertificateSummaryList[].CertificateArn"
fails:
  "next/examples/aws/acm/*/certificate.yaml":
    because: its validationRecordFqdns has the record that ACM gave another account, which upstream refuses too
