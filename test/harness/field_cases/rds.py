"""Aurora, and RDS's groups and proxies."""

from harness.field_cases.common import KEY, ROLE, Variant, arn, client
from harness.kind_cases.rds import CASES, aurora, in_two_zones
from harness.tasks import REGION

MONITORED = {
    "monitoringInterval": 30,
    "monitoringRoleArn": ROLE,
    "performanceInsightsEnabled": True,
    "performanceInsightsKmsKeyId": KEY + "-insights",
    "performanceInsightsRetentionPeriod": 465,
    "autoMinorVersionUpgrade": False,
    "copyTagsToSnapshot": True,
    "preferredMaintenanceWindow": "tue:04:00-tue:05:00",
}
AURORA = MONITORED | {
    "engine": "aurora-mysql",
    "engineMode": "provisioned",
    "engineVersion": "8.0.mysql_aurora.3.05.2",
    "engineLifecycleSupport": "open-source-rds-extended-support-disabled",
    "availabilityZones": [f"{REGION}b"],
    "backtrackWindow": 3600,
    "clusterScalabilityType": "standard",
    "databaseInsightsMode": "advanced",
    "domain": "d-0a1b2c3d4e",
    "domainIamRoleName": "directory",
    "enableLocalWriteForwarding": True,
    "enabledCloudwatchLogsExports": ["audit", "error"],
    "iamDatabaseAuthenticationEnabled": True,
    "kmsKeyId": KEY,
    "storageEncrypted": True,
    "storageType": "aurora-iopt1",
    "preferredBackupWindow": "01:00-02:00",
    "serverlessv2ScalingConfiguration": {
        "minCapacity": 0,
        "maxCapacity": 2.5,
        "secondsUntilAutoPause": 900,
    },
    "skipFinalSnapshot": False,
    "finalSnapshotIdentifier": "last-words",
    "deleteAutomatedBackups": False,
}
MULTI_AZ = {
    "engine": "postgres",
    "dbClusterInstanceClass": "db.m6gd.large",
    "allocatedStorage": 400,
    "storageType": "io1",
    "iops": 3000,
    "caCertificateIdentifier": "rds-ca-ecc384-g1",
    "dbSystemId": "RDSCDB",
}
SCALING = {
    "autoPause": False,
    "maxCapacity": 8,
    "minCapacity": 2,
    "secondsBeforeTimeout": 120,
    "secondsUntilAutoPause": 600,
    "timeoutAction": "ForceApplyCapacityChange",
}
FROM_S3 = {
    "bucketName": "dumps",
    "bucketPrefix": "monday",
    "ingestionRole": ROLE,
    "sourceEngine": "mysql",
    "sourceEngineVersion": "8.0.36",
}


def subnet_group(tasks):
    return tasks.make("rds.SubnetGroup", _name=tasks.unused("own"), **in_two_zones(tasks)).id


def parameters(tasks, kind):
    return tasks.make(kind, _name=tasks.unused("own"), family="aurora-postgresql16").id


def cluster_in_network(tasks, _):
    return {
        "dbSubnetGroupName": subnet_group(tasks),
        "vpcSecurityGroupIds": [tasks.make("ec2.SecurityGroup", name="db").id],
        "dbClusterParameterGroupName": parameters(tasks, "rds.ClusterParameterGroup"),
        "networkType": "DUAL",
        "port": 6543,
        "masterPasswordSecretRef": None,
        "manageMasterUserPassword": True,
        "masterUserSecretKmsKeyId": tasks.make("kms.Key").fields["arn"],
    }


def source_cluster(tasks):
    return tasks.make("rds.Cluster", **aurora(tasks.unused("source")), databaseName="orders")


def from_cluster_snapshot(tasks, _):
    client(tasks, "rds").create_db_cluster_snapshot(
        DBClusterIdentifier=source_cluster(tasks).id, DBClusterSnapshotIdentifier="last-night"
    )
    return {"snapshotIdentifier": "last-night"}


def cloned(tasks, _):
    point = {"restoreType": "copy-on-write", "useLatestRestorableTime": True}
    return {"restoreToPointInTime": point | {"sourceClusterIdentifier": source_cluster(tasks).id}}


def in_global_cluster(tasks, _):
    client(tasks, "rds").create_global_cluster(
        GlobalClusterIdentifier="world", Engine="aurora-postgresql"
    )
    return {"globalClusterIdentifier": "world", "enableGlobalWriteForwarding": True}


def member_in_network(tasks, _):
    return MONITORED | {
        "availabilityZone": f"{REGION}c",
        "caCertIdentifier": "rds-ca-ecc384-g1",
        "customIamInstanceProfile": "AWSRDSCustomProfile",
        "dbParameterGroupName": parameters(tasks, "rds.ParameterGroup"),
        "dbSubnetGroupName": subnet_group(tasks),
        "engineVersion": "12.7",
        "publiclyAccessible": True,
    }


