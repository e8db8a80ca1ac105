"""What EKS and RDS refuse or show, where moto alone would not."""

import json
import re
from xml.etree.ElementTree import SubElement

import pytest

from harness.checks import clear_line
from harness.cloud import ACCOUNT, Cloud
from harness.kind_cases import CASES
from harness.kind_cases.eks import CLUSTER, ROLE, SUBNETS
from harness.manifests import REGION, manifest, submit
from harness.proxy.replies import Reply, add_children
from harness.refold import condition
from harness.tasks import Managed

CREATOR_IS_ADMIN = "bootstrapClusterCreatorAdminPermissions"
DATABASE = {
    "engine": "postgres",
    "instanceClass": "db.t3.micro",
    "allocatedStorage": 20,
    "username": "app",
    "manageMasterUserPassword": True,
    "applyImmediately": True,
}


def made_database(tasks, **inputs):
    return tasks.make("rds.Instance", **CASES["rds.Instance"].inputs(0) | inputs)


def show_database(proxy, queued=None, **shown):
    """From now on, RDS's reads have these members, and these changes are queued."""

    def action(_, act):
        reply = act()
        with reply.editing() as root:
            for instance in root.findall(".//DBInstances/*"):
                replaced = {*shown, "PendingModifiedValues"}
                instance[:] = [each for each in instance if each.tag not in replaced]
                add_children(instance, **shown)
                add_children(SubElement(instance, "PendingModifiedValues"), **queued or {})
        return reply

    proxy.when("DescribeDBInstances", times=None).do(action)


def show_in_eks(proxy, member, **shown):
    def action(_, act):
        reply = act()
        if reply.ok:
            reply.body = json.dumps({member: json.loads(reply.body)[member] | shown}).encode()
        return reply

    proxy.when(f"Describe{member.title()}", times=None).do(action)


def answer_with_update(proxy, operation, times=None, **update):
    body = json.dumps({"update": {"id": "u-1"} | update}).encode()
    return proxy.when(operation, times=times).do(lambda *_: Reply(200, [], body))


def node_group(**fields):
    given = {"clusterNameRef": {"name": "c"}, "nodeRoleArn": ROLE, "subnetIds": SUBNETS}
    return manifest("eks.NodeGroup", "n", **given, **fields)


def last_body(proxy, operation):
    return json.loads(proxy.calls_to(operation)[-1].body)


def test_a_padded_token_is_repeated_and_can_be_traced(refold, proxy):
    proxy.when("CreateCluster").drop_request()
    submit(refold, "apply", manifest("eks.Cluster", "traced", **CLUSTER))
    calls = proxy.calls_to("CreateCluster")
    [token] = {json.loads(call.body)["clientRequestToken"] for call in calls}
    assert len(calls) == 2
    assert len(token) >= 33
    assert "traced" in refold.run("why", token).stdout


@pytest.mark.parametrize(("length", "padding"), [(30, "-00"), (32, "-0"), (33, "")])
def test_only_a_token_that_eks_would_refuse_is_padded(tasks, proxy, length, padding):
    cluster = Managed(tasks, "eks.Cluster", CLUSTER | {"_name": "c"})
    cluster.token = cluster.token.ljust(length, "n")
    cluster.create()
    assert last_body(proxy, "CreateCluster")["clientRequestToken"] == cluster.token + padding


@pytest.mark.parametrize("state", ["incompatible-create", "upgrade-failed", "unheard-of"])
def test_a_database_in_an_unlisted_state_is_not_ready(refold, proxy, state):
    database = manifest("rds.Instance", "db", **DATABASE)
    submit(refold, "apply", database)
    show_database(proxy, DBInstanceStatus=state)
    assert state in submit(refold, "apply", database, status=1).stderr
    assert condition(refold.get("Instance.rds", "db"), "Ready")["status"] == "False"


@pytest.mark.parametrize("state", ["backing-up", "stopped", "storage-optimization"])
def test_a_database_that_serves_while_it_works_is_ready(refold, proxy, state):
    show_database(proxy, DBInstanceStatus=state)
    submit(refold, "apply", manifest("rds.Instance", "db", **DATABASE))


def test_a_lagging_read_of_a_deleted_namesake_is_not_taken_for_a_rename(refold, proxy):
    submit(refold, "apply", manifest("rds.Instance", "orders", **DATABASE))

    def show_predecessor(call, act):
        reply = act()
        if "DBInstanceIdentifier" in call.params:
            with reply.editing() as root:
                root.find(".//DbiResourceId").text = "db-DELETED"
                root.find(".//TagList").clear()
        return reply

    rule = proxy.when("DescribeDBInstances", times=None).do(show_predecessor)
    refold.run("worker", "--once")
    assert len(rule.hits) > 1


