"""Aurora's clusters and their instances."""

from typing import Any

from harness.corrections.chain import Moto, corrects
from harness.corrections.rds_forms import answer, overlay, request_of, send_as
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

MAKES_A_CLUSTER = ("CreateDBCluster", "RestoreDBCluster*")
# What moto forgets, by its name in a request and in a reply.
MONITORING = {"EnablePerformanceInsights": "PerformanceInsightsEnabled"} | {
    name: name
    for name in [
        "MonitoringInterval",
        "MonitoringRoleArn",
        "PerformanceInsightsKMSKeyId",
        "PerformanceInsightsRetentionPeriod",
        "CustomIamInstanceProfile",
    ]
}
SETTINGS = MONITORING | {
    "ClusterScalabilityType": "ClusterScalabilityType",
    "DatabaseInsightsMode": "DatabaseInsightsMode",
    "DBSystemId": "DBSystemId",
    "EnableGlobalWriteForwarding": "GlobalWriteForwardingRequested",
    "EnableIAMDatabaseAuthentication": "IAMDatabaseAuthenticationEnabled",
    "EngineLifecycleSupport": "EngineLifecycleSupport",
}
UNMONITORED = {"MonitoringInterval": "0", "PerformanceInsightsEnabled": "false"}
COMBINATION = "InvalidParameterCombination"


def cluster_named(moto: Moto, name: str) -> dict[str, Any]:
    clusters = moto.client.describe_db_clusters()["DBClusters"]
    return next((each for each in clusters if each["DBClusterIdentifier"] == name), {})


@corrects(*MAKES_A_CLUSTER)
def a_clusters_name_is_taken_once(call: Call, moto: Moto) -> Reply:
    if cluster_named(moto, call.params["DBClusterIdentifier"]):
        return error(call, "DBClusterAlreadyExistsFault", "DB Cluster already exists")
    if call.operation == "RestoreDBClusterFromS3":
        return send_as(call, moto, "CreateDBCluster", without_s3(call.params))
    return moto.send(call)


@corrects("DeleteDBCluster")
def automated_backups_go_with_their_cluster(call: Call, moto: Moto) -> Reply:
    """moto's would block a successor that is made in the same minute."""
    reply = moto.send(call)
    own = {"DBClusterIdentifier": call.params["DBClusterIdentifier"], "SnapshotType": "automated"}
    listed = moto.client.describe_db_cluster_snapshots(**own) if reply.ok else {}
    for each in listed.get("DBClusterSnapshots", []):
        name = each["DBClusterSnapshotIdentifier"]
        moto.client.delete_db_cluster_snapshot(DBClusterSnapshotIdentifier=name)
    return reply


def without_s3(params: dict[str, Any]) -> dict[str, Any]:
    return {name: each for name, each in params.items() if not name.startswith(("S3", "SourceE"))}


@corrects("ModifyDBCluster")
def only_a_major_upgrade_takes_the_instances_parameters(call: Call, moto: Moto) -> Reply:
    sent, present = call.params, cluster_named(moto, call.params["DBClusterIdentifier"])
    old = present.get("EngineVersion", "")
    major = sent.get("EngineVersion", old).split(".")[0] != old.split(".")[0]
    if major and sent.get("AllowMajorVersionUpgrade") != "true":
        return error(call, COMBINATION, "The AllowMajorVersionUpgrade flag must be present.")
    if "DBInstanceParameterGroupName" in sent and not major:
        return error(call, COMBINATION, "That parameter group is only for a major upgrade.")
    return moto.send(call)


@corrects("ModifyDBCluster")
def provisioned_storage_changes_as_a_pair(call: Call, moto: Moto) -> Reply:
    sent, present = call.params, cluster_named(moto, call.params["DBClusterIdentifier"])
    provisioned = sent.get("StorageType", present.get("StorageType")) in ("io1", "io2")
    if provisioned and ("AllocatedStorage" in sent) != ("Iops" in sent):
        return error(call, COMBINATION, "Specify a value for both allocated storage and iops.")
    return moto.send(call)


