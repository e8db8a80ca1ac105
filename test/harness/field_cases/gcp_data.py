"""Keys, secrets, datasets, repositories and objects."""

from harness.field_cases.common import Variant
from harness.gcp import PROJECT

KEY = f"projects/{PROJECT}/locations/us/keyRings/ring/cryptoKeys/key"
ENCRYPTED = {"customerManagedEncryption": {"kmsKeyName": KEY}}
TABLE = {"projectId": PROJECT, "datasetId": "other"}
LOGIN = {"username": "ann", "passwordSecretVersion": f"projects/{PROJECT}/secrets/s/versions/1"}


def with_version(gcp, parents):
    """The first version appears as soon as the secret has."""
    api = gcp.services["secretmanager"]
    api.objects[f"projects/{PROJECT}/secrets/token-3/versions/1"] = {"state": "ENABLED"}
    return {"versionAliases": {"live": "1"}, "expireTime": "2032-01-01T00:00:00Z"}


VARIANTS = {
    "secretmanager.Secret": [
        Variant(
            {
                "tags": {"tagKeys/1": "tagValues/2"},
                "topics": [{"name": f"projects/{PROJECT}/topics/rotations"}],
                "ttl": "3600s",
                "versionDestroyTtl": "86400s",
                "deletionProtection": False,
                "replication": {"auto": ENCRYPTED},
            }
        ),
        Variant(
            {
                "replication": {
                    "userManaged": {"replicas": [{"location": "us-east1"} | ENCRYPTED]}
                },
                "topics": [{"name": f"projects/{PROJECT}/topics/rotations"}],
                "rotation": {"nextRotationTime": "2031-01-01T00:00:00Z", "rotationPeriod": "3600s"},
            }
        ),
        Variant(with_version, shows={"versionAliases": {"live": "1"}}),
    ],
    "secretmanager.SecretVersion": [
        Variant({"secretDataSecretRef": "AP8=", "isSecretDataBase64": True}),
        Variant({"deletionPolicy": "DISABLE"}),
    ],
    "kms.CryptoKey": [
        Variant(
            {
                "purpose": "ASYMMETRIC_SIGN",
                "rotationPeriod": None,
                "destroyScheduledDuration": "86400s",
                "versionTemplate": {"algorithm": "EC_SIGN_P256_SHA256", "protectionLevel": "HSM"},
            },
            edit={"versionTemplate": {"algorithm": "EC_SIGN_P384_SHA384"}},
            shows={
                "versionTemplate": {"algorithm": "EC_SIGN_P384_SHA384", "protectionLevel": "HSM"}
            },
        ),
        Variant({"importOnly": True, "skipInitialVersionCreation": True, "rotationPeriod": None}),
        Variant({"cryptoKeyBackend": f"projects/{PROJECT}/locations/us/ekmConnections/vault"}),
    ],
    "bigquery.Dataset": [
        Variant(
            {
                "friendlyName": "Sales",
                "description": "by day",
                "defaultCollation": "und:ci",
                "defaultPartitionExpirationMs": 7200000,
                "maxTimeTravelHours": "48",
                "isCaseInsensitive": True,
                "storageBillingModel": "PHYSICAL",
                "resourceTags": {"1/env": "dev", "1/team": "a"},
                "defaultEncryptionConfiguration": {"kmsKeyName": KEY},
                "externalCatalogDatasetOptions": {
                    "defaultStorageLocationUri": "gs://lake",
                    "parameters": {"a": "1", "b": "2"},
                },
                "access": [
                    {"role": "OWNER", "userByEmail": "Ann@example.com"},
                    {"view": TABLE | {"tableId": "v"}},
                    {"routine": TABLE | {"routineId": "r"}, "role": "roles/bigquery.routineAdmin"},
                    {"dataset": {"dataset": TABLE, "targetTypes": ["VIEWS"]}},
                    {"role": "READER", "domain": "a.com", "condition": {"expression": "true"}},
                ],
                "deleteContentsOnDestroy": True,
            },
            edit={"resourceTags": {"1/env": "dev"}},
            shows={"resourceTags": {"1/env": "dev"}},
        ),
        Variant(
            {"externalDatasetReference": {"connection": "c", "externalSource": "aws-glue://a"}}
        ),
    ],
    "artifact.RegistryRepository": [
        Variant(
            {
                "kmsKeyName": KEY,
                "dockerConfig": {"immutableTags": True},
                "vulnerabilityScanningConfig": {"enablementConfig": "DISABLED"},
                "cleanupPolicyDryRun": True,
                "cleanupPolicies": [
                    {"id": "new", "action": "KEEP", "mostRecentVersions": {"keepCount": 3}},
                    {
                        "id": "old",
                        "action": "DELETE",
                        "condition": {
                            "olderThan": "60s",
                            "tagState": "TAGGED",
                            "tagPrefixes": ["a"],
                        },
                    },
                ],
            }
        ),
        Variant(
            {
                "format": "MAVEN",
                "mavenConfig": {"versionPolicy": "SNAPSHOT", "allowSnapshotOverwrites": True},
            }
        ),
        Variant(
            {
                "mode": "VIRTUAL_REPOSITORY",
                "virtualRepositoryConfig": {
                    "upstreamPolicies": [{"id": "a", "priority": 1, "repository": "projects/p/r"}]
                },
            }
        ),
        Variant(
            {
                "mode": "REMOTE_REPOSITORY",
                "remoteRepositoryConfig": {
                    "disableUpstreamValidation": True,
                    "dockerRepository": {"publicRepository": "DOCKER_HUB"},
                    "upstreamCredentials": {"usernamePasswordCredentials": LOGIN},
                },
            }
        ),
    ],
    "storage.BucketObject": [
        Variant(
            {
                "contentDisposition": "inline",
                "contentEncoding": "identity",
                "contentLanguage": "sv",
                "contentType": "text/html",
                "metadata": {"a": "1", "b": "2"},
                "storageClass": "NEARLINE",
                "kmsKeyName": KEY,
                "contexts": {"custom": [{"key": "team", "value": "a"}]},
            },
            edit={"metadata": {"a": "1"}},
            shows={"metadata": {"a": "1"}},
        ),
        Variant({"forceEmptyContentType": True}, shows={"contentType": None}),
        Variant(
            {"temporaryHold": True, "eventBasedHold": True},
            edit={"temporaryHold": False, "eventBasedHold": False},
        ),
        Variant({"retention": {"mode": "Unlocked", "retainUntilTime": "2020-01-01T00:00:00Z"}}),
    ],
}

UNSENT = {
    "secretmanager.Secret": "deletionProtection",
    "storage.BucketObject": "deletionPolicy detectMd5Hash sourceMd5Hash",
}
