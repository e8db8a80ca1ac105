"""Instances that are made from something else."""

from harness.corrections.chain import Moto, corrects
from harness.corrections.rds_clusters import without_s3
from harness.corrections.rds_forms import overlay, send_as
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error

SOURCE = "ReadReplicaSourceDBInstanceIdentifier"
INHERITED = ("Engine", "EngineVersion", "MasterUsername", "DBName", "AllocatedStorage")


@corrects("RestoreDBInstanceFromS3")
def an_instance_is_imported(call: Call, moto: Moto) -> Reply:
    return send_as(call, moto, "CreateDBInstance", without_s3(call.params))


def make_replica(call: Call, moto: Moto) -> Reply:
    sent = dict(call.params)
    given = sent.pop("SourceDBInstanceIdentifier")
    if "DBSubnetGroupName" in sent and not given.startswith("arn:"):
        return error(call, "DBSubnetGroupNotAllowedFault", "A replica has its source's subnets.")
    for source in moto.client.describe_db_instances()["DBInstances"]:
        if given in (source["DBInstanceIdentifier"], source["DBInstanceArn"]):
            own = {name: str(source[name]) for name in INHERITED if name in source}
            own |= {"MasterUserPassword": "the source's", "BackupRetentionPeriod": "0"}
            own["StorageEncrypted"] = str(source["StorageEncrypted"]).lower()
            reply = send_as(call, moto, "CreateDBInstance", own | sent)
            if reply.ok:
                kept = {
                    SOURCE: source["DBInstanceIdentifier"],
                    "ReplicaMode": sent.get("ReplicaMode"),
                }
                moto.memory[call.region, sent["DBInstanceIdentifier"]] = kept
            return reply
    return error(call, "DBInstanceNotFound", f"DBInstance {given} not found.", 404)


@corrects("*ReadReplica", "DeleteDBInstance", "DescribeDBInstances")
def a_replica_is_an_instance_of_its_own(call: Call, moto: Moto) -> Reply:
    """moto's shares its source's birth and tags, and follows it even after a promotion."""
    if call.operation == "CreateDBInstanceReadReplica":
        return make_replica(call, moto)
    reply = moto.send(call)
    if reply.ok and call.mutating:
        moto.memory.pop((call.region, call.params["DBInstanceIdentifier"]), None)
    return overlay(reply, "DBInstanceIdentifier", moto.memory, call.region)
