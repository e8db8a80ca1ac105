"""The variants of EventBridge's kinds."""

from harness.field_cases.common import Variant, arn

TASK = {
    "taskDefinitionArn": arn("ecs", "task-definition/report:1"),
    "taskCount": 2,
    "launchType": "FARGATE",
    "platformVersion": "1.4.0",
    "group": "reports",
    "capacityProviderStrategy": [{"capacityProvider": "FARGATE", "base": 1, "weight": 2}],
    "networkConfiguration": {
        "subnets": ["subnet-1"],
        "securityGroups": ["sg-1"],
        "assignPublicIp": True,
    },
    "orderedPlacementStrategy": [{"type": "spread", "field": "instanceId"}],
    "placementConstraint": [{"type": "memberOf", "expression": "task:group == a"}],
    "enableEcsManagedTags": True,
    "enableExecuteCommand": True,
    "propagateTags": "TASK_DEFINITION",
    "tags": {"team": "sales"},
}
OTHER_TARGETS = {
    "appsyncTarget": {"graphqlOperation": "mutation Add { add }"},
    "batchTarget": {"jobDefinition": "sum", "jobName": "nightly", "arraySize": 2, "jobAttempts": 3},
    "httpTarget": {
        "headerParameters": {"a": "b"},
        "pathParameterValues": ["c"],
        "queryStringParameters": {"d": "e"},
    },
    "kinesisTarget": {"partitionKeyPath": "$.id"},
    "redshiftTarget": {
        "database": "shop",
        "dbUser": "ann",
        "secretsManagerArn": arn("secretsmanager", "secret:login"),
        "sql": "select 1",
        "statementName": "one",
        "withEvent": True,
    },
    "runCommandTargets": [{"key": "tag:team", "values": ["sales"]}],
    "sagemakerPipelineTarget": {"pipelineParameterList": [{"name": "size", "value": "9"}]},
    "sqsTarget": {"messageGroupId": "all"},
}
TRANSFORMER = {"inputPaths": {"id": "$.id"}, "inputTemplate": '"<id>"'}
PARTNER = "aws.partner/example.org/1/orders"

VARIANTS = {
    "cloudwatchevents.Bus": [Variant({"_name": PARTNER, "eventSourceName": PARTNER}, refused=True)],
    "cloudwatchevents.Rule": [
        Variant(
            {
                "eventBusName": "default",
                "scheduleExpression": "rate(1 hour)",
                "isEnabled": False,
                "forceDestroy": True,
            },
            shows={"State": "DISABLED"},
        )
    ],
    "cloudwatchevents.Target": [
        Variant({"input": None, "inputPath": "$.detail", "ecsTarget": TASK, "forceDestroy": True}),
        Variant({"input": None, "inputTransformer": TRANSFORMER} | OTHER_TARGETS),
    ],
}
