# The error rules of CloudWatch Logs, whose API is named `logs`.
errors:
  # A policy that goes by the group's tags doesn't apply until IAM has seen the new group's tags.
  - codes: [AccessDeniedException]
    calls: [PutRetentionPolicy]
    saying: no identity-based policy allows the logs:PutRetentionPolicy action
    is: not yet
    advice: if this lasts, grant the credentials this permission
  # A new key, or a change of its policy, takes a while to reach CloudWatch Logs.
  - codes: [AccessDeniedException]
    saying: KMS key does not exist or is not allowed to be used
    is: not yet
    advice: "if this lasts, check kmsKeyId, and that the key's policy allows the principal logs.REGION.amazonaws.com"
  # CloudWatch Logs tries the destination, which may be too new, like its role or its permission.
  - codes: [InvalidParameterException]
    saying: Could not deliver test message
    is: not yet
    advice: "if this lasts, check destinationArn, and that roleArn may write to it"
  - codes: [InvalidParameterException]
    saying: Could not execute the lambda function
    is: not yet
    advice: "if this lasts, check that logs.amazonaws.com may invoke the function"
  - {codes: [ResourceNotFoundException], calls: [PutSubscriptionFilter], is: not yet, advice: "if this lasts, check logGroupName"}

permissions:
  - {calls: [PutSubscriptionFilter], for: [roleArn], also: [iam:PassRole], to: [logs.amazonaws.com]}
  - {calls: [CreateLogGroup], also: [logs:TagResource]}
  - {calls: [CreateLogGroup], for: [kmsKeyId], also: [kms:DescribeKey]}
