"""What the tests of every kind can't see in Compute Engine's networking, GKE and Cloud SQL."""

import pytest
import yaml

from harness.checks import clear_line, only
from harness.gcp import PROJECT, ReplyError, require
from harness.kind_cases import GCP_CASES
from harness.kind_cases.gcp_compute import GLOBAL, REGION, REGIONAL, SERVICE, in_network, on_router
from harness.kind_cases.gcp_container import CLUSTERS, ZONE, in_cluster
from harness.kind_cases.gcp_sql import INSTANCES, TIER, in_instance
from harness.manifests import submit
from harness.removals import sample
from harness.secrets import assert_nowhere, revealed
from harness.tasks import Managed, kind_file

NAT = {"natIpAllocateOption": "AUTO_ONLY"}
NAT |= {"sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES"}
CONNECTED = {"writeConnectionSecretToRef": {"name": "details", "namespace": "default"}}


@pytest.fixture
def endpoint():
    """These tests need no AWS, so they start no moto."""
    return "http://127.0.0.1:1"


@pytest.fixture(autouse=True)
def project(refold, gcp):
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT


def make(kind, name="thing", spec=None, **fields):
    service, short = kind.split(".")
    return {
        "apiVersion": f"{service}.gcp.upbound.io/v1beta1",
        "kind": short,
        "metadata": {"name": name},
        "spec": {"forProvider": fields} | (spec or {}),
    }


def made(gcp_tasks, gcp, kind, **inputs):
    case = GCP_CASES[kind]
    it = Managed(gcp_tasks, kind, case.parents(gcp) | case.inputs(0) | inputs)
    it.create()
    it.converge()
    return it


def assert_still(refold, gcp):
    before = len(gcp.writes)
    refold.run("worker", "--once")
    assert gcp.writes[before:] == []


def every_member(name, field):
    if field.get("type") == "object":
        members = field["fields"].items()
        hidden = {"internal", "unsupported"}
        return {key: every_member(key, each) for key, each in members if not hidden & each.keys()}
    if field.get("type") == "list" and isinstance(field["of"], dict):
        return [every_member(name, field["of"])]
    return field["choices"][0] if "choices" in field else sample(name, field)


@pytest.mark.parametrize(
    "kind", ["container.Cluster", "container.NodePool", "sql.DatabaseInstance"]
)
def test_the_api_has_every_member(gcp_tasks, gcp, kind):
    """The fake checks names and types before `before` runs."""
    case = GCP_CASES[kind]
    inputs = every_member("", {"type": "object", "fields": kind_file(kind)["fields"]})
    gcp.before = lambda call: require(not call.writes, "well formed")
    it = Managed(gcp_tasks, kind, inputs | case.parents(gcp) | {"_name": "thing"})
    assert "well formed" in it.attempt("create")["message"]


def test_a_create_whose_reply_is_lost_is_found_by_its_request_id(refold, gcp):
    def hang_up(call):
        if call.verb == "insert":
            raise ReplyError(0)

    gcp.after = hang_up
    refold.env["REFOLD_CALL_TIMEOUT"] = "1s"
    submit(refold, "apply", make("compute.Network"))
    assert len(gcp.writes) == 1


def test_another_spelling_of_a_link_changes_nothing(refold, gcp):
    name = in_network(gcp)["network"]
    for link in (name, f"https://www.googleapis.com/compute/v1/{GLOBAL}/networks/{name}"):
        submit(refold, "apply", make("compute.Router", region=REGION, network=link))
    assert [call.verb for call in gcp.writes] == ["insert"]


def test_another_spelling_of_an_ipv6_range_replaces_nothing(refold, gcp):
    for spelling in ("fd20:eb5:88a:0:0:0:0:0/48", "fd20:eb5:88a::/48"):
        network = make("compute.Network", enableUlaInternalIpv6=True, internalIpv6Range=spelling)
        submit(refold, "apply", network)
    assert [call.verb for call in gcp.writes] == ["insert"]


def test_an_ingress_rule_without_a_source_is_refused(refold):
    rule = make("compute.Firewall", network="core", allow=[{"protocol": "tcp"}], sourceRanges=[])
    clear_line(submit(refold, "apply", rule, status=2), "for every address, write 0.0.0.0/0")


