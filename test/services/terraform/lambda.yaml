lambda.Alias: {type: aws_lambda_alias, name: name, import: "{functionName}/{id}"}
lambda.Function: {type: aws_lambda_function, name: function_name, needs: [runtime, handler, s3Bucket, s3Key]}
lambda.FunctionEventInvokeConfig: {type: aws_lambda_function_event_invoke_config, import: "{functionName}"}
lambda.Permission: {type: aws_lambda_permission, import: "{functionName}/{id}"}
lambda.EventSourceMapping: {type: aws_lambda_event_source_mapping, needs: [eventSourceArn, startingPosition]}
lambda.FunctionURL: {type: aws_lambda_function_url}
lambda.LayerVersion: {type: aws_lambda_layer_version, needs: [s3Bucket, s3Key]}
