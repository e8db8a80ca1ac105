# What the call tables of all GCP kinds share.
calls:
  camelCase: true
  protobufJson: true
  patch: true
  retryNotFound: true
  tags: {member: labels, map: true}
