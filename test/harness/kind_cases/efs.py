"""The cases of EFS's kinds."""

from harness.kind_cases.common import Case, corrected, in_vpc, nothing


def look_at_file_system(_, it):
    return corrected(it).describe_file_systems(FileSystemId=it.id)["FileSystems"]


def in_file_system(tasks):
    vpc = in_vpc(tasks)
    groups = [tasks.make("ec2.SecurityGroup", name=name, **vpc).id for name in ("nfs", "backup")]
    return {
        "fileSystemId": tasks.make("efs.FileSystem", creationToken=tasks.unused("parent")).id,
        "subnetId": tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/20", **vpc).id,
        "securityGroups": groups,
    }


CASES = {
    "efs.FileSystem": Case(
        nothing,
        lambda n: {"creationToken": f"uploads-{n}", "throughputMode": "elastic"},
        look_at_file_system,
        [
            (
                {"throughputMode": "bursting", "protection": {"replicationOverwrite": "DISABLED"}}
                | {"lifecyclePolicy": [{"transitionToIa": "AFTER_30_DAYS"}]},
                {"ThroughputMode": "bursting"},
            )
        ],
    ),
    "efs.MountTarget": Case(
        in_file_system,
        lambda n: {},
        lambda efs, it: efs.describe_mount_targets(MountTargetId=it.id)["MountTargets"],
    ),
}
