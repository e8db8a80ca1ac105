"""Whatever befalls the bridge or the apiserver, the cluster, the log and the cloud end up agreeing."""

import re
import threading
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from harness.api_proxy import ApiProxy, DropError, FailError
from harness.bridge import CRDS, Bridged
from harness.checks import assert_writes_were_intended, only
from harness.cloud import user_tags
from harness.compositions import GROUP, xrd
from harness.kubernetes import start_cluster
from harness.manifests import manifest
from harness.ports import HOST, free_port
from harness.waiting import wait_until

# The writes of one life: their pattern, and how many there are at least and at most. The bridge
# skips a status that is outdated before its turn comes.
WRITES = {
    "finalizers": (r"PATCH .*/(users|accesskeys)/\w+\?", 4, 4),
    "status": (r"PATCH .*/status\?", 3, 10),
    "event": (r"POST .*/events", 1, 5),
    "secret": (r"(POST|DELETE) .*/secrets", 2, 2),
}


@pytest.fixture
def gate(bridged, cluster):
    """The bridge reaches the apiserver through this."""
    proxy = ApiProxy(cluster)
    bridged.kubeconfig = proxy.kubeconfig
    yield proxy
    proxy.stop()


def user(name, **tags):
    return manifest("iam.User", name, tags=tags)


def assert_agree(bridged, cloud, **wanted):
    """Exactly these users, with these tags, are in the cluster, the log and the cloud."""
    iam = cloud.client("iam")

    def tags_of(items):
        return {
            each["metadata"]["name"]: each["spec"]["forProvider"].get("tags", {})
            for each in items
            if each["kind"] == "User"
        }

    bridged.ready(*map(user, wanted))
    listed = bridged.cluster.get(bridged.path(user("any")).rpartition("/")[0])["items"]
    assert tags_of(listed) == tags_of(bridged.refold.resources()) == wanted
    names = [each["UserName"] for each in iam.list_users()["Users"]]
    assert {name: user_tags(iam.list_user_tags(UserName=name)["Tags"]) for name in names} == wanted


def running(bridged, *users):
    bridged.install(*users)
    bridged.start()
    bridged.put(*users)
    bridged.ready(*users)


def live_once(bridged, cluster, cloud):
    """A user and its key are made, edited and deleted."""
    metadata = {"namespace": cluster.namespace(), "name": "key"}
    written = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}
    writes = {"writeConnectionSecretToRef": metadata}
    key = manifest("iam.AccessKey", "key", spec=writes, userRef={"name": "ann"})
    running(bridged, user("ann", v="1"), key)
    assert bridged.get(written)["data"]["password"]
    only(cloud.client("iam").list_access_keys(UserName="ann")["AccessKeyMetadata"])
    bridged.put(user("ann", v="2"))
    assert_agree(bridged, cloud, ann={"v": "2"})
    bridged.remove(user("ann"), key)
    bridged.gone(user("ann"), key, written)
    assert_agree(bridged, cloud)
    assert bridged.refold.resources() == []


# A request to the log comes between two of these writes, so it too has a kill on either side.
@pytest.mark.sampled(2)
@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    ("write", "nth"), [(name, n) for name, (_, _, most) in WRITES.items() for n in range(most)]
)
def test_killed_at_a_write(bridged, gate, cluster, refold, cloud, proxy, write, nth, when):
    seen = []

    def strike(call):
        if re.match(WRITES[write][0], f"{call.method} {call.path}"):
            seen.append(call)
            if len(seen) > nth and seen[nth] is call:
                bridged.kill()
                raise DropError

    setattr(gate, when, strike)
    live_once(bridged, cluster, cloud)
    bridged.wait(lambda: bridged.kills == (len(seen) > nth), "the kill")
    assert len(seen) >= WRITES[write][1]
    assert len(proxy.calls_to("CreateUser")) == len(proxy.calls_to("CreateAccessKey")) == 1
    assert_writes_were_intended(refold, proxy)


