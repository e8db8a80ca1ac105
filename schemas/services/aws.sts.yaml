errors:
  - {codes: [InvalidIdentityToken], is: denied, advice: check the AWS credentials}
  - {codes: [IDPCommunicationError], is: not yet}
