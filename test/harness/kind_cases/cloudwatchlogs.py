"""The cases of CloudWatch Logs' kinds."""

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, tag_list
from harness.tasks import REGION

KEY = f"arn:aws:kms:{REGION}:{ACCOUNT}:key/1"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/log-delivery"


def beside_a_longer_name(tasks):
    tasks.make("cloudwatchlogs.Group", _name="/shop/app-0/audit")
    return {}


def look_at_group(logs, it):
    return [
        group | {"Tags": tag_list(logs.list_tags_log_group(logGroupName=it.id)["tags"])}
        for group in logs.describe_log_groups()["logGroups"]
        if group["logGroupName"] == it.id
    ]


def to_a_stream(tasks):
    stream = tasks.make("kinesis.Stream", _name=tasks.unused("log-events"), shardCount=1)
    group = tasks.make("cloudwatchlogs.Group", _name=tasks.unused("/shop/watched"))
    return {"logGroupName": group.id, "destinationArn": stream.fields["arn"]}


def look_at_filter(logs, it):
    listing = logs.describe_subscription_filters(logGroupName=it.inputs["logGroupName"])
    return [
        each for each in listing["subscriptionFilters"] if each["filterName"] == it.inputs["name"]
    ]


CASES = {
    "cloudwatchlogs.SubscriptionFilter": Case(
        to_a_stream,
        lambda n: {"name": f"errors-{n}", "filterPattern": "ERROR", "roleArn": ROLE},
        look_at_filter,
        [({"filterPattern": ""}, {"filterPattern": "", "roleArn": ROLE})],
    ),
    "cloudwatchlogs.Group": Case(
        beside_a_longer_name,
        lambda n: {"_name": f"/shop/app-{n}", "retentionInDays": 5, "logGroupClass": "STANDARD"},
        look_at_group,
        [
            ({"retentionInDays": 30}, {"retentionInDays": 30}),
            ({"retentionInDays": 0}, {"retentionInDays": None}),
            # Only the proxy keeps these, so refold's own read is what checks them.
            ({"kmsKeyId": KEY, "deletionProtectionEnabled": True}, {}),
            ({"kmsKeyId": "", "deletionProtectionEnabled": False}, {}),
        ],
    ),
}