@pytest.mark.sampled(0)
@pytest.mark.parametrize("when", ["before", "after"])
def test_killed_at_the_write_of_a_crd(bridged, gate, cluster, when):
    definition = xrd(f"X{when}", when.title())

    def strike(call):
        if call.method == "POST" and call.path.startswith(CRDS) and not bridged.kills:
            bridged.kill()
            raise DropError

    setattr(gate, when, strike)
    running(bridged, definition)
    assert bridged.kills == 1
    for names in (definition["spec"]["names"], definition["spec"]["claimNames"]):
        assert cluster.get(f"{CRDS}/{names['plural']}.{GROUP}")


def survives_a_410(bridged, gate, cloud, expire):
    """The watch ends, objects change, and `expire` makes the apiserver refuse the next watch."""
    running(bridged, user("edited"), user("deleted"))
    expired = []

    def change_meanwhile(call):
        if call.watches and "/users" in call.path and not expired:
            expired.append(call)
            bridged.put(user("edited", v="2"), user("new"))
            bridged.remove(user("deleted"))
            expire(call)

    gate.before, gate.ends_watch = change_meanwhile, lambda call: not expired
    bridged.put(user("edited", v="1"))
    bridged.gone(user("deleted"))
    assert_agree(bridged, cloud, edited={"v": "2"}, new={})
    assert re.search(rb'"code": ?410', only(expired).reply)


def test_an_expired_watch_misses_nothing(bridged, gate, cloud):
    def ask_for_an_old_version(call):
        call.path = re.sub(r"resourceVersion=\d+", "resourceVersion=1", call.path)

    survives_a_410(bridged, gate, cloud, ask_for_an_old_version)


@pytest.mark.sampled(0)
def test_a_compaction_of_etcd_misses_nothing(refold, cloud, tmp_path_factory, request):
    cluster = start_cluster(tmp_path_factory, request, flags=["--watch-cache=false"])
    bridged, gate = Bridged(cluster, refold), ApiProxy(cluster)
    request.addfinalizer(gate.stop)
    bridged.kubeconfig = gate.kubeconfig
    survives_a_410(bridged, gate, cloud, lambda call: cluster.compact())


def test_reads_that_are_ahead_of_the_watch_are_not_repeated_in_a_loop(
    bridged, gate, cluster, cloud
):
    running(bridged, user("ann"))
    path, flows = bridged.path(user("ann")), threading.Event()
    flows.set()

    def reads():
        return [call for call in gate.calls if call.method == "GET" and call.path.endswith("/ann")]

    def get_ahead(call):
        if reads() == [call]:
            flows.clear()
            cluster.call("PATCH", path, {"metadata": {"labels": {"late": "yes"}}})

    gate.before, gate.ends_watch = get_ahead, lambda call: not flows.wait()
    try:
        bridged.remove(user("ann"))
        wait_until(lambda: len(reads()) >= 2, "a second read")
        for number in range(20):  # time for a loop to turn, however busy the machine is
            cluster.call("PATCH", path, {"metadata": {"labels": {"late": f"n{number}"}}})
        assert len(reads()) < 7, "the pause between them doubles, from half a second"
    finally:
        flows.set()
    bridged.gone(user("ann"))
    assert_agree(bridged, cloud)


def test_a_failing_list_of_deployments_is_reported(bridged, gate):
    def readiness():
        try:
            with urlopen(f"http://{HOST}:{port}/readyz") as reply:
                return reply.status
        except HTTPError as refusal:
            with refusal:
                return refusal.code

    def fail(call):
        if "/deployments" in call.path:
            raise FailError

    port = free_port()
    bridged.install(user("ann"))
    process = bridged.start("--listen", f"{HOST}:{port}")
    gate.before = fail
    gate.break_connections()
    wait_until(lambda: "can't list Deployments" in process.stderr, "the warning")
    assert readiness() == 503
    gate.before = lambda call: None
    wait_until(lambda: readiness() == 200, "the bridge to recover")


