lambda.Function: {waiters: [FunctionActiveV2, FunctionUpdatedV2], atRest: [ActiveNonInvocable, Inactive]}
