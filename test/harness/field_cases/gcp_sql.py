"""Cloud SQL."""

from harness.field_cases.common import Variant
from harness.kind_cases.gcp_sql import TIER, in_instance

SETTINGS = TIER | {
    "availabilityType": "REGIONAL",
    "backupConfiguration": {"enabled": True, "backupRetentionSettings": {"retainedBackups": 9}},
    "connectionPoolConfig": [{"connectionPoolingEnabled": True}],
    "databaseFlags": [{"name": "slow_query_log", "value": "on"}],
    "denyMaintenancePeriod": {"startDate": "11-01", "endDate": "12-31", "time": "00:00:00"},
    "diskAutoresizeLimit": 500,
    "insightsConfig": {"queryInsightsEnabled": True},
    "ipConfiguration": {"authorizedNetworks": [{"name": "office", "value": "192.0.2.0/24"}]},
    "maintenanceWindow": {"day": 7, "hour": 3},
}

VARIANTS = {
    "sql.DatabaseInstance": [
        Variant(
            {
                "settings": SETTINGS,
                "encryptionKeyName": "projects/p/locations/us/keyRings/r/cryptoKeys/k",
                "finalBackupDescription": "the last",
                "maintenanceVersion": "MYSQL_8_0_37.R20250101.00_00",
                "rootPasswordSecretRef": "first-password",
                "replicationCluster": {"failoverDrReplicaName": "p:standby"},
            },
            edit={
                "rootPasswordSecretRef": "second-password",
                "maintenanceVersion": "MYSQL_8_0_37.R20250202.00_00",
                "settings": SETTINGS | {"edition": "ENTERPRISE_PLUS", "diskSize": 30},
            },
            shows={"edition": "ENTERPRISE_PLUS", "dataDiskSizeGb": "30"},
        ),
        Variant(
            lambda gcp, _: {
                "masterInstanceName": in_instance(gcp)["instance"],
                "replicaConfiguration": {"failoverTarget": False, "connectRetryInterval": 30},
                "nodeCount": 2,
            },
            edit={"nodeCount": 3},
        ),
    ],
    "sql.User": [
        Variant(
            {
                "host": "10.0.0.%",
                "databaseRoles": ["reader"],
                "passwordPolicy": {"allowedFailedAttempts": 3},
            }
        ),
        Variant({"_name": "ann@example.com", "type": "CLOUD_IAM_USER", "passwordSecretRef": None}),
    ],
}
UNSENT = {
    "sql.DatabaseInstance": "deletionProtection replicaNames",
    "sql.Database": "deletionPolicy",
    "sql.User": "deletionPolicy",
}
