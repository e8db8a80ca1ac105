"""The client of Kubernetes: credentials, TLS, errors, lists and watches."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from harness.certificates import certify
from harness.kube_client import KubeClient, Scripted, story
from harness.kubernetes import SERVER_NAME, TOKENS, encode
from harness.manifests import submit
from harness.ports import HOST, free_port
from harness.refold import condition
from harness.waiting import wait_until

ADMIN = {"token": TOKENS["refold"]}
EXEC = "client.authentication.k8s.io/v1"
APPLY = "application/apply-patch+yaml"


@pytest.fixture
def start(build, tmp_path):
    clients = []

    def started(kubeconfig=None, *watches, **options):
        clients.append(
            KubeClient(build, tmp_path, kubeconfig=kubeconfig, watches=watches, **options)
        )
        return clients[-1]

    yield started
    assert [client.close() for client in clients] == [(0, "")] * len(clients)


@pytest.fixture
def maps(cluster):
    """The path of a new namespace's ConfigMaps."""
    return f"/api/v1/namespaces/{cluster.namespace()}/configmaps"


def config_map(name, labels=None, **data):
    metadata = {"name": name, "labels": labels or {}}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def review(client):
    path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    return client.call("POST", path, {"kind": "SelfSubjectReview"})


def who(client):
    reply = review(client)
    assert reply["fault"] == "none", reply
    return reply["value"]["status"]["userInfo"]["username"]


def test_a_token_a_certificate_and_impersonation_each_say_who_calls(cluster, start):
    assert who(start(cluster.kubeconfig)) == "refold"
    assert who(start(cluster.write_kubeconfig(cluster.certificate_user("carol")))) == "carol"
    acting = ADMIN | {"as": "dave", "as-groups": ["ops"], "as-user-extra": {"a.io/b": ["c", "d"]}}
    user = review(start(cluster.write_kubeconfig(acting)))["value"]["status"]["userInfo"]
    assert (user["username"], user["groups"][0]) == ("dave", "ops")
    assert user["extra"] == {"a.io/b": ["c", "d"]}


def test_the_server_is_trusted_only_as_the_kubeconfig_says(cluster, start, tmp_path):
    def fault(settings):
        return review(start(cluster.write_kubeconfig(ADMIN, **settings)))["fault"]

    certify(tmp_path, "other")
    authority = "certificate-authority-data"
    assert fault({authority: encode((tmp_path / "other.crt").read_text())}) == "denied"
    assert fault({authority: None}) == "denied"
    assert fault({authority: None, "insecure-skip-tls-verify": True}) == "none"
    assert fault({authority: None, "certificate-authority": "ca.crt"}) == "none"
    assert fault({"tls-server-name": "other.test"}) == "denied"
    by_name = {"server": f"https://localhost:{cluster.port}"}
    assert fault(by_name) == "denied"
    assert fault(by_name | {"tls-server-name": SERVER_NAME}) == "none"
    assert fault({"proxy-url": f"http://{HOST}:{free_port()}"}) == "unsent"


def test_the_cluster_is_found_as_kubectl_finds_it(cluster, start, build, tmp_path):
    refusal = "no cluster to use: there is no ~/.kube/config; give --kubeconfig"
    assert KubeClient(build, tmp_path).close() == (1, refusal)

    (tmp_path / "ca.crt").write_text(cluster.ca)
    (tmp_path / "token").write_text(TOKENS["tester"] + "\n")
    env = {
        "KUBERNETES_SERVICE_HOST": HOST,
        "KUBERNETES_SERVICE_PORT": str(cluster.port),
        "REFOLD_SERVICE_ACCOUNT_DIR": str(tmp_path),
    }
    assert who(start(env=env)) == "tester"

    (tmp_path / ".kube").mkdir()
    (tmp_path / ".kube/config").write_text(cluster.kubeconfig.read_text())
    assert who(start(env=env)) == "refold"
    assert who(start("in-cluster", env=env)) == "tester"

    first = {"users": [{"name": "test", "user": ADMIN | {"as": "erin"}}]}
    (tmp_path / "first").write_text(yaml.safe_dump(first))
    env["KUBECONFIG"] = f"{tmp_path}/missing::{tmp_path}/first:{cluster.kubeconfig}"
    assert who(start(env=env)) == "erin"
    assert who(start(cluster.own_kubeconfig, env=env)) == "tester"


def test_a_refused_token_is_read_again_from_its_file(cluster, start, tmp_path):
    token = tmp_path / "token"
    token.write_text("revoked-token")
    client = start(cluster.write_kubeconfig({"tokenFile": str(token)}))
    refused = review(client)
    assert (refused["fault"], refused["code"]) == ("denied", 401)
    assert "revoked-token" not in json.dumps(refused)
    token.write_text(TOKENS["refold"])
    assert who(client) == "refold"


