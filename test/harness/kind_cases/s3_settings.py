"""The cases of a bucket's ACL, CORS rules, logging, notifications, replication and website."""

from harness.cloud import ACCOUNT, Cloud
from harness.kind_cases.common import Case, corrected, in_bucket
from harness.tasks import REGION

QUEUE = f"arn:aws:sqs:{REGION}:{ACCOUNT}:notified"
TOPIC = f"arn:aws:sns:{REGION}:{ACCOUNT}:news"
FUNCTION = f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:resize"
ROLE = f"arn:aws:iam::{ACCOUNT}:role/copier"
CREATED = ["s3:ObjectCreated:*"]
GETS = {"allowedMethods": ["GET"], "allowedOrigins": ["*"]}
PUTS = {
    "id": "uploads",
    "allowedMethods": ["PUT", "POST"],
    "allowedOrigins": ["https://example.org"],
    "allowedHeaders": ["*"],
    "exposeHeaders": ["ETag"],
    "maxAgeSeconds": 60,
}
FILTERED = {"events": CREATED, "filterPrefix": "in/", "filterSuffix": ".png"}
FILTER_RULES = [{"Name": "Prefix", "Value": "in/"}, {"Name": "Suffix", "Value": ".png"}]
COPY = {"id": "copy", "status": "Enabled", "destination": {"bucket": "arn:aws:s3:::copies"}}
MARKERS = {"deleteMarkerReplication": {"status": "Disabled"}}
MOVED = {"condition": {"keyPrefixEquals": "docs/"}, "redirect": {"replaceKeyPrefixWith": "manual/"}}


def shown(reply):
    members = {name: value for name, value in reply.items() if name != "ResponseMetadata"}
    return [members] if members else []


def look_at_acl(s3, it):
    grants = s3.get_bucket_acl(Bucket=it.id)["Grants"]
    groups = [each["Grantee"].get("URI", "").rpartition("/")[2] for each in grants]
    return [{"groups": sorted(filter(None, groups))}] if len(grants) > 1 else []


def look_at_logging(_, it):
    replies = shown(corrected(it).get_bucket_logging(Bucket=it.id))
    return [each["LoggingEnabled"] for each in replies]


def look_at_replication(_, it):
    replication = corrected(it).get_bucket_replication(Bucket=it.id)["ReplicationConfiguration"]
    return [replication | replication["Rules"][0]]


def in_bucket_with_acls(tasks):
    bucket = in_bucket(tasks)
    tasks.make("s3.BucketOwnershipControls", rule={"objectOwnership": "ObjectWriter"}, **bucket)
    return bucket


def beside_queue(tasks):
    tasks.make("sqs.Queue", name=tasks.unused("notified"))
    return in_bucket(tasks)


def with_log_bucket(tasks):
    target = in_bucket_with_acls(tasks)["bucket"]
    # Plain moto wants this grant.
    Cloud(tasks.endpoint).client("s3", REGION).put_bucket_acl(
        Bucket=target, ACL="log-delivery-write"
    )
    return in_bucket(tasks) | {"targetBucket": target}


def in_versioned_bucket(tasks):
    bucket = in_bucket(tasks)
    tasks.make("s3.BucketVersioning", versioningConfiguration={"status": "Enabled"}, **bucket)
    return bucket


CASES = {
    "s3.BucketACL": Case(
        in_bucket_with_acls,
        lambda n: {"acl": "public-read"},
        look_at_acl,
        [
            ({"acl": "authenticated-read"}, {"groups": ["AuthenticatedUsers"]}),
        ],
    ),
    "s3.BucketCorsConfiguration": Case(
        in_bucket,
        lambda n: {"corsRule": [GETS]},
        lambda _, it: corrected(it).get_bucket_cors(Bucket=it.id)["CORSRules"][-1:],
        [({"corsRule": [GETS, PUTS]}, {"ID": "uploads", "MaxAgeSeconds": 60})],
        deletes_twice=True,
    ),
    "s3.BucketLogging": Case(
        with_log_bucket,
        lambda n: {"targetPrefix": "logs/"},
        look_at_logging,
        [
            (
                {"targetPrefix": "", "targetObjectKeyFormat": {"simplePrefix": {}}},
                {"TargetPrefix": "", "TargetObjectKeyFormat": {"SimplePrefix": {}}},
            ),
            (
                {
                    "targetObjectKeyFormat": {
                        "partitionedPrefix": {"partitionDateSource": "EventTime"}
                    }
                },
                {
                    "TargetObjectKeyFormat": {
                        "PartitionedPrefix": {"PartitionDateSource": "EventTime"}
                    }
                },
            ),
        ],
    ),
    "s3.BucketNotification": Case(
        beside_queue,
        lambda n: {"queue": [{"id": "q", "queueArn": QUEUE, "events": ["s3:ObjectRemoved:*"]}]},
        lambda _, it: shown(corrected(it).get_bucket_notification_configuration(Bucket=it.id)),
        [
            (
                {"eventbridge": True, "queue": [{"id": "q", "queueArn": QUEUE} | FILTERED]},
                {
                    "EventBridgeConfiguration": {},
                    "QueueConfigurations": [
                        {"Id": "q", "QueueArn": QUEUE, "Events": CREATED}
                        | {"Filter": {"Key": {"FilterRules": FILTER_RULES}}}
                    ],
                },
            ),
            (
                {
                    "topic": [{"id": "t", "topicArn": TOPIC} | FILTERED | {"filterPrefix": "t/"}],
                    "lambdaFunction": [
                        {"id": "f", "lambdaFunctionArn": FUNCTION}
                        | FILTERED
                        | {"filterPrefix": "f/"}
                    ],
                },
                {"EventBridgeConfiguration": {}},
            ),
        ],
        in_moto=False,
    ),
    "s3.BucketReplicationConfiguration": Case(
        in_versioned_bucket,
        lambda n: {"role": ROLE, "rule": [COPY]},
        look_at_replication,
        [
            ({"rule": [COPY | {"prefix": "a/"}]}, {"Prefix": "a/", "Priority": None}),
            (
                {"rule": [COPY | MARKERS | {"filter": {}}]},
                {"Filter": {"Prefix": ""}, "Priority": 0},
            ),
            (
                {"role": f"{ROLE}2"}
                | {
                    "rule": [
                        COPY | MARKERS | {"filter": {"and": {"prefix": "a", "tags": {"k": "v"}}}}
                    ]
                },
                {"Role": f"{ROLE}2"}
                | {"Filter": {"And": {"Prefix": "a", "Tags": [{"Key": "k", "Value": "v"}]}}},
            ),
        ],
        deletes_twice=True,
    ),
    "s3.BucketWebsiteConfiguration": Case(
        in_bucket,
        lambda n: {"indexDocument": {"suffix": "index.html"}},
        lambda s3, it: shown(s3.get_bucket_website(Bucket=it.id)),
        [
            (
                {"indexDocument": {"suffix": "home.html"}, "errorDocument": {"key": "404.html"}},
                {"IndexDocument": {"Suffix": "home.html"}, "ErrorDocument": {"Key": "404.html"}},
            ),
            (
                {"routingRule": [MOVED]},
                {
                    "RoutingRules": [
                        {"Condition": {"KeyPrefixEquals": "docs/"}}
                        | {"Redirect": {"ReplaceKeyPrefixWith": "manual/"}}
                    ]
                },
            ),
        ],
        deletes_twice=True,
    ),
}
