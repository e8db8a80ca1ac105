lambda.Function:
  differences:
    publish: It only steers the update, so an import can't read it.
    source_code_hash: It only triggers an upload, so an import can't read it.

lambda.FunctionEventInvokeConfig:
  differences:
    atProvider.id: >-
      Without a qualifier, refold's id ends in `:$LATEST`, and the provider's is the function's
      name. Both name the same configuration.