class Plugin:
    """An exec plugin that prints a file, and notes each run."""

    def __init__(self, folder, script='cat "$1"'):
        self.output, self.notes = folder / "it's; $(odd)", folder / "runs"
        program = folder / "plugin"
        program.write_text(f'#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" >>"$NOTES"\n{script}\n')
        program.chmod(0o700)
        self.entry = {
            "apiVersion": EXEC,
            "command": str(program),
            "args": [str(self.output)],
            "env": [{"name": "NOTES", "value": str(self.notes)}],
            "provideClusterInfo": True,
        }

    def gives(self, **status):
        self.output.write_text(
            json.dumps({"apiVersion": EXEC, "kind": "ExecCredential", "status": status})
        )

    @property
    def runs(self):
        return [json.loads(line) for line in self.notes.read_text().splitlines()]


def test_a_plugin_runs_again_only_when_its_credentials_end(cluster, start, tmp_path):
    plugin = Plugin(tmp_path)
    now = datetime.now(UTC)
    plugin.gives(token=TOKENS["tester"], expirationTimestamp=now.isoformat())
    client = start(cluster.write_kubeconfig({"exec": plugin.entry}))
    assert who(client) == "tester"
    assert plugin.runs[0]["spec"]["cluster"]["server"] == cluster.url

    cluster.certificate_user("frank")
    plugin.gives(
        clientCertificateData=(cluster.folder / "client.crt").read_text(),
        clientKeyData=(cluster.folder / "client.key").read_text(),
        expirationTimestamp=(now + timedelta(hours=1)).isoformat(),
    )
    wait_until(lambda: who(client) == "frank", "the new credentials")
    runs = len(plugin.runs)
    assert {who(client) for _ in range(5)} == {"frank"}
    assert len(plugin.runs) == runs


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo hunter2; echo hunter2 >&2; exit 3", "failed with exit status 3"),
        ("echo hunter2", "printed no ExecCredential"),
        ("no-such-program", "was not found"),
    ],
)
def test_a_failing_plugin_is_named_and_never_quoted(cluster, start, tmp_path, script, words):
    reply = review(start(cluster.write_kubeconfig({"exec": Plugin(tmp_path, script).entry})))
    assert reply["fault"] == "denied"
    assert f"{tmp_path}/plugin" in reply["message"]
    assert words in reply["message"]
    assert "hunter2" not in reply["message"]


def test_a_plugin_that_hangs_blocks_nothing_and_ends_with_the_client(cluster, build, tmp_path):
    plugin = Plugin(tmp_path, 'echo $$ >"$1"; exec sleep 1000')
    client = KubeClient(
        build, tmp_path, kubeconfig=cluster.write_kubeconfig({"exec": plugin.entry})
    )
    client.send("GET", "/version")
    pid = wait_until(lambda: plugin.output.exists() and plugin.output.read_text(), "the plugin")
    assert client.close() == (0, "")
    assert not os.path.exists(f"/proc/{int(pid)}")


def test_the_apiservers_refusals_get_their_faults(cluster, start, maps):
    client = start(cluster.kubeconfig)

    def fault(*call):
        return client.call(*call)["fault"]

    missing = client.call("GET", f"{maps}/a")
    assert (missing["fault"], missing["about"]) == ("absent", "configmaps/a")
    homeless = client.call("POST", "/api/v1/namespaces/none/configmaps", config_map("a"))
    assert (homeless["fault"], homeless["about"]) == ("absent", "namespaces/none")
    assert fault("GET", "/apis/example.org/v1/things/a") == "notYet"
    assert fault("GET", "/api/v1/things/a") == "notYet"
    assert fault("POST", maps, config_map("a")) == "none"
    assert fault("POST", maps, config_map("a")) == "conflict"
    assert fault("DELETE", f"{maps}/a", {"preconditions": {"uid": "other"}}) == "notYet"
    misfit = config_map("a") | {"dtaa": {}}
    assert fault("PATCH", f"{maps}/a?fieldManager=t", misfit, APPLY) == "invalid"

    invalid = client.call("POST", maps, config_map("b", {"tier": "hunter2!"}))
    assert invalid["fault"] == "invalid"
    assert "hunter2" in invalid["message"]
    assert invalid["discreet"] == "the cluster answered 422 Invalid for metadata.labels"

    nobody = start(cluster.write_kubeconfig(ADMIN | {"as": "nobody"}))
    denied = nobody.call("GET", maps)
    assert denied["fault"] == "denied"
    assert 'cannot list resource "configmaps"' in denied["message"]

    cluster.call("DELETE", maps.removesuffix("/configmaps"))
    wait_until(lambda: fault("POST", maps, config_map("a")) == "notYet", "the namespace's end")


