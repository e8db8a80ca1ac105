"""The cases of EventBridge's kinds."""

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, corrected, nothing
from harness.tasks import REGION

QUEUE = f"arn:aws:sqs:{REGION}:{ACCOUNT}:jobs"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/sender"
PATTERN = '{"source":["shop"]}'
RETRIES = {"maximumRetryAttempts": 3, "maximumEventAgeInSeconds": 600}


def tagged(client, shown):
    return [shown | {"Tags": client.list_tags_for_resource(ResourceARN=shown["Arn"])["Tags"]}]


def in_bus(tasks):
    return {"eventBusName": tasks.make("cloudwatchevents.Bus", _name=tasks.unused("parent")).id}


def in_rule(tasks):
    """The default bus has such a rule too, for a target that loses its eventBusName."""
    bus, rule = in_bus(tasks), {"_name": tasks.unused("parent-rule"), "eventPattern": PATTERN}
    tasks.make("cloudwatchevents.Rule", **rule)
    return bus | {"rule": tasks.make("cloudwatchevents.Rule", **rule, **bus).id}


def look_at_rule(client, it):
    bus = it.inputs.get("eventBusName", "default")
    return tagged(client, client.describe_rule(Name=it.id, EventBusName=bus))


def look_at_target(_, it):
    rule = {"Rule": it.inputs["rule"], "EventBusName": it.inputs["eventBusName"]}
    targets = corrected(it).list_targets_by_rule(**rule)["Targets"]
    return [each for each in targets if each["Id"] == it.inputs["targetId"]]


CASES = {
    "cloudwatchevents.Bus": Case(
        nothing,
        lambda n: {"_name": f"orders-{n}", "description": "all orders"},
        lambda client, it: tagged(client, corrected(it).describe_event_bus(Name=it.id)),
        [
            (
                {"description": "new", "kmsKeyIdentifier": "alias/own"},
                {"Description": "new", "KmsKeyIdentifier": "alias/own"},
            ),
            (
                {"deadLetterConfig": {"arn": QUEUE}}
                | {"logConfig": {"level": "INFO", "includeDetail": "FULL"}},
                {"DeadLetterConfig": {"Arn": QUEUE}, "KmsKeyIdentifier": "alias/own"},
            ),
        ],
    ),
    "cloudwatchevents.Rule": Case(
        in_bus,
        lambda n: {"_name": f"sales-{n}", "eventPattern": '{"source": ["till"]}'},
        look_at_rule,
        [
            (
                {"eventPattern": PATTERN, "description": "d", "roleArn": ROLE},
                {"EventPattern": PATTERN, "Description": "d", "RoleArn": ROLE, "State": "ENABLED"},
            ),
            ({"state": "DISABLED"}, {"State": "DISABLED", "Description": "d"}),
        ],
    ),
    "cloudwatchevents.Target": Case(
        in_rule,
        lambda n: {"targetId": f"jobs-{n}", "arn": QUEUE, "input": '{"a":1}'},
        look_at_target,
        [
            (
                {"arn": f"{QUEUE}2", "retryPolicy": RETRIES, "deadLetterConfig": {"arn": QUEUE}},
                {"Arn": f"{QUEUE}2", "Input": '{"a":1}', "DeadLetterConfig": {"Arn": QUEUE}},
            ),
            ({"input": '{"a":2}', "roleArn": ROLE}, {"Input": '{"a":2}', "RoleArn": ROLE}),
        ],
    ),
}