def test_a_cluster_in_an_unlisted_state_is_not_ready(refold, proxy):
    show_in_eks(proxy, "cluster", status="UNHEARD_OF")
    cluster = manifest("eks.Cluster", "c", **CLUSTER)
    assert "UNHEARD_OF" in submit(refold, "apply", cluster, status=1).stderr


def test_small_gp3_storage_is_not_sent_its_baseline(tasks):
    database = made_database(tasks, storageType="gp3", iops=3000, storageThroughput=125)
    assert database.converge(allocatedStorage=50) == ["settings"]


@pytest.mark.parametrize(
    ("inputs", "size", "sent"),
    [
        ({"storageType": "gp3"}, 399, None),
        ({"storageType": "gp3"}, 400, "12000"),
        ({"storageType": "gp3", "engine": "oracle-se2"}, 200, "12000"),
        ({"storageType": "gp3", "engine": "sqlserver-se"}, 400, "3000"),
        ({"storageType": "gp3", "allocatedStorage": 400, "iops": 15000}, 500, "15000"),
        ({"storageType": "io1", "allocatedStorage": 100, "iops": 2000}, 200, "2000"),
    ],
)
def test_growing_storage_states_the_iops_where_rds_needs_them(tasks, proxy, inputs, size, sent):
    made_database(tasks, **inputs).converge(allocatedStorage=size, iops=None)
    assert proxy.writes[-1].params.get("Iops") == sent


@pytest.mark.parametrize("off", [{"maxAllocatedStorage": 0}, {"maxAllocatedStorage": 20}, {}])
def test_storage_autoscaling_is_turned_off(refold, proxy, off):
    submit(refold, "apply", manifest("rds.Instance", "db", **DATABASE, maxAllocatedStorage=100))
    for _ in range(2):
        submit(refold, "apply", manifest("rds.Instance", "db", **DATABASE, **off))
    [call] = proxy.calls_to("ModifyDBInstance")
    assert call.params["MaxAllocatedStorage"] == "20"


def test_a_create_without_autoscaling_sends_no_limit(tasks, proxy):
    made_database(tasks, maxAllocatedStorage=0)
    [call] = proxy.writes
    assert "MaxAllocatedStorage" not in call.params


@pytest.mark.parametrize(
    ("engine", "wanted", "shown", "fits"),
    [
        (
            "oracle-se2",
            "19.0.0.0.ru-2024-04.rur-2024-04.r1",
            "19.0.0.0.ru-2024-10.rur-2024-10.r1",
            True,
        ),
        ("sqlserver-se", "15.00.4236.7.v1", "15.00.4316.3.v1", True),
        ("sqlserver-se", "15.00.4316.3.v1", "15.00.4236.7.v1", False),
        ("sqlserver-se", "15.00.4236.7.v1", "16.00.4085.2.v1", False),
        ("mysql", "8.0.36", "8.0.40", True),
        ("mysql", "8.0", "8.4.3", False),
    ],
)
def test_only_a_later_minor_version_satisfies_the_manifest(
    tasks, proxy, engine, wanted, shown, fits
):
    database = made_database(
        tasks, engine=engine, engineVersion=wanted, autoMinorVersionUpgrade=True
    )
    show_database(proxy, EngineVersion=shown)
    assert (database.read()["differs"] == []) == fits


def test_an_edit_that_undoes_the_last_is_sent_though_a_read_shows_it_done(refold, proxy):
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "5m"
    for protected in (False, True):
        edited = manifest("rds.Instance", "orders", deletionProtection=protected, **DATABASE)
        submit(refold, "apply", edited)
    show_database(proxy, DeletionProtection="false")
    edited["spec"]["forProvider"]["deletionProtection"] = False
    submit(refold, "apply", edited)
    sent = [call.params.get("DeletionProtection") for call in proxy.calls_to("ModifyDBInstance")]
    assert sent == ["true", "false"]


def test_a_queued_port_is_not_sent_again(tasks, proxy):
    database = made_database(tasks, port=5432)
    show_database(proxy, queued={"Port": "5433"})
    assert database.converge(port=5433) == []


