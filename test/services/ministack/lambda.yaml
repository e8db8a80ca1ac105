lambda.FunctionEventInvokeConfig: {because: takes $LATEST for another qualifier than none}
