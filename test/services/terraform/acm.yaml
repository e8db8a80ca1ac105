acm.Certificate: {type: aws_acm_certificate, needs: [domainName, validationMethod]}
