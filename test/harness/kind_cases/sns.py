"""The cases of SNS's kinds."""

import json

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, nothing, policy
from harness.tasks import REGION

ROLE = f"arn:aws:iam::{ACCOUNT}:role/feedback"
POLICY = policy("sns:Publish", Principal="*", Resource="*")
RETRIES = '{"healthyRetryPolicy": {"numRetries": 5}}'
FILTER = '{"colour": ["red"]}'
REDRIVE = f'{{"deadLetterTargetArn": "arn:aws:sqs:{REGION}:{ACCOUNT}:dead"}}'
TARGETS = ("application", "firehose", "http", "lambda", "sqs")
FEEDBACK = {
    "FailureFeedbackRoleArn": ROLE,
    "SuccessFeedbackRoleArn": ROLE,
    "SuccessFeedbackSampleRate": 50,
}


def in_topic(tasks):
    return {"topicArn": tasks.make("sns.Topic", _name="parent").fields["arn"]}


def look_at_topic(sns, it):
    arn = f"arn:aws:sns:{REGION}:{ACCOUNT}:{it.id}"
    attributes = sns.get_topic_attributes(TopicArn=arn)["Attributes"]
    return [attributes | {"Tags": sns.list_tags_for_resource(ResourceArn=arn)["Tags"]}]


def look_at_policy(sns, it):
    shown = sns.get_topic_attributes(TopicArn=it.id)["Attributes"]
    return (
        [] if "__default_policy_ID" in shown["Policy"] else json.loads(shown["Policy"])["Statement"]
    )


CASES = {
    "sns.Topic": Case(
        nothing,
        lambda n: {"_name": f"news-{n}.fifo", "fifoTopic": True, "displayName": "News"},
        look_at_topic,
        [
            ({"displayName": "", "policy": POLICY}, {"DisplayName": ""}),
            ({"contentBasedDeduplication": True}, {"ContentBasedDeduplication": "true"}),
            (
                {"kmsMasterKeyId": "alias/news", "deliveryPolicy": RETRIES},
                {"KmsMasterKeyId": "alias/news", "DeliveryPolicy": RETRIES},
            ),
            # Only the proxy keeps these, so refold's own read is what checks them.
            ({"signatureVersion": 2, "tracingConfig": "Active"}, {}),
            ({"fifoThroughputScope": "MessageGroup"}, {}),
            ({"archivePolicy": '{"MessageRetentionPeriod": "30"}'}, {}),
            ({"archivePolicy": ""}, {}),
            ({to + name: value for to in TARGETS for name, value in FEEDBACK.items()}, {}),
        ],
    ),
    "sns.TopicSubscription": Case(
        in_topic,
        lambda n: {"protocol": "sqs", "endpoint": f"arn:aws:sqs:{REGION}:{ACCOUNT}:jobs-{n}"},
        lambda sns, it: [sns.get_subscription_attributes(SubscriptionArn=it.id)["Attributes"]],
        [
            ({"rawMessageDelivery": True}, {"RawMessageDelivery": "true"}),
            ({"filterPolicy": FILTER}, {"FilterPolicy": FILTER}),
            (
                {"filterPolicy": '{"a": {"b": ["c"]}}', "filterPolicyScope": "MessageBody"},
                {"FilterPolicyScope": "MessageBody"},
            ),
            (
                {"filterPolicy": FILTER, "filterPolicyScope": "MessageAttributes"},
                {"FilterPolicy": FILTER, "FilterPolicyScope": "MessageAttributes"},
            ),
            ({"filterPolicy": ""}, {"FilterPolicy": "{}"}),
            (
                {"deliveryPolicy": RETRIES, "redrivePolicy": REDRIVE, "subscriptionRoleArn": ROLE},
                {"DeliveryPolicy": RETRIES, "RedrivePolicy": REDRIVE, "SubscriptionRoleArn": ROLE},
            ),
        ],
    ),
    "sns.TopicPolicy": Case(
        lambda tasks: {"arn": tasks.make("sns.Topic", _name=tasks.unused("guarded")).fields["arn"]},
        lambda n: {"policy": policy("sns:Subscribe", Principal="*", Resource="*")},
        look_at_policy,
        [({"policy": POLICY}, {"Action": ["sns:Publish"]})],
    ),
}
