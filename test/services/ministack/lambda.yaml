lambda.FunctionEventInvokeConfig: {because: takes $LATEST for another qualifier than none}
lambda.EventSourceMapping: {because: drops the tumbling window, without: [tumblingWindowInSeconds]}
