permissions:
  - {calls: [CreateQueue], also: [sqs:TagQueue]}

calls:
  attributes: {map: Attributes}

errors:
  # SQS sends some codes with the prefix "AWS.SimpleQueueService.".
  - {codes: ["*QueueDeletedRecently"], is: not yet}
  - {codes: ["*NonExistentQueue", QueueDoesNotExist], is: absent}
  # SQS says this of a principal that is too new, and also of a policy that is really wrong.
  - codes: [InvalidAttributeValue]
    saying: Invalid value for the parameter Policy
    is: not yet
    advice: if this lasts, check the policy, and that its principals exist
  - codes: [InvalidParameterValue*]
    saying: Dead letter target does not exist
    is: not yet
    advice: if this lasts, check deadLetterTargetArn
  - {codes: [QueueNameExists], is: conflict}
