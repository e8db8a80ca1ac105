"""Service accounts and grants."""

from harness.field_cases.common import Variant

CONDITION = {"title": "nights", "description": "after dark", "expression": "true"}
GRANTS = [
    "cloudplatform.ProjectIAMMember",
    "cloudplatform.ServiceAccountIAMMember",
    "pubsub.SubscriptionIAMMember",
    "pubsub.TopicIAMMember",
    "secretmanager.SecretIAMMember",
    "storage.BucketIAMMember",
]

VARIANTS = {kind: [Variant({"condition": CONDITION})] for kind in GRANTS}
VARIANTS["cloudplatform.ServiceAccount"] = [Variant({"description": "runs the jobs"})]
