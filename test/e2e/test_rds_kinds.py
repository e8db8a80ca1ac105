"""What the generic tests can't see of Aurora, restores, replicas, and RDS's groups."""

import pytest

from harness.checks import only
from harness.cloud import Cloud
from harness.field_cases.rds import MEMCACHED, STATIC, from_cluster_snapshot, source_instance
from harness.kind_cases.rds import CASES, aurora, in_cluster, parameters
from harness.manifests import manifest, submit
from harness.refold import condition
from harness.secrets import assert_nowhere, revealed
from harness.tasks import REGION, Managed

GENERATED = {"name": "db", "namespace": "default", "key": "word"}


def cluster(**fields):
    return manifest(
        "rds.Cluster",
        "orders",
        region=REGION,
        spec={"writeConnectionSecretToRef": {"name": "orders", "namespace": "default"}},
        engine="aurora-postgresql",
        masterUsername="admin1",
        autoGeneratePassword=True,
        masterPasswordSecretRef=GENERATED,
        skipFinalSnapshot=True,
        **fields,
    )


def instance(name, **fields):
    return manifest(
        "rds.Instance",
        name,
        region=REGION,
        instanceClass="db.t3.micro",
        skipFinalSnapshot=True,
        **fields,
    )


def operations(proxy):
    return [call.operation for call in proxy.writes]


@pytest.fixture
def rds(proxy):
    return Cloud(proxy.url).client("rds", REGION)


def test_aurora_publishes_how_to_connect_and_goes_after_its_instances(refold, proxy, rds):
    member = {"engine": "aurora-postgresql", "instanceClass": "db.serverless", "region": REGION}
    member["clusterIdentifierRef"] = {"name": "orders"}
    stack = [cluster(), *(manifest("rds.ClusterInstance", name, **member) for name in "ab")]
    submit(refold, "apply", *stack)
    made = only(rds.describe_db_clusters()["DBClusters"])
    password = only(proxy.calls_to("CreateDBCluster")).params["MasterUserPassword"]
    assert_nowhere(refold, password)
    assert {key: value.decode() for key, value in revealed(refold, "orders").items()} == {
        "endpoint": made["Endpoint"],
        "reader_endpoint": made["ReaderEndpoint"],
        "port": "5432",
        "master_username": "admin1",
        "attribute.master_password": password,
    }
    shown = {name: refold.get("clusterinstance", name)["status"]["atProvider"] for name in "ab"}
    assert {name: each["writer"] for name, each in shown.items()} == {
        each["DBInstanceIdentifier"]: each["IsClusterWriter"] for each in made["DBClusterMembers"]
    }
    proxy.calls.clear()
    submit(refold, "delete", *stack)
    assert operations(proxy) == ["DeleteDBInstance", "DeleteDBInstance", "DeleteDBCluster"]


def test_a_parameter_group_in_use_is_not_deleted_for_a_new_family(refold, proxy, rds):
    def group(name, version):
        family = f"aurora-postgresql{version}"
        return manifest("rds.ClusterParameterGroup", name, region=REGION, family=family)

    def using(name):
        return cluster(dbClusterParameterGroupNameRef={"name": name})

    submit(refold, "apply", group("old", 16), using("old"))
    proxy.calls.clear()
    held = submit(refold, "apply", group("old", 17), status=1).stderr
    assert "point dbClusterParameterGroupName at that" in held
    assert "refold approve" not in held
    assert proxy.writes == []

    submit(refold, "apply", group("old", 16), group("new", 17), using("new"))
    assert only(rds.describe_db_clusters()["DBClusters"])["DBClusterParameterGroup"] == "new"
    submit(refold, "apply", group("old", 17))


def test_a_restored_cluster_gets_the_password_that_it_publishes(refold, tasks, proxy):
    source = from_cluster_snapshot(tasks, None)
    proxy.calls.clear()
    submit(refold, "apply", cluster(**source, enableLocalWriteForwarding=True))
    assert operations(proxy) == ["RestoreDBClusterFromSnapshot", *["ModifyDBCluster"] * 2]
    published = revealed(refold, "orders")["attribute.master_password"].decode()
    assert proxy.writes[-1].params["MasterUserPassword"] == published

    held = submit(refold, "apply", cluster(snapshotIdentifier="another"), status=1)
    assert "loses its data" in held.stderr
    assert len(proxy.writes) == 3