def test_only_the_networks_own_default_route_is_deleted(gcp_tasks, gcp):
    other = in_network(gcp)["network"]
    made(gcp_tasks, gcp, "compute.Network", deleteDefaultRoutesOnCreate=True).converge(
        deleteDefaultRoutesOnCreate=True
    )
    routes = [path for path in gcp.services["compute"].objects if "/routes/" in path]
    assert routes == [f"{GLOBAL}/routes/default-route-{other}"]


def test_the_ranges_that_gke_adds_to_a_subnetwork_stay(gcp_tasks, gcp):
    it = made(gcp_tasks, gcp, "compute.Subnetwork")
    objects, path = gcp.services["compute"].objects, f"{REGIONAL}/subnetworks/nodes-0"
    added = {"rangeName": "gke-main-pods-0a1b2c3d", "ipCidrRange": "10.128.0.0/14"}
    objects[path]["secondaryIpRanges"].append(added)
    assert it.converge() == []
    it.converge(secondaryIpRange=[])
    assert objects[path]["secondaryIpRanges"] == [added]


def test_gateways_on_one_router_wait_for_each_other(gcp_tasks, gcp):
    parents = on_router(gcp)
    a, b = (Managed(gcp_tasks, "compute.RouterNAT", parents | NAT | {"_name": n}) for n in "ab")
    assert "operation" in a.attempt("create")["result"]
    assert "under way" in b.attempt("create")["message"]
    assert len(gcp.writes) == 1
    b.create()
    router = gcp.services["compute"].objects[f"{REGIONAL}/routers/{parents['router']}"]
    assert [nat["name"] for nat in router["nats"]] == ["a", "b"]


def test_a_cluster_is_protected_by_default_and_its_key_is_sealed(refold, gcp):
    auth = {"clientCertificateConfig": {"issueClientCertificate": True}}
    cluster = make("container.Cluster", spec=CONNECTED, location=ZONE, masterAuth=auth)
    submit(refold, "apply", cluster)
    assert_still(refold, gcp)
    key = gcp.services["container"].objects[f"{CLUSTERS}/thing"]["masterAuth"]["clientKey"]
    assert_nowhere(refold, key)
    config = yaml.safe_load(revealed(refold, "details")["kubeconfig"])
    assert config["clusters"][0]["cluster"]["server"] == "https://203.0.113.7"
    assert config["users"][0]["user"]["client-key-data"] == key

    assert "deletionProtection" in submit(refold, "delete", cluster, status=1).stderr
    assert gcp.calls_to("delete") == []
    cluster["spec"]["forProvider"]["deletionProtection"] = False
    submit(refold, "apply", cluster)
    submit(refold, "delete", cluster)
    assert gcp.services["container"].objects == {}


PROVISIONED = {"enabled": True, "resourceLimits": [{"resourceType": "cpu", "maximum": 8}]}
LOGS = "https://www.googleapis.com/auth/logging.write"


def test_what_gke_adds_or_overrules_in_a_cluster_is_no_drift(gcp_tasks, gcp):
    defaults = {"oauthScopes": [LOGS], "minCpuPlatform": "automatic"}
    made(
        gcp_tasks,
        gcp,
        "container.Cluster",
        clusterAutoscaling=PROVISIONED | {"autoProvisioningDefaults": defaults},
        controlPlaneEndpointsConfig={"ipEndpointsConfig": {"enabled": False}},
        privateClusterConfig={"enablePrivateEndpoint": False},
        databaseEncryption={"state": "DECRYPTED", "keyName": "projects/p/cryptoKeys/k"},
    )
    assert gcp.calls_to("update") == []


def test_a_control_planes_range_goes_with_private_nodes(gcp_tasks, gcp):
    private = {"enablePrivateNodes": True, "masterIpv4CidrBlock": "172.16.0.0/28"}
    made(gcp_tasks, gcp, "container.Cluster", privateClusterConfig=private)
    assert only(gcp.calls_to("create")).body["cluster"]["privateClusterConfig"] == private


def test_a_new_profile_leaves_auto_provisioning_on(gcp_tasks, gcp):
    it = made(gcp_tasks, gcp, "container.Cluster", clusterAutoscaling=PROVISIONED)
    profile = {"autoscalingProfile": "OPTIMIZE_UTILIZATION"}
    it.converge(clusterAutoscaling=profile)
    assert it.fields["clusterAutoscaling"].items() >= (PROVISIONED | profile).items()


