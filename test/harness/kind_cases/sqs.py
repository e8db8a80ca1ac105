"""The cases of SQS's kinds."""

import json

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, nothing, policy, tag_list
from harness.tasks import REGION

POLICY = policy("sqs:SendMessage", Principal="*", Resource="*")


def look_at_queue(sqs, it):
    return [
        sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        | {"Tags": tag_list(sqs.list_queue_tags(QueueUrl=url).get("Tags", {}))}
        for url in sqs.list_queues().get("QueueUrls", [])
        if url.endswith("/" + it.inputs["name"])
    ]


def in_queue(tasks):
    """By the URL that AWS would give it, since the oracle's provider imports no other."""
    name = tasks.make("sqs.Queue", name=tasks.unused("parent")).inputs["name"]
    return {"queueUrl": f"https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/{name}"}


def beside_dead_letters(tasks):
    tasks.make("sqs.Queue", name=tasks.unused("dead"))
    return in_queue(tasks)


def redrive(count):
    dead = f"arn:aws:sqs:{REGION}:{ACCOUNT}:dead"
    return json.dumps({"deadLetterTargetArn": dead, "maxReceiveCount": count})


def look_at_attribute(name):
    def look(sqs, it):
        shown = sqs.get_queue_attributes(QueueUrl=it.id, AttributeNames=["All"])["Attributes"]
        return [shown] if shown.get(name) else []

    return look


CASES = {
    "sqs.Queue": Case(
        nothing,
        lambda n: {"name": f"jobs-{n}.fifo", "fifoQueue": True, "delaySeconds": 5},
        look_at_queue,
        [
            (
                {"delaySeconds": 0, "maxMessageSize": 2048, "messageRetentionSeconds": 600},
                {
                    "DelaySeconds": "0",
                    "MaximumMessageSize": "2048",
                    "MessageRetentionPeriod": "600",
                },
            ),
            (
                {"receiveWaitTimeSeconds": 10, "visibilityTimeoutSeconds": 90},
                {"ReceiveMessageWaitTimeSeconds": "10", "VisibilityTimeout": "90"},
            ),
            (
                {"deduplicationScope": "messageGroup", "fifoThroughputLimit": "perMessageGroupId"},
                {"DeduplicationScope": "messageGroup", "FifoThroughputLimit": "perMessageGroupId"},
            ),
            ({"contentBasedDeduplication": True}, {"ContentBasedDeduplication": "true"}),
            (
                {"kmsMasterKeyId": "alias/jobs", "kmsDataKeyReusePeriodSeconds": 600},
                {"KmsMasterKeyId": "alias/jobs", "KmsDataKeyReusePeriodSeconds": "600"},
            ),
            ({"policy": POLICY}, {"Policy": POLICY}),
            ({"policy": ""}, {"Policy": None}),
        ],
    ),
    "sqs.QueuePolicy": Case(
        in_queue,
        lambda n: {"policy": policy("sqs:GetQueueUrl", Principal="*", Resource="*")},
        look_at_attribute("Policy"),
        [({"policy": POLICY}, {"Policy": POLICY})],
    ),
    "sqs.QueueRedrivePolicy": Case(
        beside_dead_letters,
        lambda n: {"redrivePolicy": redrive(3)},
        look_at_attribute("RedrivePolicy"),
        [({"redrivePolicy": redrive("5")}, {"RedrivePolicy": redrive(5)})],
    ),
}
