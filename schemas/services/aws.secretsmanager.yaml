permissions:
  - {calls: [CreateSecret], also: [secretsmanager:TagResource]}
  - {calls: [CreateSecret], for: [kmsKeyId], also: [kms:Decrypt, kms:Encrypt, kms:GenerateDataKey]}
  - {calls: [RotateSecret], for: [rotationLambdaArn], also: [lambda:InvokeFunction]}

errors:
  - codes: [InvalidRequestException]
    saying: already scheduled for deletion
    is: invalid
    advice: run `aws secretsmanager restore-secret` and apply with --adopt, or choose another name
  # A version, a policy and a rotation go with their secret.
  - codes: [InvalidRequestException]
    calls: &parts [ListSecretVersionIds, UpdateSecretVersionStage, GetResourcePolicy, DeleteResourcePolicy, CancelRotateSecret]
    saying: was deleted
    is: absent
  - {codes: [InvalidRequestException], calls: *parts, saying: marked for deletion, is: absent}
  # The removal of replicas takes some seconds.
  - {codes: [InvalidParameterException], calls: [DeleteSecret], saying: still has replica regions, is: not yet}
  # The principal, or the function's permission, may just be too new.
  - codes: [MalformedPolicyDocumentException]
    saying: unsupported principal
    is: not yet
    advice: if this lasts, check that the policy's principals exist
  - codes: [AccessDeniedException]
    saying: cannot invoke the specified Lambda function
    is: not yet
    advice: if this lasts, add a lambda Permission for the principal secretsmanager.amazonaws.com
  - codes: [InvalidRequestException]
    saying: previous rotation isn
    is: not yet
    advice: if this lasts, see the log of the rotation function
  - {codes: [PublicPolicyException], is: invalid, advice: "narrow the policy, or set blockPublicPolicy: false"}