def test_an_access_config_makes_the_creator_an_admin_only_if_it_says_so(refold, proxy):
    def cluster(name, **flag):
        access = {"authenticationMode": "API"} | flag
        return manifest("eks.Cluster", name, **CLUSTER, accessConfig=access)

    show_in_eks(proxy, "cluster", accessConfig={"authenticationMode": "API"})
    for name, flag in (("a", {}), ("b", {CREATOR_IS_ADMIN: True})):
        submit(refold, "apply", cluster(name, **flag))
        assert last_body(proxy, "CreateCluster")["accessConfig"][CREATOR_IS_ADMIN] is bool(flag)
    submit(refold, "apply", cluster("a", **{CREATOR_IS_ADMIN: False}))
    assert len(proxy.writes) == 2


def test_the_config_map_mode_keeps_the_creator_an_admin(refold, proxy):
    access = {"authenticationMode": "CONFIG_MAP"}
    show_in_eks(proxy, "cluster", accessConfig=access)
    submit(refold, "apply", manifest("eks.Cluster", "c", **CLUSTER, accessConfig=access))
    assert last_body(proxy, "CreateCluster")["accessConfig"] == access


def test_added_iops_come_with_the_size(tasks, proxy):
    database = made_database(tasks, storageType="gp2", allocatedStorage=500)
    database.converge(storageType="gp3", allocatedStorage=None, iops=None)
    sent = proxy.writes[-1].params
    assert (sent["Iops"], sent["AllocatedStorage"]) == ("12000", "500")


def test_new_limits_move_a_size_that_an_autoscaler_owns(refold, cloud):
    cluster = manifest("eks.Cluster", "c", **CLUSTER)
    for least, most, size in ((1, 6, 1), (3, 6, 3), (1, 6, 3), (1, 2, 2)):
        group = manifest(
            "eks.NodeGroup",
            "n",
            spec={"initProvider": {"scalingConfig": {"desiredSize": 1}}},
            clusterNameRef={"name": "c"},
            nodeRoleArn=ROLE,
            subnetIds=SUBNETS,
            scalingConfig={"minSize": least, "maxSize": most},
        )
        submit(refold, "apply", cluster, group)
        shown = cloud.client("eks", REGION).describe_nodegroup(clusterName="c", nodegroupName="n")
        assert shown["nodegroup"]["scalingConfig"]["desiredSize"] == size


def test_an_update_is_followed_until_it_ends(refold, proxy):
    submit(refold, "apply", manifest("eks.Cluster", "c", **CLUSTER), node_group())

    def still_running(_, act):
        reply = act()
        reply.body = reply.body.replace(b"Successful", b"InProgress")
        return reply

    proxy.when("DescribeUpdate").do(still_running)
    submit(refold, "apply", node_group(scalingConfig={"minSize": 1, "maxSize": 7}))
    assert len(proxy.calls_to("UpdateNodegroupConfig")) == 1
    assert [call.status for call in proxy.calls_to("DescribeUpdate")] == [200, 200]


EVICTION = {"errorCode": "PodEvictionFailure", "errorMessage": "Reached max\nretries"}


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("end", "said"),
    [
        ({"status": "Failed", "errors": [EVICTION]}, "Reached max retries (PodEvictionFailure)"),
        ({"status": "Cancelled", "cancellation": {"reason": "by Ann"}}, "by Ann (Cancelled)"),
    ],
)
def test_a_failed_rollout_shows_its_reason(refold, proxy, end, said):
    submit(refold, "apply", manifest("eks.Cluster", "c", **CLUSTER), node_group(version="1.30"))
    answer_with_update(proxy, "UpdateNodegroupVersion", status="InProgress")
    answer_with_update(proxy, "DescribeUpdate", **end)
    clear_line(submit(refold, "apply", node_group(version="1.31"), status=1), re.escape(said))
    assert said in condition(refold.get("NodeGroup", "n"), "Synced")["message"]
    refold.run("worker", "--once", status=1)  # which retries any other failure at once
    assert len(proxy.calls_to("UpdateNodegroupVersion")) == 1
    submit(refold, "apply", node_group(version="1.31", forceUpdateVersion=True), status=1)
    assert last_body(proxy, "UpdateNodegroupVersion")["force"] is True


def test_a_failed_update_of_a_cluster_shows_its_reason(refold, proxy):
    submit(refold, "apply", manifest("eks.Cluster", "c", **CLUSTER, version="1.30"))
    answer_with_update(proxy, "UpdateClusterVersion", status="InProgress")
    errors = [{"errorCode": "SubnetNotFound", "errorMessage": "A subnet has gone"}]
    answer_with_update(proxy, "DescribeUpdate", status="Failed", errors=errors)
    upgraded = manifest("eks.Cluster", "c", **CLUSTER, version="1.31")
    clear_line(submit(refold, "apply", upgraded, status=1), "A subnet has gone")


