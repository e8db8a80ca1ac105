permissions:
  - {calls: [CreateStream], also: [kinesis:AddTagsToStream]}

errors:
  - {codes: [KMSThrottlingException], is: throttled}
  - {codes: [KMSAccessDeniedException, KMSOptInRequired], is: denied, advice: check kmsKeyId and that key's policy}