def test_a_restore_that_lacks_the_wanted_encryption_is_not_ready(tasks):
    inputs = aurora("copy") | from_cluster_snapshot(tasks, None) | {"storageEncrypted": True}
    it = Managed(tasks, "rds.Cluster", inputs)
    it.create()
    assert it.read()["found"]["presence"] == "pending"
    assert "its source isn't encrypted" in str(it.fields)


@pytest.mark.parametrize("kind", ["rds.Cluster", "rds.Instance"])
def test_a_restore_needs_a_source(tasks, proxy, kind):
    point = {"restoreToPointInTime": {"useLatestRestorableTime": True}}
    it = Managed(tasks, kind, CASES[kind].inputs(0) | point)
    assert "names no source" in it.attempt("create")["message"]
    assert proxy.writes == []


def test_a_missing_subnet_group_says_nothing_of_its_database(tasks, proxy):
    it = tasks.make("rds.Instance", **CASES["rds.Instance"].inputs(0))
    proxy.when("ModifyDBInstance").fail("DBSubnetGroupNotFoundFault", "No such group.", 404)
    it.inputs["dbSubnetGroupName"] = "typo"
    assert it.attempt("update", call="settings")["fault"] == "not_yet"


def test_a_replica_is_promoted_and_cannot_follow_again(refold, proxy, rds):
    own = {"engine": "postgres", "allocatedStorage": 20, "username": "admin1"}
    source = instance("main", **own, autoGeneratePassword=True, passwordSecretRef=GENERATED)
    replica = instance("copy", replicateSourceDbRef={"name": "main"})
    submit(refold, "apply", source, replica)
    shown = only(rds.describe_db_instances(DBInstanceIdentifier="copy")["DBInstances"])
    assert shown["ReadReplicaSourceDBInstanceIdentifier"] == "main"

    submit(refold, "apply", instance("copy"))
    submit(refold, "apply", replica, status=1)
    assert (
        "can't start to follow"
        in condition(refold.get("instance.rds", "copy"), "Synced")["message"]
    )
    assert operations(proxy)[1:] == ["CreateDBInstanceReadReplica", "PromoteReadReplica"]


def test_a_replica_in_its_own_subnets_names_its_source_by_arn(tasks, proxy):
    group = tasks.make("rds.SubnetGroup", _name="own", **CASES["rds.SubnetGroup"].parents(tasks))
    inputs = {"instanceClass": "db.t3.micro", "replicateSourceDb": source_instance(tasks)}
    it = tasks.make("rds.Instance", identifier="copy", dbSubnetGroupName=group.id, **inputs)
    arn = only(proxy.calls_to("CreateDBInstanceReadReplica")).params["SourceDBInstanceIdentifier"]
    assert arn.endswith(":db:source")
    assert it.converge(replicateSourceDb=arn) == []


def test_only_a_major_upgrade_names_the_instances_parameters(tasks, proxy):
    upgradable = {"engineVersion": "16.3", "allowMajorVersionUpgrade": True}
    it = tasks.make("rds.Cluster", **aurora("orders"), **upgradable)
    it.converge(dbInstanceParameterGroupName="for-17", engineVersion="16.10")
    assert it.converge(engineVersion="16.4") == []  # RDS upgrades by itself, and never downgrades
    it.converge(engineVersion="17.1")
    sent = [call.params for call in proxy.calls_to("ModifyDBCluster")]
    assert [each.get("DBInstanceParameterGroupName") for each in sent] == [None, "for-17"]


def test_a_cluster_leaves_its_global_cluster_only_if_it_can_then_go(tasks, proxy, rds):
    rds.create_global_cluster(GlobalClusterIdentifier="world", Engine="aurora-postgresql")
    guarded = {"globalClusterIdentifier": "world", "deletionProtection": True}
    it = tasks.make("rds.Cluster", **aurora("orders"), **guarded)
    assert it.attempt("delete")["outcome"] == "refused"
    it.converge(deletionProtection=False)
    assert proxy.calls_to("RemoveFromGlobalCluster") == []
    it.do("delete")
    assert operations(proxy)[-2:] == ["RemoveFromGlobalCluster", "DeleteDBCluster"]


def test_a_missing_cluster_says_nothing_of_its_instance(tasks):
    case = CASES["rds.ClusterInstance"]
    it = Managed(tasks, "rds.ClusterInstance", case.inputs(0) | {"clusterIdentifier": "typo"})
    assert it.attempt("create")["fault"] == "not_yet"
    it.inputs |= in_cluster(tasks)
    it.create()