@pytest.mark.parametrize(
    ("ami", "name", "sent"),
    [
        ("AL2_x86_64", "nodes", {"version": "1.30", "launchTemplate": {"id": "lt-1"}}),
        ("CUSTOM", "nodes", {"launchTemplate": {"id": "lt-1"}}),
        ("CUSTOM", "other", {"launchTemplate": {"name": "other"}}),
    ],
)
def test_a_new_template_version_comes_with_only_what_eks_takes(tasks, proxy, ami, name, sent):
    case, template = CASES["eks.NodeGroup"], {"id": "lt-1", "name": "nodes", "version": "1"}
    inputs = case.parents(tasks) | case.inputs(0) | {"version": "1.30", "launchTemplate": template}
    show_in_eks(proxy, "nodegroup", amiType=ami, launchTemplate=template)
    group = tasks.make("eks.NodeGroup", **inputs)
    answer_with_update(proxy, "UpdateNodegroupVersion", status="Successful")
    group.inputs["launchTemplate"] = template | {"name": name, "version": "2"}
    group.do("update", call="version")
    body = last_body(proxy, "UpdateNodegroupVersion")
    del body["clientRequestToken"]
    assert body["launchTemplate"].pop("version") == "2"
    assert body == sent


@pytest.mark.parametrize(
    ("kind", "call", "code", "message", "fault"),
    [
        (
            "eks.Cluster",
            "DeleteCluster",
            "ClientException",
            "No cluster found for name: c",
            "absent",
        ),
        ("eks.Cluster", "DeleteCluster", "ClientException", "Something else", "invalid"),
        (
            "eks.Cluster",
            "CreateCluster",
            "InvalidParameterException",
            "The subnet ID 's' does not exist",
            "not_yet",
        ),
        (
            "rds.Instance",
            "CreateDBInstance",
            "InvalidParameterValue",
            "No role for ENHANCED_MONITORING",
            "not_yet",
        ),
        (
            "rds.Instance",
            "CreateDBInstance",
            "ValidationError",
            "RDS couldn't fetch the role from instance profile",
            "not_yet",
        ),
        (
            "rds.Instance",
            "ModifyDBInstance",
            "InvalidParameterCombination",
            "The previous storage change is being optimized",
            "not_yet",
        ),
    ],
)
def test_errors_that_upstream_forgives_or_retries(tasks, proxy, kind, call, code, message, fault):
    made = Managed(tasks, kind, CASES[kind].inputs(0))
    proxy.when(call).fail(code, message)
    if call.startswith("Create"):
        result = made.attempt("create")
    else:
        made.create()
        verb = "delete" if call.startswith("Delete") else "update"
        made.inputs["allocatedStorage"] = 50
        result = made.attempt(verb, call="settings")
    assert result["fault"] == fault


def make_by_hand(rds, name, **more):
    made = {"DBInstanceClass": "db.t3.micro", "Engine": "postgres", "AllocatedStorage": 20}
    made |= {"MasterUsername": "app", "ManageMasterUserPassword": True}
    rds.create_db_instance(DBInstanceIdentifier=name, **made, **more)
    return rds.describe_db_instances(DBInstanceIdentifier=name)["DBInstances"][0]


def switch_over(rds, with_tags):
    """Renames `db` to `db-old1`, and returns the instance that takes its name."""
    [blue] = rds.describe_db_instances()["DBInstances"]
    make_by_hand(rds, "db-green", Tags=blue["TagList"] if with_tags else [])
    for old, new in (("db", "db-old1"), ("db-green", "db")):
        rds.modify_db_instance(
            DBInstanceIdentifier=old, NewDBInstanceIdentifier=new, ApplyImmediately=True
        )
    return rds.describe_db_instances(DBInstanceIdentifier="db")["DBInstances"][0]


@pytest.fixture
def rds(proxy):
    """Through the proxy, which gives each instance an id of its own."""
    return Cloud(proxy.url).client("rds", REGION)


def test_a_switchover_is_followed_and_the_old_instance_is_left(refold, rds):
    database = manifest("rds.Instance", "db", **DATABASE, skipFinalSnapshot=True)
    submit(refold, "apply", database)
    green = switch_over(rds, with_tags=True)
    refold.run("worker", "--once")
    shown = refold.get("Instance.rds", "db")["status"]["atProvider"]
    assert (shown["id"], shown["address"]) == (green["DbiResourceId"], green["Endpoint"]["Address"])
    submit(refold, "apply", database)
    submit(refold, "delete", database)
    left = rds.describe_db_instances()["DBInstances"]
    assert [each["DBInstanceIdentifier"] for each in left] == ["db-old1"]


