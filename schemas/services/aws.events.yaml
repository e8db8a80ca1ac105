permissions:
  - {calls: [CreateEventBus, PutRule], also: [events:TagResource]}
  - {calls: [PutRule, PutTargets], for: [roleArn], also: [iam:PassRole], to: [events.amazonaws.com]}
  - calls: [CreateEventBus]
    for: [kmsKeyIdentifier]
    also: [kms:Decrypt, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKeyWithoutPlaintext, kms:ReEncryptFrom, kms:ReEncryptTo]

errors:
  # The role may just be too new.
  - codes: &invalid [ValidationException]
    saying: cannot be assumed by principal
    is: not yet
    advice: if this lasts, check the role's trust policy
  - {codes: *invalid, saying: since it has targets, is: not yet, advice: "if this lasts, remove the rule's targets"}
  - {codes: [ManagedRuleException], is: invalid, advice: "another AWS service manages this rule; only forceDestroy: true deletes it"}
  # These calls name a bus or a rule that isn't the resource's own object.
  - codes: [ResourceNotFoundException]
    calls: [CreateEventBus, PutRule, PutTargets]
    is: not yet
    advice: if this lasts, check that it exists in this account and region