@pytest.mark.parametrize("kind", ["rds.ParameterGroup", "rds.ClusterParameterGroup"])
def test_parameters_go_twenty_at_a_time_and_defaults_hold_still(tasks, proxy, kind):
    many = {f"auto_{n}": "1" for n in range(25)}
    linked = {"character_set_server": "utf8mb4", "collation_server": "utf8mb4_bin"}
    wanted = parameters(**many, **linked, TimeZone="UTC", **{"rds.force_ssl": "1"})["parameter"]
    it = tasks.make(kind, _name="tuned", family="mysql8.0", parameter=[*wanted, STATIC])
    first, second = (call.values(r".*\.ParameterName") for call in proxy.writes[1:])
    assert (len(first), len(second), first[:2]) == (20, 9, list(linked))

    proxy.calls.clear()
    it.converge(**parameters(timezone="UTC"))
    assert [name[:5] for name in operations(proxy)] == ["Reset"] * 2
    assert only(CASES[kind].look(None, it))["Values"] == {"timezone": "UTC"}


def test_a_group_with_only_default_values_becomes_ready(refold, proxy):
    stated = parameters(**{"rds.force_ssl": "1"})
    group = manifest("rds.ParameterGroup", "strict", family="postgres16", **stated)
    submit(refold, "apply", group, flags=("--timeout", "20s"))
    refold.run("worker", "--once")
    assert operations(proxy) == ["CreateDBParameterGroup"]


def test_an_options_removed_setting_gets_its_default(tasks, proxy, rds):
    hidden = {"name": "AGENT_PASSWORD", "value": "not shown"}
    option = MEMCACHED | {"optionSettings": [*MEMCACHED["optionSettings"], hidden]}
    group = {"_name": "extras", "engineName": "mysql", "majorEngineVersion": "8.0"}
    it = tasks.make("rds.OptionGroup", **group, option=[option, {"optionName": "AUDIT"}])
    it.read()
    wanted = [option | {"optionSettings": [hidden]}, {"optionName": "AUDIT"}]
    it.inputs["option"] = wanted
    it.do("update", call="options", changes={"option": {"from": it.fields["option"], "to": wanted}})
    assert proxy.writes[-1].values(r".*\.OptionName") == ["MEMCACHED"]
    shown = only(rds.describe_option_groups(OptionGroupName="extras")["OptionGroupsList"])
    settings = [each for option in shown["Options"] for each in option["OptionSettings"]]
    assert {each["Name"]: each["Value"] for each in settings}["CHUNK_SIZE"] == "48"
    assert it.converge() == []


def test_a_clusters_provisioned_storage_changes_with_both_figures(tasks, proxy):
    multi_az = {"engine": "postgres", "dbClusterInstanceClass": "db.m6gd.large"}
    storage = {"storageType": "io1", "allocatedStorage": 100, "iops": 1000}
    it = tasks.make("rds.Cluster", **aurora("orders") | multi_az | storage)
    for edit in ({"iops": 2000}, {"allocatedStorage": 200}, {"backupRetentionPeriod": 9}):
        it.converge(**edit)
    sent = [call.params for call in proxy.calls_to("ModifyDBCluster")]
    figures = [(each.get("AllocatedStorage"), each.get("Iops")) for each in sent]
    assert figures == [("100", "2000"), ("200", "2000"), (None, None)]


def test_a_subnet_group_knows_an_instance_by_its_cluster(tasks, rds):
    group = tasks.make("rds.SubnetGroup", _name="own", **CASES["rds.SubnetGroup"].parents(tasks))
    tasks.make("rds.Cluster", **aurora("orders"), dbSubnetGroupName=group.id)
    rds.create_db_instance(
        DBInstanceIdentifier="orders-instance-1",
        DBClusterIdentifier="orders",
        DBSubnetGroupName=group.id,
        DBInstanceClass="db.r6g.large",
        Engine="aurora-postgresql",
    )
    users = group.attempt("users")["result"]
    assert [each.get("alias", each["id"]) for each in users] == ["orders", "orders"]


def test_an_update_that_a_lagging_read_makes_look_needless_is_not_done(tasks):
    group = tasks.make("rds.ParameterGroup", _name="tuned", family="postgres16")
    group.converge(parameter=[{"name": "jit", "value": "1"}])
    changes = {"parameter": {"from": [], "to": group.inputs["parameter"]}}
    result = group.attempt("update", call="parameters", changes=changes)
    assert (result["outcome"], result["fault"]) == ("refused", "not_yet")
