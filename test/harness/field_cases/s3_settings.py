"""The variants of a bucket's ACL, CORS rules, logging, replication and website."""

import json

from harness.cloud import ACCOUNT
from harness.field_cases.common import KEY, Variant, client
from harness.kind_cases.s3_settings import COPY, MARKERS

OWNED = {"expectedBucketOwner": ACCOUNT}
ON = {"status": "Enabled"}
LOGGERS = {"type": "Group", "uri": "http://acs.amazonaws.com/groups/s3/LogDelivery"}
REDIRECT = {"hostName": "example.org", "httpRedirectCode": "302", "protocol": "https"}
FAST_COPY = (
    COPY
    | MARKERS
    | {
        "priority": 2,
        "filter": {"tag": {"key": "copy", "value": "yes"}},
        "existingObjectReplication": ON,
        "sourceSelectionCriteria": {"replicaModifications": ON, "sseKmsEncryptedObjects": ON},
        "destination": COPY["destination"]
        | {
            "account": "111122223333",
            "storageClass": "GLACIER",
            "accessControlTranslation": {"owner": "Destination"},
            "encryptionConfiguration": {"replicaKmsKeyId": KEY},
            "metrics": ON | {"eventThreshold": {"minutes": 15}},
            "replicationTime": ON | {"time": {"minutes": 15}},
        },
    }
)


def granted(tasks, parents):
    owner = client(tasks, "s3").get_bucket_acl(Bucket=parents["bucket"])["Owner"]["ID"]
    grants = [
        {"grantee": {"type": "CanonicalUser", "id": owner}, "permission": "FULL_CONTROL"},
        {"grantee": LOGGERS, "permission": "READ"},
    ]
    return OWNED | {"acl": None, "accessControlPolicy": {"owner": {"id": owner}, "grant": grants}}


VARIANTS = {
    "s3.BucketACL": [Variant(granted, shows={"groups": ["LogDelivery"]})],
    "s3.BucketCorsConfiguration": [Variant(OWNED)],
    "s3.BucketLogging": [
        Variant(OWNED | {"targetGrant": [{"grantee": LOGGERS, "permission": "READ"}]})
    ],
    "s3.BucketReplicationConfiguration": [
        Variant({"rule": [FAST_COPY], "tokenSecretRef": "lock-token"}, shows={"Priority": 2})
    ],
    "s3.BucketWebsiteConfiguration": [
        Variant(
            OWNED
            | {
                "indexDocument": None,
                "redirectAllRequestsTo": {"hostName": "example.org", "protocol": "https"},
            }
        ),
        Variant(
            {"routingRules": json.dumps([{"Redirect": {"ReplaceKeyWith": "gone.html"}}])},
            shows={"RoutingRules": [{"Redirect": {"ReplaceKeyWith": "gone.html"}}]},
        ),
        Variant(
            {
                "routingRule": [
                    {
                        "condition": {"httpErrorCodeReturnedEquals": "404"},
                        "redirect": REDIRECT | {"replaceKeyWith": "a"},
                    }
                ]
            }
        ),
    ],
}
