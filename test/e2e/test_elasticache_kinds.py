"""What the generic tests can't see of ElastiCache's kinds."""

import pytest

from harness.checks import only
from harness.field_cases.elasticache import PASSWORDS, TO_FIREHOSE
from harness.kind_cases import CASES
from harness.kind_cases.elasticache import TO_GROUP, parameters
from harness.manifests import manifest, submit
from harness.secrets import assert_nowhere, revealed, secret
from harness.tasks import REGION

GROUP = "elasticache.ReplicationGroup"
SMALL = {"nodeType": "cache.t4g.micro"}


def made(tasks, kind, **inputs):
    return tasks.make(kind, **CASES[kind].inputs(0) | inputs)


def operations(proxy):
    return [call.operation for call in proxy.writes]


def key(name):
    return {"name": "logins", "namespace": "default", "key": name}


def test_failover_changes_while_there_is_a_replica(tasks, proxy):
    group = made(tasks, GROUP)
    proxy.calls.clear()
    group.converge(numCacheClusters=3, automaticFailoverEnabled=True)
    group.converge(numCacheClusters=1, automaticFailoverEnabled=False)
    modify = "ModifyReplicationGroup"
    assert operations(proxy) == ["IncreaseReplicaCount", modify, modify, "DecreaseReplicaCount"]


def test_a_replica_that_a_cluster_added_is_never_removed(tasks, proxy):
    group = made(tasks, GROUP)
    tasks.make("elasticache.Cluster", _name="extra", replicationGroupId=group.id)
    assert "extra was added by itself" in group.attempt("update", call="topology")["message"]
    assert not proxy.calls_to("DecreaseReplicaCount")


def test_a_global_datastores_parameter_group_is_left_alone(tasks, proxy):
    group = made(tasks, GROUP, parameterGroupName="default.redis7")

    def joined(_, act):
        reply = act()
        reply.body = reply.body.replace(b"default.redis7", b"global-datastore-a1")
        return reply

    rule = proxy.when("DescribeCacheClusters", times=None).do(joined)
    assert group.converge() == []
    assert rule.hits
    group.inputs["parameterGroupName"] = edit = "default.redis7.cluster.on"
    group.attempt("update", call="settings", changes={"parameterGroupName": {"to": edit}})
    assert proxy.writes[-1].params["CacheParameterGroupName"] == edit


def test_reserved_memory_can_not_be_reset(tasks, proxy):
    size = [{"name": "reserved-memory", "value": "1"}]
    group = made(tasks, "elasticache.ParameterGroup", parameter=size)
    refusal = "Parameter reserved-memory doesn't exist"
    proxy.when("ResetCacheParameterGroup").fail("InvalidParameterValue", refusal)
    group.inputs["parameter"] = []
    assert "with the value 0" in group.attempt("update", call="parameters")["message"]


def test_the_last_shards_go(tasks, proxy):
    group = tasks.make(GROUP, _name="big", clusterMode=[{"numNodeGroups": 3}], **SMALL)
    group.converge(clusterMode=[{"numNodeGroups": 1}])
    assert proxy.writes[-1].values(r"NodeGroupsToRemove\..*") == ["0002", "0003"]


@pytest.mark.parametrize("kind", [GROUP, "elasticache.Cluster"])
def test_a_change_that_waits_for_the_maintenance_window_is_sent_once(tasks, cloud, kind):
    cache = made(tasks, kind, applyImmediately=False)
    assert cache.converge(nodeType="cache.m7g.large")
    assert only(CASES[kind].shown(cloud, cache))["CacheNodeType"] == SMALL["nodeType"]
    assert cache.converge() == []


def test_a_log_that_is_no_longer_listed_is_turned_off(tasks):
    group = made(tasks, GROUP, logDeliveryConfiguration=[TO_GROUP], engineVersion="6.x")
    group.converge(logDeliveryConfiguration=[TO_FIREHOSE])
    assert group.fields["logDeliveryConfiguration"] == [TO_FIREHOSE]
    assert group.fields["engineVersionActual"] == "6.2.0"


def test_a_token_gives_way_to_user_groups(tasks, cloud):
    group = made(tasks, GROUP)
    group.converge(
        authTokenSecretRef=None, authTokenUpdateStrategy="DELETE", userGroupIds=["staff"]
    )
    shown = only(CASES[GROUP].shown(cloud, group))
    assert (shown["AuthTokenEnabled"], shown["UserGroupIds"]) == (False, ["staff"])