def new_cluster(call: Call, sent: dict[str, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = UNMONITORED | {
        "DatabaseInsightsMode": "standard",
        "EnabledCloudwatchLogsExports": sent.get("EnableCloudwatchLogsExports") or [],
        "HttpEndpointEnabled": sent.get("EnableHttpEndpoint", "false"),
        "ScalingConfigurationInfo": None,
    }
    if "DBClusterInstanceClass" not in sent:
        kept["StorageType"] = None
    if zones := sent.get("AvailabilityZones"):
        filled = dict.fromkeys(zones + [call.region + letter for letter in "abc"])
        kept["AvailabilityZones"] = list(filled)[:3]
    return kept


def note_settings(kept: dict[str, Any], sent: dict[str, Any]) -> None:
    kept |= {shown: sent[name] for name, shown in SETTINGS.items() if name in sent}
    if "StorageType" in sent:
        kept["StorageType"] = None if sent["StorageType"] == "aurora" else sent["StorageType"]
    if "CACertificateIdentifier" in sent:
        kept["CertificateDetails"] = {"CAIdentifier": sent["CACertificateIdentifier"]}
    if forwards := sent.get("EnableLocalWriteForwarding"):
        kept["LocalWriteForwardingStatus"] = "enabled" if forwards == "true" else "disabled"
    if domain := sent.get("Domain"):
        joined = {"Domain": domain, "IAMRoleName": sent.get("DomainIAMRoleName")}
        kept["DomainMemberships"] = [] if domain == "none" else [joined]
    if scaling := sent.get("ScalingConfiguration"):
        kept["ScalingConfigurationInfo"] = (kept["ScalingConfigurationInfo"] or {}) | scaling
    if scaling := sent.get("ServerlessV2ScalingConfiguration"):
        pause = {"SecondsUntilAutoPause": "300"} if float(scaling["MinCapacity"]) == 0 else {}
        kept["ServerlessV2ScalingConfiguration"] = pause | scaling
    if logs := sent.get("CloudwatchLogsExportConfiguration"):
        exports = {*kept["EnabledCloudwatchLogsExports"], *logs.get("EnableLogTypes", [])}
        kept["EnabledCloudwatchLogsExports"] = sorted(exports - {*logs.get("DisableLogTypes", [])})


@corrects(
    *MAKES_A_CLUSTER,
    "ModifyDBCluster",
    "DescribeDBClusters",
    "*ableHttpEndpoint",
    "RemoveFromGlobalCluster",
)
def a_cluster_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    sent = request_of(call)
    arn = sent.get("ResourceArn") or sent.get("DbClusterIdentifier", "")
    key = call.region, sent.get("DBClusterIdentifier", arn.rpartition(":")[2])
    if call.operation.endswith("HttpEndpoint"):
        enabled = str(call.operation.startswith("Enable")).lower()
        moto.memory[key]["HttpEndpointEnabled"] = enabled
        return answer(call, ResourceArn=arn, HttpEndpointEnabled=enabled)
    scaling = sent.get("ServerlessV2ScalingConfiguration", {})
    if scaling and not scaling.keys() >= {"MinCapacity", "MaxCapacity"}:
        return error(call, COMBINATION, "Give both capacities.")
    if "SecondsUntilAutoPause" in scaling and float(scaling["MinCapacity"]) > 0:
        return error(call, COMBINATION, "Only a cluster that scales to zero can pause.")
    if sent.get("StorageType", "").startswith("aurora"):  # moto knows none of Aurora's types
        call = call.with_form({k: v for k, v in call.params.items() if k != "StorageType"})
    reply = moto.send(call)
    if reply.ok and call.operation == "RemoveFromGlobalCluster":
        moto.memory[key]["GlobalClusterIdentifier"] = None
    elif reply.ok and call.mutating:
        if call.operation != "ModifyDBCluster" or key not in moto.memory:
            moto.memory[key] = new_cluster(call, sent)
        if "EnableHttpEndpoint" in sent and b"<EngineMode>serverless" in reply.body:
            moto.memory[key]["HttpEndpointEnabled"] = sent["EnableHttpEndpoint"]
        note_settings(moto.memory[key], sent)
    return overlay(reply, "DBClusterIdentifier", moto.memory, call.region)


@corrects("CreateDBInstance", "ModifyDBInstance", "DescribeDBInstances")
def a_clusters_instance_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    sent, key = call.params, (call.region, call.params.get("DBInstanceIdentifier"))
    joins = "DBClusterIdentifier" in sent
    if joins and "PreferredBackupWindow" in sent:
        return error(call, COMBINATION, "Set the backup window for the DB cluster.")
    reply = moto.send(call)
    if reply.ok and call.operation == "CreateDBInstance":
        moto.memory[key] = dict(UNMONITORED) if joins else {}
    if reply.ok and moto.memory.get(key):
        moto.memory[key] |= {to: sent[name] for name, to in MONITORING.items() if name in sent}
    return overlay(reply, "DBInstanceIdentifier", moto.memory, call.region)