def test_an_operation_of_gke_that_ends_with_only_a_message_has_failed(gcp_tasks, gcp):
    operations = gcp.services["container"].operations
    it = made(gcp_tasks, gcp, "container.NodePool")
    started, show = it.attempt("delete"), operations.show
    operations.show = lambda operation: show(operation) | {"statusMessage": "Out of stock."}
    assert "Out of stock" in str(it.attempt("poll", result=started["result"]))


def test_an_edit_that_a_pool_cannot_take_is_refused_before_any_write(refold, gcp):
    parents = in_cluster(gcp)
    submit(refold, "apply", make("container.NodePool", **parents))
    edited = make("container.NodePool", nodeConfig={"labels": {"a": "b"}, "spot": True}, **parents)
    clear_line(submit(refold, "apply", edited, status=1), "nodeConfig.spot can't be changed")
    assert [call.verb for call in gcp.writes] == ["create"]


def test_what_gke_changes_by_itself_is_no_drift(gcp_tasks, gcp):
    it = made(gcp_tasks, gcp, "container.NodePool", version="1.9", autoscaling={"maxNodeCount": 9})
    gcp.services["container"].objects[f"{CLUSTERS}/parent/nodePools/pool-0"]["version"] = "1.10.1"
    for group in gcp.services["compute"].objects.values():
        group["targetSize"] = 7
    assert it.converge() == []


def test_an_instance_on_a_private_network_gives_its_details_and_has_no_open_root(refold, gcp):
    by_name = {"networkRef": {"name": "core"}}
    block = {"addressType": "INTERNAL", "purpose": "VPC_PEERING", "prefixLength": 16}
    ranges = {"reservedPeeringRangesRefs": [{"name": "thing"}]}
    settings = TIER | {"ipConfiguration": {"privateNetworkRef": {"name": "core"}}}
    fields = {"region": REGION, "databaseVersion": "MYSQL_8_0", "deletionProtection": False}
    stack = [
        make("compute.Network", "core"),
        make("compute.GlobalAddress", **block, **by_name),
        make("servicenetworking.Connection", service=SERVICE, **ranges, **by_name),
        make("sql.DatabaseInstance", spec=CONNECTED, settings=settings, **fields),
        make("sql.Database", instanceRef={"name": "thing"}),
    ]
    submit(refold, "apply", *stack)
    assert_still(refold, gcp)
    details = revealed(refold, "details")
    assert details["privateIP"] == b"10.9.0.3"
    assert details["connectionName"] == f"{PROJECT}:{REGION}:thing".encode()
    assert [path for path in gcp.services["sqladmin"].objects if "/users/" in path] == []
    submit(refold, "delete", *stack)
    assert not any(gcp.services[api].objects for api in ("compute", "sqladmin"))


def test_an_instance_waits_for_its_networks_connection(gcp_tasks, gcp):
    case, network = GCP_CASES["sql.DatabaseInstance"], in_network(gcp)["network"]
    settings = {"settings": TIER | {"ipConfiguration": {"privateNetwork": network}}}
    it = Managed(gcp_tasks, "sql.DatabaseInstance", case.parents(gcp) | case.inputs(0) | settings)
    assert "no private services connection yet" in it.attempt("create")["message"]
    assert gcp.writes == []


def test_a_disk_that_has_grown_is_not_sent_its_old_size(gcp_tasks, gcp):
    it = made(gcp_tasks, gcp, "sql.DatabaseInstance", settings=TIER | {"diskSize": 20})
    objects, path = gcp.services["sqladmin"].objects, f"{INSTANCES}/orders-0"
    objects[path]["settings"]["dataDiskSizeGb"] = "50"
    assert it.converge() == []
    it.converge(settings={"tier": "db-g1-small", "diskSize": 20})
    assert objects[path]["settings"]["dataDiskSizeGb"] == "50"


def test_what_cloud_sql_respells_is_no_drift(gcp_tasks, gcp):
    period = {"startDate": "11-01", "endDate": "01-15", "time": "00:00:00"}
    it = made(gcp_tasks, gcp, "sql.DatabaseInstance")
    it.converge(
        settings=TIER | {"denyMaintenancePeriod": period},
        replicationCluster={"failoverDrReplicaName": "standby"},
    )
    gcp.services["sqladmin"].objects[f"{INSTANCES}/orders-0"]["databaseVersion"] = "MYSQL_8_0_41"
    assert it.converge() == []
    later = period | {"endDate": "01-16"}
    assert it.converge(settings=TIER | {"denyMaintenancePeriod": later}) == ["settings"]


