"""The variants of ElastiCache's kinds."""

from harness.field_cases.common import KEY, OUTPOST, Variant, arn
from harness.kind_cases.common import in_subnet
from harness.kind_cases.elasticache import TO_GROUP
from harness.tasks import REGION

TO_FIREHOSE = {"logType": "engine-log", "logFormat": "text"}
TO_FIREHOSE |= {"destinationType": "kinesis-firehose", "destination": "cache-logs"}
ZONES = [f"{REGION}a", f"{REGION}b"]
BACKUP = ["arn:aws:s3:::backups/dump.rdb"]
PASSWORDS = ["a-first-long-password", "a-second-long-password"]
OPEN = {"authTokenSecretRef": None, "transitEncryptionEnabled": None}
REDIS = {"engine": "redis", "numCacheNodes": 1}


def in_network(tasks, _):
    subnets = [in_subnet(tasks)["subnetId"]]
    name = tasks.unused("own")
    return {
        "subnetGroupName": tasks.make("elasticache.SubnetGroup", _name=name, subnetIds=subnets).id,
        "parameterGroupName": tasks.make(
            "elasticache.ParameterGroup", name=name, family="redis7"
        ).id,
        "securityGroupIds": ["sg-0a1"],
        "engine": "redis",
        "engineVersion": "7.0",
        "autoMinorVersionUpgrade": "false",
        "networkType": "dual_stack",
        "ipDiscovery": "ipv6",
        "port": 6380,
        "maintenanceWindow": "wed:01:00-wed:02:00",
        "notificationTopicArn": arn("sns", "cache-events"),
        "snapshotRetentionLimit": 5,
        "snapshotWindow": "04:00-05:00",
        "snapshotArns": BACKUP,
        "finalSnapshotIdentifier": "last-words",
        "logDeliveryConfiguration": [TO_GROUP, TO_FIREHOSE],
    }


def in_group(tasks, _):
    group = tasks.make("elasticache.ReplicationGroup", _name="host", nodeType="cache.t4g.micro")
    return {"replicationGroupId": group.id} | dict.fromkeys(["engine", "nodeType", "numCacheNodes"])


SHARD = {"nodeGroupId": "0001", "slots": "0-16383", "replicaCount": 1}
SHARD |= {"primaryAvailabilityZone": ZONES[0], "replicaAvailabilityZones": ZONES[1:]}

VARIANTS = {
    "elasticache.Cluster": [
        Variant(lambda tasks, parents: in_network(tasks, parents) | REDIS),
        Variant({"numCacheNodes": 2, "azMode": "cross-az", "preferredAvailabilityZones": ZONES}),
        Variant(
            REDIS
            | {"availabilityZone": f"{REGION}c", "snapshotName": "nightly"}
            | {"outpostMode": "single-outpost", "preferredOutpostArn": OUTPOST}
            | {"transitEncryptionEnabled": True}
        ),
        Variant(in_group),
    ],
    "elasticache.ReplicationGroup": [
        Variant(in_network),
        Variant(
            {"atRestEncryptionEnabled": "true", "kmsKeyId": KEY, "dataTieringEnabled": True}
            | {"numCacheClusters": 2, "preferredCacheClusterAzs": ZONES, "snapshotName": "nightly"}
            | {"multiAzEnabled": True, "automaticFailoverEnabled": True, "durability": "sync"}
            | {"authTokenSecretRef": None, "userGroupIds": ["staff"]}
            | {"transitEncryptionMode": "preferred"}
        ),
        Variant(
            OPEN
            | {"clusterMode": "enabled", "numCacheClusters": None, "numNodeGroups": 1}
            | {"replicasPerNodeGroup": 1, "nodeGroupConfiguration": [SHARD]},
            edit={"numNodeGroups": 3},
        ),
        Variant(
            OPEN
            | {"description": None, "replicationGroupDescription": "as in v1beta1"}
            | {"numCacheClusters": None, "numberCacheClusters": 2, "availabilityZones": ZONES}
            | {"clusterOperationMode": "disabled"}
        ),
        Variant(OPEN | {"nodeType": None, "globalReplicationGroupId": "ldgnf-world"}),
    ],
    "elasticache.User": [
        Variant({"noPasswordRequired": None, "passwordsSecretRef": PASSWORDS}),
        Variant({"noPasswordRequired": None, "passwordsWoSecretRef": PASSWORDS[0]}),
        Variant({"noPasswordRequired": None, "authenticationMode": {"type": "iam"}}),
    ],
}

UNSENT = {
    "elasticache.ReplicationGroup": "autoGenerateAuthToken",
    "elasticache.User": "passwordsWoVersion",
}