def source_instance(tasks):
    inputs = CASES["rds.Instance"].inputs(0) | {"identifier": tasks.unused("source")}
    return tasks.make("rds.Instance", **inputs).inputs["identifier"]


def from_snapshot(tasks, _):
    client(tasks, "rds").create_db_snapshot(
        DBInstanceIdentifier=source_instance(tasks), DBSnapshotIdentifier="last-night"
    )
    return {"snapshotIdentifier": "last-night"}


def from_point_in_time(tasks, _):
    source = {"sourceDbInstanceIdentifier": source_instance(tasks)}
    return {"restoreToPointInTime": source | {"useLatestRestorableTime": True}}


def replica(tasks, _):
    own = {"replicaMode": "mounted", "upgradeStorageConfig": True, "passwordSecretRef": None}
    return own | {"replicateSourceDb": source_instance(tasks)}


# For rds.Instance, whose other variants are in data.py.
COPIES = [
    Variant(from_snapshot),
    Variant(from_point_in_time),
    Variant(replica),
    Variant({"engine": "mysql", "s3Import": FROM_S3}),
]
STATIC = {"name": "shared_preload_libraries", "value": "pg_cron", "applyMethod": "pending-reboot"}
DESCRIBED = [
    Variant(
        {"description": "for reports", "parameter": [STATIC]},
        shows={"Values": {"shared_preload_libraries": "pg_cron"}},
    )
]
MEMCACHED = {
    "optionName": "MEMCACHED",
    "optionSettings": [{"name": "CHUNK_SIZE", "value": "32"}],
    "port": 11212,
    "version": "1.4",
    "vpcSecurityGroupMemberships": ["sg-0a1b2c3d"],
    "dbSecurityGroupMemberships": ["classic"],
}
LOGIN = {
    "clientPasswordAuthType": "POSTGRES_MD5",
    "description": "reports",
    "iamAuth": "REQUIRED",
    "secretArn": arn("secretsmanager", "secret:reports"),
    "username": "reporter",
}
POOL = {
    "connectionBorrowTimeout": 30,
    "maxConnectionsPercent": 90,
    "maxIdleConnectionsPercent": 20,
    "sessionPinningFilters": ["EXCLUDE_VARIABLE_SETS"],
}

VARIANTS = {
    "rds.Cluster": [
        Variant(AURORA),
        Variant(MULTI_AZ),
        Variant(cluster_in_network),
        Variant({"engineMode": "serverless", "scalingConfiguration": SCALING}),
        Variant(
            {"engineVersion": "16.3", "allowMajorVersionUpgrade": True},
            edit={"engineVersion": "17.1"},
        ),
        Variant(from_cluster_snapshot),
        Variant(cloned),
        Variant({"engine": "aurora-mysql", "s3Import": FROM_S3}),
        Variant(in_global_cluster),
        Variant(
            lambda tasks, _: {"replicationSourceIdentifier": source_cluster(tasks).fields["arn"]}
        ),
    ],
    "rds.ClusterInstance": [
        Variant(member_in_network),
        Variant({"preferredBackupWindow": "01:00-02:00"}, refused=True),
    ],
    "rds.ParameterGroup": [*DESCRIBED, Variant({"skipDestroy": True})],
    "rds.ClusterParameterGroup": DESCRIBED,
    "rds.OptionGroup": [
        Variant(
            {"engineName": "mysql", "majorEngineVersion": "8.0", "option": [MEMCACHED]}
            | {"optionGroupDescription": "a cache", "skipDestroy": True}
        )
    ],
    "rds.Proxy": [
        Variant(
            lambda tasks, _: {
                "auth": [LOGIN],
                "debugLogging": True,
                "defaultAuthScheme": "IAM_AUTH",
                "endpointNetworkType": "DUAL",
                "targetConnectionNetworkType": "IPV6",
                "vpcSecurityGroupIds": [tasks.make("ec2.SecurityGroup", name="proxy").id],
            }
        )
    ],
    "rds.ProxyDefaultTargetGroup": [Variant({"connectionPoolConfig": POOL})],
    "rds.ProxyTarget": [
        Variant(
            lambda tasks, _: {
                "dbClusterIdentifier": None,
                "dbInstanceIdentifier": source_instance(tasks),
            },
            shows={"Type": "RDS_INSTANCE"},
        )
    ],
}

FORGOTTEN = {"rds.ClusterInstance": "preferredBackupWindow"}
UNSENT = {
    "rds.Cluster": "autoGeneratePassword clusterMembers dbInstanceParameterGroupName sourceRegion"
}
