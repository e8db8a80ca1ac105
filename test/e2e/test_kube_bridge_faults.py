"""Whatever befalls the bridge or the apiserver, the cluster, the log and the cloud end up agreeing."""

import re

import pytest

from harness.api_proxy import ApiProxy, DropError
from harness.checks import assert_writes_were_intended, only
from harness.cloud import user_tags
from harness.manifests import manifest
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


def test_an_expired_watch_misses_nothing(bridged, gate, cloud):
    running(bridged, user("edited"), user("deleted"))
    expired = []

    def expire(call):
        if call.watches and "/users" in call.path and not expired:
            expired.append(call)
            bridged.put(user("edited", v="2"), user("new"))
            bridged.remove(user("deleted"))
            call.path = re.sub(r"resourceVersion=\d+", "resourceVersion=1", call.path)

    gate.before, gate.ends_watch = expire, lambda call: not expired
    lists = len([call for call in gate.calls if "/users?" in call.path and not call.watches])
    bridged.put(user("edited", v="1"))
    bridged.gone(user("deleted"))
    assert_agree(bridged, cloud, edited={"v": "2"}, new={})
    assert len([call for call in gate.calls if "/users?" in call.path and not call.watches]) > lists


def test_another_cluster_at_the_same_address_is_noticed(bridged, gate, cloud, proxy):
    running(bridged, user("ann"))

    def change_identity(call):
        call.path = call.path.replace("/namespaces/kube-system", "/namespaces/default")

    gate.before = change_identity
    gate.break_connections()
    wait_until(lambda: "another cluster now answers" in bridged.process.stderr, "the warning")
    wait_until(lambda: bridged.process.stderr.count("sent its manifest") == 2, "the takeover")
    assert_agree(bridged, cloud, ann={})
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