def test_a_list_of_several_pages_is_followed_by_its_changes(cluster, start, maps):
    names = [f"m{number:03}" for number in range(205)]
    writer = start(cluster.kubeconfig)
    for name in names:
        writer.send("POST", maps, config_map(name, {"team": "a"}))
    assert {writer.next()["code"] for _ in names} == {201}
    cluster.call("POST", maps, config_map("other", {"team": "b"}))

    client = start(cluster.kubeconfig, {"path": maps, "labels": "team in (a, c)"})
    lines = client.until("synced")
    assert story(lines) == ["listing", *(f"changed {name}" for name in names), "synced"]
    assert (lines[1]["object"]["apiVersion"], lines[1]["object"]["kind"]) == ("v1", "ConfigMap")

    large = 'é"}]\n' * 100_000
    cluster.call("PATCH", f"{maps}/m000", {"data": {"text": large}})
    cluster.call("PATCH", f"{maps}/m001", {"metadata": {"labels": {"team": "b"}}})
    cluster.call("DELETE", f"{maps}/m002")
    lines = [client.next() for _ in range(3)]
    assert story(lines) == ["changed m000", "gone m001", "gone m002"]
    assert lines[0]["object"]["data"]["text"] == large


def test_more_watches_than_the_limit_on_calls_leave_room_for_calls(cluster, start, maps):
    watches = [
        {"path": maps, "fields": f"metadata.name=m{n}", "metadata": True} for n in range(140)
    ]
    client = start(cluster.kubeconfig, *watches)
    assert {client.until("synced")[-1]["watch"] for _ in watches} == set(range(140))
    client.send("POST", maps, config_map("m139", key="value"))
    lines = {line["event"]: line for line in (client.next(), client.next())}
    assert lines["reply"]["code"] == 201
    assert lines["changed"]["watch"] == 139
    assert lines["changed"]["object"].keys() == {"apiVersion", "kind", "metadata"}


def test_an_object_that_cannot_be_read_harms_no_other(cluster, start, maps):
    cluster.call("POST", maps, config_map("a", text="\0"))
    cluster.call("POST", maps, config_map("b"))
    client = start(cluster.kubeconfig, {"path": maps})
    lines = client.until("synced")
    cluster.call("POST", maps, config_map("c", text="\0"))
    lines.append(client.next())
    assert story(lines) == ["listing", "changed a", "changed b", "synced", "changed c"]
    assert ["unreadable" in line for line in lines] == [False, True, False, False, True]
    assert lines[1]["object"]["metadata"]["uid"] == cluster.get(f"{maps}/a")["metadata"]["uid"]


