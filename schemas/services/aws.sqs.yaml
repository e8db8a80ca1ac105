calls:
  attributes: {map: Attributes}

errors:
  # SQS sends some codes with the prefix "AWS.SimpleQueueService.".
  - {codes: ["*QueueDeletedRecently"], is: not yet}
  - {codes: ["*NonExistentQueue", QueueDoesNotExist], is: absent}
  - {codes: [QueueNameExists], is: conflict}