def test_a_database_that_lost_its_name_to_a_stranger_is_not_ready(refold, rds):
    database = manifest("rds.Instance", "db", **DATABASE, skipFinalSnapshot=True)
    submit(refold, "apply", database)
    switch_over(rds, with_tags=False)
    refold.run("worker", "--once", status=1)
    held = refold.get("Instance.rds", "db")
    assert condition(held, "Ready")["status"] == "False"
    assert "its identifier now belongs to" in condition(held, "Synced")["message"]
    submit(refold, "delete", database)
    left = rds.describe_db_instances()["DBInstances"]
    assert [each["DBInstanceIdentifier"] for each in left] == ["db"]


def test_only_the_current_object_is_followed_to_its_copy(tasks, proxy):
    """A replaced instance's successor has its name and tags, and must not be deleted for it."""
    old = made_database(tasks, identifier="db")
    switch_over(Cloud(proxy.url).client("rds", old.identity["region"]), with_tags=True)
    assert old.read()["found"]["id"] == old.id
    old.do("delete")
    assert old.read()["found"]["presence"] == "absent"


KEY = f"arn:aws:kms:{REGION}:{ACCOUNT}:key/1234"


@pytest.mark.sampled(1)
@pytest.mark.parametrize("key", ["1234", "alias/data"])
def test_a_database_is_adopted_after_a_failover(refold, proxy, rds, key):
    made = make_by_hand(rds, "db", MultiAZ=True, BackupRetentionPeriod=7)
    show_database(proxy, AvailabilityZone=f"{REGION}b", KmsKeyId=KEY)
    fields = {"multiAz": True, "availabilityZone": f"{REGION}a", "backupRetentionPeriod": 14}
    database = manifest("rds.Instance", "db", **DATABASE, **fields, identifier="db", kmsKeyId=key)
    database["metadata"]["annotations"] = {"crossplane.io/external-name": made["DbiResourceId"]}
    submit(refold, "apply", database)
    shown = refold.get("Instance.rds", "db")["status"]["atProvider"]
    assert (shown["availabilityZone"], shown["backupRetentionPeriod"]) == (f"{REGION}b", 14)

    database["spec"]["forProvider"]["kmsKeyId"] = key + "5"
    clear_line(submit(refold, "apply", database, status=1), "refold approve")


def test_a_new_alias_for_the_passwords_key_is_sent_once(refold, proxy):
    def database(alias):
        return manifest("rds.Instance", "db", **DATABASE, masterUserSecretKmsKeyId=alias)

    def show_arn(_, act):
        reply = act()
        with reply.editing() as root:
            for secret in root.findall(".//MasterUserSecret"):
                secret.clear()
                add_children(secret, KmsKeyId=KEY)
        return reply

    proxy.when("DescribeDBInstances", times=None).do(show_arn)
    for alias in ("alias/a", "alias/b", "alias/b"):
        submit(refold, "apply", database(alias), flags=("--timeout", "10s"))
    [call] = proxy.calls_to("ModifyDBInstance")
    assert call.params["MasterUserSecretKmsKeyId"] == "alias/b"


def test_a_new_database_gets_backups_and_a_zone_of_rdss_choice(refold, proxy):
    zoned = {"multiAz": True, "availabilityZone": f"{REGION}a"}
    submit(refold, "apply", manifest("rds.Instance", "db", **DATABASE, **zoned))
    [call] = proxy.writes
    assert call.params["MultiAZ"] == "true"
    assert not call.params.keys() & {"BackupRetentionPeriod", "AvailabilityZone"}


def test_only_a_new_subnet_group_gets_upstreams_description(refold, cloud, rds):
    defaults = cloud.client("ec2", REGION).describe_subnets()["Subnets"]
    subnets = {"subnetIds": [each["SubnetId"] for each in defaults[:2]]}
    rds.create_db_subnet_group(
        DBSubnetGroupName="old",
        DBSubnetGroupDescription="Managed by refold",
        SubnetIds=subnets["subnetIds"],
    )
    groups = [manifest("rds.SubnetGroup", name, **subnets) for name in ("new", "old")]
    submit(refold, "apply", *groups, flags=("--adopt",))
    shown = rds.describe_db_subnet_groups()["DBSubnetGroups"]
    assert {each["DBSubnetGroupName"]: each["DBSubnetGroupDescription"] for each in shown} == {
        "new": "Managed by Terraform",
        "old": "Managed by refold",
    }