def test_a_copy_of_a_connection_secret_is_left_alone(bridged, cluster):
    def secret(name):
        metadata = {"namespace": namespace, "name": name}
        return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}

    namespace = cluster.namespace()
    writes = {"writeConnectionSecretToRef": secret("key")["metadata"]}
    key = manifest("iam.AccessKey", "key", spec=writes, userRef={"name": "ann"})
    running(bridged, user("ann"), key)
    original, copy = bridged.get(secret("key")), secret("copy")
    copy["metadata"]["annotations"] = original["metadata"]["annotations"]
    bridged.put(copy | {"data": original["data"]})
    bridged.remove(key)
    bridged.gone(key, secret("key"))
    assert (bridged.get(copy) or {}).get("data") == original["data"]


def test_another_cluster_at_the_same_address_is_noticed(bridged, gate, cloud, proxy):
    running(bridged, user("ann"))

    def change_identity(call):
        call.path = call.path.replace("/namespaces/kube-system", "/namespaces/default")

    gate.before = change_identity
    gate.break_connections()
    wait_until(lambda: "another cluster now answers" in bridged.process.stderr, "the warning")
    assert "--take-over-from" in bridged.synced(user("ann"), "Superseded")["message"]
    bridged.remove(user("ann"))
    bridged.gone(user("ann"))
    assert [call.operation for call in proxy.writes] == ["CreateUser"]


def test_deleted_and_made_again_while_the_bridge_is_down(bridged, cluster, cloud, proxy):
    running(bridged, user("forced"), user("waits"))
    bridged.stop()
    bridged.remove(user("forced"), user("waits"))
    cluster.call("PATCH", bridged.path(user("forced")), {"metadata": {"finalizers": None}})
    bridged.put(user("forced", life="2"))
    assert bridged.get(user("waits")), "its finalizer keeps it"
    bridged.start()
    bridged.gone(user("waits"))
    bridged.put(user("waits", life="2"))
    assert_agree(bridged, cloud, forced={"life": "2"}, waits={"life": "2"})
    assert [call.params["UserName"] for call in proxy.calls_to("DeleteUser")] == ["waits"]


@pytest.mark.sampled(1)
@pytest.mark.parametrize("engine", ["embedded", "kafka"], indirect=True)
def test_two_bridges_at_once(engine, bridged, cluster, refold, cloud, proxy):
    refold.env["REFOLD_KEY_FILE"] = str(refold.home / "keys")
    refold.run("keys", "generate")
    bridged.install(user("ann"))
    first = bridged.start()
    live_once(bridged, cluster, cloud)
    for number in range(20):
        bridged.put(user("bob", v=str(number)))
    assert_agree(bridged, cloud, bob={"v": "19"})
    assert [call.params["UserName"] for call in proxy.calls_to("CreateUser")] == ["ann", "bob"]
    assert len(proxy.calls_to("DeleteUser")) == 1
    bridged.stop()
    bridged.remove(user("bob"))
    bridged.gone(user("bob"))
    first.stop()
    assert_agree(bridged, cloud)


@pytest.mark.sampled(0)
def test_a_restart_of_the_apiserver(bridged, cluster, refold, cloud, proxy):
    running(bridged, user("kept"), user("edited"), user("deleted"))
    cluster.stop()
    wait_until(lambda: "can't watch" in bridged.process.stderr, "the bridge to notice")
    cluster.start()
    wait_until(lambda: cluster.request("GET", bridged.path(user("kept")))[0] == 200, "the CRD")
    bridged.put(user("edited", v="2"), user("new"))
    bridged.remove(user("deleted"))
    bridged.gone(user("deleted"))
    assert_agree(bridged, cloud, kept={}, edited={"v": "2"}, new={})
    assert [each["type"] for each in refold.history("user", "kept")].count("Applied") == 1
    assert "the cluster answers again" in bridged.process.stderr