def test_a_busy_group_hides_its_tags_but_is_not_taken_for_anothers(tasks, proxy):
    group = made(tasks, GROUP)

    def creating(_, act):
        reply = act()
        reply.body = reply.body.replace(b"<Status>available<", b"<Status>creating<")
        return reply

    proxy.when("DescribeReplicationGroups", times=None).do(creating)
    proxy.when("ListTagsForResource", times=None).fail("InvalidReplicationGroupState", "Busy.", 400)
    assert group.read()["found"]["presence"] == "pending"
    assert group.attempt("find")["fault"] == "not_yet"


def test_many_parameters_and_one_at_its_default(tasks, proxy):
    values = {f"p{n}": "1" for n in range(25)} | {"timeout": "0"}
    group = made(tasks, "elasticache.ParameterGroup", **parameters(**values))
    assert len(proxy.calls_to("ModifyCacheParameterGroup")) == 2
    assert len(group.fields["parameter"]) == len(values)


def test_the_parameters_of_a_deleted_namesake_do_not_pass_for_the_new_groups(refold, proxy):
    fields = {"region": REGION, "family": "redis7"} | parameters(timeout="30")
    group = manifest("elasticache.ParameterGroup", "tuned", **fields)
    group["spec"]["forProvider"]["name"] = "tuned"
    replies = []
    watch = proxy.when("DescribeCacheParameters", times=None)
    watch.do(lambda _, act: replies.append(act()) or replies[-1])
    submit(refold, "apply", group)
    watch.cancel()
    submit(refold, "delete", group)
    proxy.when("DescribeCacheParameters").do(lambda _, act: replies[-1])
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "1m"
    submit(refold, "apply", group)
    assert len(proxy.calls_to("ModifyCacheParameterGroup")) == 2


def test_an_access_string_is_compared_by_what_it_allows(tasks):
    user = made(tasks, "elasticache.User", accessString="on +@read -keys ~app:*")
    assert user.converge() == []
    assert user.converge(accessString="on -keys +@read ~app:*") == ["access"]


@pytest.mark.parametrize("nested", [False, True])
def test_a_password_is_rotated_and_stays_sealed(refold, proxy, nested):
    login = {"passwordsSecretRef": [key("one")]}
    user = manifest(
        "elasticache.User",
        "app",
        region=REGION,
        userName="app",
        engine="REDIS",
        accessString="on ~* +@all",
        **({"authenticationMode": [login | {"type": "password"}]} if nested else login),
    )
    for password in PASSWORDS:
        run = submit(refold, "apply", secret("logins", one=password), user)
        assert password not in run.stdout + run.stderr
        assert proxy.writes[-1].values(r"AuthenticationMode\.Passwords\..*") == [password]
    assert operations(proxy) == ["CreateUser", "ModifyUser"]
    for password in PASSWORDS:
        assert_nowhere(refold, password)


def test_a_generated_token_reaches_the_connection_secret(refold, proxy):
    group = manifest(
        GROUP,
        "sessions",
        region=REGION,
        transitEncryptionEnabled=True,
        autoGenerateAuthToken=True,
        authTokenSecretRef=key("token"),
        **SMALL,
    )
    group["spec"]["writeConnectionSecretToRef"] = {"name": "redis", "namespace": "default"}
    submit(refold, "apply", group)
    assert {name: value.decode() for name, value in revealed(refold, "redis").items()} == {
        "attribute.auth_token": only(proxy.writes).params["AuthToken"],
        "port": "6379",
        "primary_endpoint_address": f"sessions.{REGION}.cache.example",
        "reader_endpoint_address": f"sessions-ro.{REGION}.cache.example",
    }


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"clusterMode": "enable"}, "clusterMode: expected one of"),
        ({"clusterMode": [{"numNodeGroup": 2}]}, "clusterMode: expected one of"),
        ({"numCacheClusters": 2, "numNodeGroups": 2}, "use replicasPerNodeGroup"),
        ({"numCacheClusters": 2, "replicasPerNodeGroup": 2}, "disagrees with"),
    ],
)
def test_a_shape_that_would_be_ignored_is_refused(refold, fields, said):
    group = manifest(GROUP, "sessions", region=REGION, **SMALL, **fields)
    assert said in submit(refold, "apply", group, status=2).stderr
