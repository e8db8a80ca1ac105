cloudwatchevents.Bus: {type: aws_cloudwatch_event_bus, name: name}
cloudwatchevents.Rule: {type: aws_cloudwatch_event_rule, name: name, import: "{eventBusName}/{id}", needs: [eventPattern]}
cloudwatchevents.Target: {type: aws_cloudwatch_event_target, import: "{eventBusName}/{rule}/{targetId}"}
