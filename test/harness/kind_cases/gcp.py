"""The cases of service accounts, buckets, topics and subscriptions, and of grants on them."""

from harness.gcp import PROJECT, Call
from harness.gcp_manifests import email
from harness.kind_cases.common import Case
from harness.kind_cases.gcp_common import grant, in_project, stored


def direct(target="", query=None, **body):
    return Call("", target, query or {}, body, {})


def on_account(gcp):
    account = gcp._create(direct(f"projects/{PROJECT}", accountId="parent"))
    return {"serviceAccountId": account["name"]}


def on_bucket(gcp):
    gcp.services["storage"].buckets_insert(direct(query={"project": PROJECT}, name="parent"))
    return {"bucket": "parent"}


def on_topic(gcp):
    topic = gcp.services["pubsub"].topics_create(direct(f"projects/{PROJECT}/topics/parent"))
    return in_project(gcp) | {"topic": topic["name"]}


GCP_CASES = {
    "cloudplatform.ProjectIAMMember": grant(in_project, PROJECT),
    "cloudplatform.ServiceAccountIAMMember": grant(on_account, email("parent")),
    "storage.BucketIAMMember": grant(on_bucket, "b/parent"),
    "cloudplatform.ServiceAccount": Case(
        in_project,
        lambda n: {"_name": f"runner-{n}", "displayName": "Runner"},
        lambda gcp, it: [v for k, v in gcp.accounts.items() if k == email(it.inputs["_name"])],
        [
            ({"displayName": "", "description": "d"}, {"displayName": None, "description": "d"}),
            ({"disabled": True}, {"disabled": True}),
            ({"disabled": False}, {"disabled": None}),
        ],
    ),
    "storage.Bucket": Case(
        in_project,
        lambda n: {"_name": f"assets-{n}", "location": "eu", "storageClass": "STANDARD"},
        stored("storage", "{_name}"),
        [
            ({"versioning": {"enabled": True}}, {"versioning": {"enabled": True}}),
            ({"storageClass": "NEARLINE"}, {"storageClass": "NEARLINE", "location": "EU"}),
        ],
    ),
    "pubsub.Topic": Case(
        in_project,
        lambda n: {"_name": f"news-{n}", "messageRetentionDuration": "600s"},
        stored("pubsub", "projects/{project}/topics/{_name}"),
        [({"messageRetentionDuration": "900s"}, {"messageRetentionDuration": "900s"})],
    ),
    "pubsub.Subscription": Case(
        on_topic,
        lambda n: {"_name": f"reader-{n}", "ackDeadlineSeconds": 20},
        stored("pubsub", "projects/{project}/subscriptions/{_name}"),
        [({"ackDeadlineSeconds": 30}, {"ackDeadlineSeconds": 30})],
    ),
}