def test_a_kind_that_is_not_served_yet_is_tried_until_it_is(cluster, start):
    client = start(cluster.kubeconfig, {"path": "/apis/example.org/v1/things"})
    assert story([client.next()]) == ["failed 404"]
    schema = {"openAPIV3Schema": {"type": "object"}}
    spec = {
        "group": "example.org",
        "scope": "Cluster",
        "names": {"kind": "Thing", "plural": "things"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    cluster.call("POST", crds, {"metadata": {"name": "things.example.org"}, "spec": spec})
    assert story(client.until("synced"))[-2:] == ["listing", "synced"]
    cluster.call("DELETE", f"{crds}/things.example.org")
    assert client.until("failed")[-1]["code"] == 404


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="slow, so runs with --full")
def test_a_restart_of_the_apiserver_leads_to_a_new_list(cluster, start, maps):
    cluster.call("POST", maps, config_map("a"))
    client = start(cluster.kubeconfig, {"path": maps})
    client.until("synced")
    cluster.restart()
    assert client.next()["event"] == "failed"
    assert story(client.until("synced"))[-3:] == ["listing", "changed a", "synced"]
    cluster.call("DELETE", f"{maps}/a")
    assert story([client.next()]) == ["gone a"]


def item(name, version="1"):
    return {"metadata": {"name": name, "resourceVersion": version}}


def page(*names, version="5", more=""):
    metadata = {"resourceVersion": version, "continue": more}
    body = {"kind": "ThingList", "metadata": metadata, "items": [item(name) for name in names]}
    return 200, {}, [json.dumps(body)]


def events(*pairs):
    return 200, {}, [json.dumps({"type": kind, "object": value}) + "\n" for kind, value in pairs]


EXPIRED = {"kind": "Status", "code": 410, "reason": "Expired"}


@pytest.fixture
def follow(start, tmp_path, request):
    """Follows a collection on a server that answers from a script."""

    def followed(*script, **watch):
        server = Scripted(*script)
        request.addfinalizer(server.close)
        config = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c"}}],
            "clusters": [{"name": "c", "cluster": {"server": server.url}}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        return start(tmp_path / "config", {"path": "/api/v1/things"} | watch), server

    return followed


def test_a_watch_goes_on_from_the_last_version_that_it_saw(follow):
    client, server = follow(
        page("a"),
        (429, {"Retry-After": "1"}, ["slow down"]),
        events(("ADDED", item("b", "6"))),
        events(("BOOKMARK", {"metadata": {"resourceVersion": "9"}})),
        events(),
        events(("DELETED", item("a", "10"))),
    )
    assert story(client.until("gone")) == ["listing", "changed a", "synced", "changed b", "gone a"]
    assert [query["resourceVersion"] for query in server.queries[1:6]] == ["5", "5", "6", "9", "9"]
    assert "timeoutSeconds" in server.queries[1]
    assert "resourceVersion" not in server.queries[0]


@pytest.mark.parametrize(
    ("end", "code"),
    [
        (events(("ERROR", EXPIRED), ("ADDED", item("late"))), 410),
        ((410, {}, [json.dumps(EXPIRED)]), 410),
        ((200, {}, ['{"type":"ADDED","object":{"meta']), 0),
        ((200, {}, ["<html>\n"]), 0),
        ((503, {}, []), 503),
    ],
)
def test_a_watch_that_may_have_missed_something_lists_again(follow, end, code):
    client, _ = follow(page("a"), end, page("b"))
    client.until("synced")
    assert story(client.until("synced")) == [f"failed {code}", "listing", "changed b", "synced"]


@pytest.mark.parametrize(
    "second",
    [
        (410, {}, [json.dumps(EXPIRED)]),
        (200, {}, ["{}"]),
        (200, {}, [page("x", "y")[2][0][:-30]]),
        (302, {"Location": "/login"}, []),
    ],
)
def test_a_list_is_synced_only_when_it_is_whole(follow, second):
    client, server = follow(page("a", more="a+b/c="), second, page("b"))
    told = [line.split()[0] if "failed" in line else line for line in story(client.until("synced"))]
    assert told == ["listing", "changed a", "failed", "listing", "changed b", "synced"]
    assert [query.get("continue") for query in server.queries[:3]] == [None, "a+b/c=", None]


def test_a_page_that_is_too_large_is_asked_for_in_smaller_ones(follow):
    client, server = follow((200, {"Content-Length": str(1 << 30)}, ["{"]), page("a"))
    assert story(client.until("synced")) == ["listing", "changed a", "synced"]
    assert [query["limit"] for query in server.queries[:2]] == ["200", "50"]


@pytest.mark.parametrize("where", ["list", "watch"])
def test_a_callback_may_stop_its_reflector_or_have_it_list_again(follow, where):
    def script(*names):
        added = events(*(("ADDED", item(name)) for name in names))
        return [page(*names)] if where == "list" else [page(), added]

    reply = (200, {}, ["{}"])
    client, _ = follow(*script("a", "x"), *script("b", "y"), reply, relistAt="a", stopAt="b")
    lines = client.until("changed") + client.until("changed")
    client.send("GET", "/version")
    lines += client.until("reply")
    assert [line for line in story(lines) if "changed" in line] == ["changed a", "changed b"]


def test_a_certificate_without_its_key_borrows_no_open_connection(cluster, refold, maps):
    owner = cluster.certificate_user()
    keyless = owner | {"client-key-data": cluster.certificate_user()["client-key-data"]}
    cluster.call("POST", maps, config_map("a"))
    watched = config_map("a") | {"metadata": {"name": "a", "namespace": maps.split("/")[4]}}
    refold.start("worker", "--poll", "1h")

    def observe(name, user):
        def made(api_version, kind, **members):
            return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **members}

        secret = made("v1", "Secret", stringData={"c": json.dumps(cluster.kubeconfig_value(user))})
        secret["metadata"]["namespace"] = "default"
        source = {
            "source": "Secret",
            "secretRef": {"namespace": "default", "name": name, "key": "c"},
        }
        config = made(
            "kubernetes.crossplane.io/v1alpha1", "ProviderConfig", spec={"credentials": source}
        )
        spec = {
            "forProvider": {"manifest": watched},
            "managementPolicies": ["Observe"],
            "providerConfigRef": {"name": name},
        }
        resource = made("kubernetes.crossplane.io/v1alpha2", "Object", spec=spec)
        submit(refold, "apply", secret, config, resource, flags=("--no-wait",))

        def verdict():
            found = refold.get("object.kubernetes", name)
            synced = condition(found, "Synced")
            is_ready = condition(found, "Ready")["status"] == "True"
            return (
                "Ready" if is_ready else synced["reason"] == "ReconcileError" and synced["message"]
            )

        return wait_until(verdict, name)

    assert observe("owner", owner) == "Ready"
    assert "certificate and key cannot be used" in observe("keyless", keyless)