def test_settings_that_stay_are_not_sent_beside_an_edition(gcp_tasks, gcp):
    settings = TIER | {"edition": "ENTERPRISE", "collation": "Latin1_General_CI_AS"}
    it = made(gcp_tasks, gcp, "sql.DatabaseInstance", settings=settings)
    it.converge(settings=settings | {"diskSize": 20})
    assert gcp.writes[-1].body["settings"].keys() == {"dataDiskSizeGb", "settingsVersion"}


def test_googles_protection_of_an_instance_keeps_its_databases_too(refold, gcp):
    fields = {"region": REGION, "databaseVersion": "POSTGRES_15", "deletionProtection": False}
    settings = TIER | {"deletionProtectionEnabled": True, "diskType": "pd-ssd"}
    stack = [
        make("sql.DatabaseInstance", settings=settings, **fields),
        make("sql.Database", instanceRef={"name": "thing"}),
    ]
    submit(refold, "apply", *stack)
    assert "deletionProtectionEnabled is on" in submit(refold, "delete", *stack, status=1).stderr
    assert gcp.calls_to("delete") == []
    settings["deletionProtectionEnabled"] = False
    submit(refold, "apply", *stack)
    submit(refold, "delete", *stack)
    assert gcp.services["sqladmin"].objects == {}


def test_a_health_checked_record_names_its_network_by_url(refold, gcp):
    zone = make("dns.ManagedZone", dnsName="example.com.", visibility="private")
    balancer = {"ipAddress": "10.0.0.9", "networkUrl": f"{GLOBAL}/networks/core"}
    item = {"location": REGION, "healthCheckedTargets": {"internalLoadBalancers": [balancer]}}
    record = make("dns.RecordSet", managedZoneRef={"name": "thing"}, type="A", ttl=60)
    record["spec"]["forProvider"] |= {"name": "a.example.com.", "routingPolicy": {"geo": [item]}}
    submit(refold, "apply", zone, record)
    assert f"https://www.googleapis.com/compute/v1/{GLOBAL}" in str(gcp.writes[-1].body)


@pytest.mark.parametrize("section", ["forProvider", "initProvider"])
def test_an_abandoned_database_stays(refold, gcp, section):
    database = make("sql.Database", **in_instance(gcp))
    database["spec"].setdefault(section, {})["deletionPolicy"] = "ABANDON"
    submit(refold, "apply", database)
    submit(refold, "delete", database)
    assert only(gcp.writes).verb == "insert"
    assert refold.resources() == []


def test_a_sweep_reads_each_instances_databases_from_its_own_listing(refold, gcp):
    databases = []
    for n, charset in enumerate(("utf8", "latin1")):
        parents = in_instance(gcp)
        for name in "abcd":
            database = make("sql.Database", f"{name}{n}", charset=charset, **parents)
            database["metadata"]["annotations"] = {"crossplane.io/external-name": name}
            databases.append(database)
    gcp.services["sqladmin"].operations.polls = 0
    submit(refold, "apply", *databases)
    gcp.calls.clear()
    assert_still(refold, gcp)
    assert [call.verb for call in gcp.calls] == ["list", "list"]


def test_a_pool_that_a_failed_create_leaves_can_be_deleted(refold, gcp):
    pool, api = make("container.NodePool", **in_cluster(gcp)), gcp.services["container"]

    def run_out(call):
        if call.verb == "create":
            api.objects[f"{call.path}/thing"]["status"] = "ERROR"
            list(api.operations.all.values())[-1].error = {"code": 9, "message": "Out of stock."}

    gcp.after = run_out
    assert "Out of stock" in submit(refold, "apply", pool, status=1).stderr
    submit(refold, "delete", pool)
    assert [path for path in api.objects if path.endswith("/thing")] == []


def test_an_adopted_instance_keeps_its_root(refold, gcp):
    name = in_instance(gcp)["instance"]
    fields = {"region": REGION, "databaseVersion": "MYSQL_8_0", "settings": TIER}
    submit(refold, "apply", make("sql.DatabaseInstance", name, **fields), flags=["--adopt"])
    assert_still(refold, gcp)
    assert f"{INSTANCES}/{name}/users/root@%" in gcp.services["sqladmin"].objects
