lambda.Function:
  differences:
    publish: It only steers the update, so an import can't read it.
    source_code_hash: It only triggers an upload, so an import can't read it.

lambda.FunctionEventInvokeConfig:
  differences:
    atProvider.id: >-
      Without a qualifier, refold's id ends in `:$LATEST`, and the provider's is the function's
      name. Both name the same configuration.

lambda.EventSourceMapping:
  differences:
    event_source_arn: Each tool has a table of its own, and a stream's ARN holds the time when it was made.
