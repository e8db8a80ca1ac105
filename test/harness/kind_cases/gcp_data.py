"""The cases of keys, secrets, datasets, repositories and objects, and of grants on topics."""

from harness.gcp import PROJECT
from harness.kind_cases.common import Case
from harness.kind_cases.gcp import on_bucket, on_topic
from harness.kind_cases.gcp_common import grant, in_project, stored

IN_PROJECT = f"projects/{PROJECT}"
AUTOMATIC = {"replication": {"automatic": {}}}


def on_subscription(gcp):
    gcp.request("PUT", f"/v1/{IN_PROJECT}/subscriptions/parent", {"topic": on_topic(gcp)["topic"]})
    return in_project(gcp) | {"subscription": "parent"}


def secret(gcp):
    name = gcp.unused("parent")
    gcp.request("POST", f"/v1/{IN_PROJECT}/secrets?secretId={name}", AUTOMATIC)
    return name


def in_ring(gcp):
    url = f"/v1/{IN_PROJECT}/locations/global/keyRings?keyRingId={gcp.unused('ring')}"
    return {"keyRing": gcp.request("POST", url)["name"]}


def versions(gcp):
    objects = gcp.services["secretmanager"].objects.values()
    return {each["name"]: each for each in objects if each.get("state") in ("ENABLED", "DISABLED")}


def usable_key(gcp, it):
    keys = stored("cloudkms", "{keyRing}/cryptoKeys/{_name}")(gcp, it)
    return [key for key in keys if key.get("primary", {}).get("state", "ENABLED") == "ENABLED"]


def bucket_object(gcp, it):
    objects = gcp.services["storage"].contents.get(it.inputs["bucket"], [])
    return [each for each in objects if each["name"] == it.inputs["name"]]


GCP_CASES = {
    "pubsub.TopicIAMMember": grant(
        lambda gcp: on_topic(gcp) | {"topic": "parent"}, f"{IN_PROJECT}/topics/parent"
    ),
    "pubsub.SubscriptionIAMMember": grant(on_subscription, f"{IN_PROJECT}/subscriptions/parent"),
    "secretmanager.SecretIAMMember": grant(
        lambda gcp: in_project(gcp) | {"secretId": secret(gcp)}, f"{IN_PROJECT}/secrets/parent"
    ),
    "secretmanager.Secret": Case(
        in_project,
        lambda n: {"_name": f"token-{n}", "replication": {"auto": {}}, "annotations": {"a": "1"}},
        stored("secretmanager", "projects/{project}/secrets/{_name}"),
        [({"annotations": {"b": "2"}}, {"annotations": {"b": "2"}} | AUTOMATIC)],
    ),
    "secretmanager.SecretVersion": Case(
        lambda gcp: in_project(gcp) | {"secret": secret(gcp)},
        lambda n: {"secretDataSecretRef": f"hunter2-{n}", "enabled": True},
        lambda gcp, it: [each for name, each in versions(gcp).items() if name == it.id],
        [({"enabled": False}, {"state": "DISABLED"})],
        ids=lambda gcp, it: list(versions(gcp)),
    ),
    "kms.KeyRing": Case(
        in_project,
        lambda n: {"_name": f"ring-{n}", "location": "europe"},
        stored("cloudkms", "projects/{project}/locations/{location}/keyRings/{_name}"),
        stays=True,
    ),
    "kms.CryptoKey": Case(
        in_ring,
        lambda n: {"_name": f"key-{n}", "rotationPeriod": "100000s"},
        usable_key,
        [({"rotationPeriod": "200000s"}, {"rotationPeriod": "200000s"})],
        comes_back=False,
    ),
    "bigquery.Dataset": Case(
        in_project,
        lambda n: {"_name": f"sales_{n}", "location": "eu", "defaultTableExpirationMs": 3600000},
        stored("bigquery", "projects/{project}/datasets/{_name}"),
        [({"defaultTableExpirationMs": 0}, {"defaultTableExpirationMs": None, "location": "EU"})],
    ),
    "artifact.RegistryRepository": Case(
        in_project,
        lambda n: {
            "_name": f"images-{n}",
            "location": "us",
            "format": "DOCKER",
            "description": "a",
        },
        stored("artifactregistry", "projects/{project}/locations/{location}/repositories/{_name}"),
        [({"description": "b"}, {"description": "b"})],
    ),
    "storage.BucketObject": Case(
        on_bucket,
        lambda n: {"name": f"a dir/file?{n}", "content": "one", "cacheControl": "no-store"},
        bucket_object,
        [
            ({"cacheControl": "private"}, {"cacheControl": "private", "size": "3"}),
            ({"content": "two\r\n--é"}, {"cacheControl": "private", "size": "9"}),
        ],
    ),
}
