"""What an Object does beyond applying: references, readiness, secrets, harm and isolation."""

import json

import pytest
import yaml

from harness.checks import only
from harness.compositions import composition, down, instance, pipeline, template, xrd
from harness.functions import passing_on
from harness.manifests import manifest, submit
from harness.refold import condition
from harness.secrets import MARKER, assert_nowhere, encoded, revealed, secret
from harness.waiting import wait_until

WIDGETS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""
PREFIXES = {"Widget": "example.org/v1", "NetworkPolicy": "networking.k8s.io/v1"}
PLURALS = {"NetworkPolicy": "networkpolicies"}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
NAMESPACED = "kubernetes.m.crossplane.io/v1alpha1"


class Space:
    """A namespace of the test's own."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.name = cluster.namespace()

    def plain(self, kind, name, **body):
        metadata = {"name": name, "namespace": self.name}
        return {"apiVersion": PREFIXES.get(kind, "v1"), "kind": kind, "metadata": metadata, **body}

    def pointer(self, kind, name, **more):
        version = PREFIXES.get(kind, "v1")
        return {"apiVersion": version, "kind": kind, "name": name, "namespace": self.name, **more}

    def path(self, kind, name=""):
        root = f"/apis/{PREFIXES[kind]}" if kind in PREFIXES else "/api/v1"
        plural = PLURALS.get(kind, f"{kind.lower()}s")
        return f"{root}/namespaces/{self.name}/{plural}/{name}".rstrip("/")

    def create(self, kind, name, **body):
        self.cluster.call("POST", self.path(kind), self.plain(kind, name, **body))

    def get(self, kind, name):
        return self.cluster.get(self.path(kind, name))

    def patch(self, kind, name, **body):
        self.cluster.call("PATCH", self.path(kind, name), body)

    def report(self, name, **status):
        self.cluster.call("PATCH", self.path("Widget", f"{name}/status"), {"status": status})

    def data(self, name, kind="ConfigMap"):
        return (self.get(kind, name) or {}).get("data")


@pytest.fixture(scope="module")
def widgets(cluster):
    cluster.apply(WIDGETS)


@pytest.fixture
def space(refold, cluster):
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.kubeconfig)
    return Space(cluster)


def wrap(held, name=None, inside=None, **spec):
    """An Object, which is namespaced if it is `inside` a namespace."""
    metadata = {"name": name or held["metadata"]["name"]} | (
        {"namespace": inside} if inside else {}
    )
    return {
        "apiVersion": NAMESPACED if inside else "kubernetes.crossplane.io/v1alpha2",
        "kind": "Object",
        "metadata": metadata,
        "spec": {"forProvider": {"manifest": held}, **spec},
    }


def patching(pointer, source, target):
    return {"patchesFrom": pointer | {"fieldPath": source}, "toFieldPath": target}


def start_apply(refold, *manifests):
    return refold.start("apply", "-f", "-", stdin=yaml.safe_dump_all(manifests))


def wait_for_message(refold, name, which, text):
    def says():
        found = [each for each in refold.resources() if each["metadata"]["name"] == name]
        return found and text in condition(found[0], which).get("message", "")

    wait_until(says, f"{name} to say {text}")


def assert_at_rest(refold):
    count = len(refold.history())
    refold.run("worker", "--once")
    assert {event["type"] for event in refold.history()[count:]} <= {"Swept"}


def test_values_come_from_resources_and_live_objects_and_follow_them(refold, space):
    first = wrap(space.plain("ConfigMap", "first", data={"a": "1"}))
    references = [
        patching({"name": "first"}, "status.atProvider.manifest.metadata.uid", "data.uid"),
        {"patchesFrom": space.pointer("ConfigMap", "live", fieldPath="data.host")},
    ]
    second = wrap(space.plain("ConfigMap", "second"), references=references)
    applying = start_apply(refold, second, first)
    wait_until(lambda: space.get("ConfigMap", "first"), "the source")
    wait_for_message(refold, "second", "Synced", f"ConfigMap/{space.name}/live doesn't exist")
    assert not space.get("ConfigMap", "second")
    space.create("ConfigMap", "live", data={"host": "one"})
    applying.wait()
    uid = space.get("ConfigMap", "first")["metadata"]["uid"]
    assert space.data("second") == {"uid": uid, "host": "one"}
    assert_at_rest(refold)

    space.patch("ConfigMap", "live", data={"host": "two"})
    assert '"one" -> "two"' in refold.run("plan", "-f", "-", stdin=json.dumps(second)).stdout
    refold.run("worker", "--once")
    assert space.data("second") == {"uid": uid, "host": "two"}

    assert "second" in submit(refold, "delete", first, status=1).stderr
    assert space.get("ConfigMap", "first")
    space.cluster.call("DELETE", space.path("ConfigMap", "live"))
    submit(refold, "delete", second, first)
    assert not space.get("ConfigMap", "first")
    assert not space.get("ConfigMap", "second")


def test_an_object_follows_a_cloud_resource(refold, cloud, space):
    queue = manifest("sqs.Queue", "jobs")
    pointer = {"apiVersion": queue["apiVersion"], "kind": "Queue", "name": "jobs"}
    references = [patching(pointer, "status.atProvider.arn", "data.arn")]
    settings = wrap(space.plain("ConfigMap", "settings"), references=references)
    planned = refold.run("plan", "-f", "-", stdin=yaml.safe_dump_all([settings, queue])).stdout
    assert "(known after Queue/jobs)" in planned
    submit(refold, "apply", settings, queue)
    assert space.data("settings") == {
        "arn": refold.get("Queue", "jobs")["status"]["atProvider"]["arn"]
    }
    submit(refold, "delete", settings, queue)
    assert not cloud.client("sqs").list_queues().get("QueueUrls")


@pytest.mark.sampled(0)
def test_a_source_that_is_deleted_first_is_followed_to_its_successor(refold, cloud, space):
    def table(key):
        fields = {"hashKey": key, "attribute": [{"name": key, "type": "S"}]}
        allowed = {"refold.io/replace": "allow"}
        return manifest(
            "dynamodb.Table", "orders", allowed, billingMode="PAY_PER_REQUEST", **fields
        )

    pointer = {"apiVersion": table("a")["apiVersion"], "kind": "Table", "name": "orders"}
    references = [patching(pointer, "status.atProvider.hashKey", "data.key")]
    submit(refold, "apply", table("a"), wrap(space.plain("ConfigMap", "c"), references=references))
    submit(refold, "apply", table("b"))
    assert space.data("c") == {"key": "b"}


@pytest.mark.sampled(0)
def test_a_composite_is_a_source_too(refold, space):
    recipe = composition("XApp", template("c", wrap(space.plain("ConfigMap", "inner"))))
    app = instance("XApp", "app", size="big")
    pointer = {"apiVersion": app["apiVersion"], "kind": "XApp", "name": "app"}
    references = [{"dependsOn": pointer}, patching(pointer, "spec.size", "data.size")]
    outer = wrap(space.plain("ConfigMap", "outer"), references=references)
    submit(refold, "apply", xrd("XApp"), recipe, app, outer)
    assert space.data("outer") == {"size": "big"}
    submit(refold, "apply", instance("XApp", "app", size="small"))
    assert space.data("outer") == {"size": "small"}


@pytest.mark.sampled(0)
def test_a_plan_ends_for_what_is_unready_or_lacks_a_live_source(refold, space):
    unready = wrap(space.plain("ConfigMap", "unready"), readiness={"policy": "AllTrue"})
    lacking = wrap(
        space.plain("ConfigMap", "lacking"),
        references=[{"dependsOn": space.pointer("ConfigMap", "missing")}],
    )
    both = yaml.safe_dump_all([unready, lacking])
    applying = refold.start("apply", "-f", "-", stdin=both)
    wait_until(lambda: "it has no conditions yet" in applying.stderr, "the unready object")
    planned = refold.run("plan", "-f", "-", stdin=both).stdout
    assert "plan again when it is ready" in planned
    assert "missing doesn't exist in the worker's cluster" in planned


def test_references_that_form_a_cycle_are_named(refold, space):
    pair = [
        wrap(space.plain("ConfigMap", name), references=[{"dependsOn": {"name": other}}])
        for name, other in ("ab", "ba")
    ]
    assert "form a cycle" in submit(refold, "apply", *pair, status=1).stderr


@pytest.mark.parametrize(
    ("readiness", "why"),
    [
        ({"policy": "DeriveFromObject"}, "its condition Ready is False (Broken)"),
        ({"policy": "AllTrue"}, "its condition Ready is False (Broken)"),
        ({"policy": "DeriveFromCelQuery", "celQuery": "object.status.works"}, "celQuery is false"),
    ],
    ids=["object", "all", "cel"],
)
@pytest.mark.sampled(1)
def test_readiness_gates_dependents_and_not_updates(refold, space, widgets, readiness, why):
    def report(works):
        ready = {"type": "Ready", "status": str(works), "reason": "Fine" if works else "Broken"}
        space.report("w", works=works, conditions=[ready])

    def widget(size):
        return wrap(space.plain("Widget", "w", spec={"size": size}), readiness=readiness)

    after = wrap(space.plain("ConfigMap", "after"), references=[{"dependsOn": {"name": "w"}}])
    planned = refold.run("plan", "-f", "-", stdin=yaml.safe_dump_all([widget(1), after])).stdout
    assert "2 to create" in planned
    worker = refold.start("worker", "--poll", "300ms")
    submit(refold, "apply", widget(1), after, flags=("--no-wait",))
    wait_until(lambda: space.get("Widget", "w"), "the widget")
    report(False)
    wait_for_message(refold, "w", "Ready", why)

    applying = start_apply(refold, widget(2))
    wait_until(lambda: space.get("Widget", "w")["spec"]["size"] == 2, "the edit")
    assert not space.get("ConfigMap", "after")
    assert applying.status is None
    report(True)
    applying.wait()
    assert space.get("ConfigMap", "after")

    report(False)
    wait_for_message(refold, "w", "Ready", why)
    assert condition(refold.get("Object", "w"), "Ready")["reason"] == "Unavailable"
    submit(refold, "delete", widget(2), after)
    assert not space.get("Widget", "w")
    worker.stop()


def test_a_churning_status_is_no_drift_and_is_recorded_ever_more_seldom(refold, space, widgets):
    submit(refold, "apply", wrap(space.plain("Widget", "w", spec={"size": 1})))
    before = len(refold.history("Object", "w"))
    for beat in range(12):
        refold.skip(60)
        space.report("w", beat=beat, address="a")
        refold.run("worker", "--once")
    events = refold.history("Object", "w")[before:]
    assert {event["type"] for event in events} == {"Observed"}
    assert len(events) <= 8
    assert "drift" not in refold.run("history", "Object", "w").stdout.replace("drift:", "")

    space.report("w", address="b")
    refold.run("worker", "--once")
    shown = refold.get("Object", "w")["status"]["atProvider"]
    assert shown["manifest"]["status"] == {"beat": 11, "address": "b"}
    assert not {"managedFields", "resourceVersion"} & shown["manifest"]["metadata"].keys()
    assert "_notes" not in shown
    space.patch("Widget", "w", spec={"size": 5})
    refold.run("worker", "--once")
    assert space.get("Widget", "w")["spec"]["size"] == 1


@pytest.mark.sampled(0)
def test_watch_repairs_drift_between_sweeps(refold, space):
    watched = wrap(space.plain("ConfigMap", "watched", data={"a": "1"}), watch=True)
    submit(refold, "apply", watched, wrap(space.plain("ConfigMap", "swept", data={"a": "1"})))
    worker = refold.start("worker", "--poll", "1h")
    wait_until(lambda: any(event["type"] == "Swept" for event in refold.history()), "a sweep")
    for name in ("swept", "watched"):
        space.patch("ConfigMap", name, data={"a": "2"})
    wait_until(lambda: space.data("watched") == {"a": "1"}, "the repair")
    assert space.data("swept") == {"a": "2"}
    worker.stop()


def test_the_old_management_policy_is_obeyed(refold, space):
    def old(name, policy, **spec):
        made = wrap(
            space.plain("ConfigMap", name, data={"a": "1"}), managementPolicy=policy, **spec
        )
        return made | {"apiVersion": "kubernetes.crossplane.io/v1alpha1"}

    space.create("ConfigMap", "theirs", data={"a": "0", "name": "theirs"})
    named = patching(space.pointer("ConfigMap", "theirs"), "data.name", "metadata.name")
    both = [old("seen", "Observe", references=[named]), old("kept", "ObserveCreateUpdate")]
    submit(refold, "apply", *both)
    assert refold.get("Object", "seen")["status"]["atProvider"]["manifest"]["data"]["a"] == "0"
    assert_at_rest(refold)
    submit(refold, "delete", *both)
    assert (space.data("theirs")["a"], space.data("kept")) == ("0", {"a": "1"})


def test_secrets_reach_the_cluster_and_the_connection_secret_and_nothing_else(refold, space):
    own, live, logged, drifted = (f"{MARKER}-{each}" for each in ("own", "live", "log", "drift"))
    space.create("Secret", "live", stringData={"word": live}, data={"bytes": "/wA="})
    in_log = {"apiVersion": "v1", "kind": "Secret", "name": "db"}
    held = wrap(
        space.plain("Secret", "s", stringData={"own": own}, data={"coded": encoded(own)}),
        references=[
            patching(space.pointer("Secret", "live"), "data.word", "data.live"),
            patching(in_log, "data.word", "data.logged"),
        ],
        connectionDetails=[
            space.pointer("Secret", "s", fieldPath="data.own", toConnectionSecretKey="own"),
            space.pointer("Secret", "s", fieldPath="type", toConnectionSecretKey="type"),
            space.pointer("Secret", "live", fieldPath="data.bytes", toConnectionSecretKey="raw"),
        ],
        writeConnectionSecretToRef={"name": "out", "namespace": "default"},
    )
    held["metadata"]["annotations"] = {"kapp.k14s.io/original": json.dumps(held)}
    written = {"apiVersion": "v1", "kind": "Secret", "name": "out"}
    copy = wrap(
        space.plain("ConfigMap", "copy"), references=[patching(written, "data.own", "data.own")]
    )
    watcher = wrap(space.plain("ConfigMap", "copy"), "watcher", managementPolicies=["Observe"])
    everything = [secret(word=logged), held, copy]
    assert (
        "2 to create" in refold.run("plan", "-f", "-", stdin=yaml.safe_dump_all(everything)).stdout
    )
    submit(refold, "apply", *everything)
    submit(refold, "apply", watcher)
    values = {"own": own, "coded": own, "live": live, "logged": logged}
    assert space.data("s", "Secret") == {key: encoded(text) for key, text in values.items()}
    assert space.data("copy") == {"own": encoded(own)}
    assert_at_rest(refold)

    space.patch("Secret", "s", stringData={"own": drifted, "theirs": drifted})
    refold.run("plan", "-f", "-", stdin=json.dumps(held))
    refold.run("keys", "rotate")
    refold.run("worker", "--once")
    assert space.data("s", "Secret")["own"] == encoded(own)
    assert_at_rest(refold)
    for words in (("describe", "Object", "s"), ("get", "-o", "yaml"), ("history",)):
        refold.run(*words)
    assert_nowhere(refold, MARKER)
    assert revealed(refold, "out") == {"own": own.encode(), "type": b"Opaque", "raw": b"\xff\0"}


def test_an_object_that_has_copied_owner_tags_is_read_as_itself(refold, space):
    in_log = {"apiVersion": "v1", "kind": "Secret", "name": "db"}
    maker = wrap(
        space.plain("ConfigMap", "maker"), references=[patching(in_log, "data.word", "data.word")]
    )
    submit(refold, "apply", secret(word=MARKER), maker)
    tags = space.get("ConfigMap", "maker")["metadata"]["annotations"]
    space.create("Secret", "made", stringData={"word": "generated"})
    space.patch("Secret", "made", metadata={"annotations": tags})  # as external-secrets does

    made = space.pointer("Secret", "made")
    maker["spec"]["connectionDetails"] = [
        made | {"fieldPath": "data.word", "toConnectionSecretKey": "word"}
    ]
    maker["spec"]["writeConnectionSecretToRef"] = {"name": "out", "namespace": "default"}
    reader = wrap(
        space.plain("ConfigMap", "reader"), references=[patching(made, "data.word", "data.word")]
    )
    submit(refold, "apply", maker, reader)
    assert space.data("reader") == {"word": encoded("generated")}
    assert revealed(refold, "out") == {"word": b"generated"}


@pytest.mark.parametrize(
    ("api_version", "kind", "key"),
    [("v1", "secret", "data"), ("core/v1", "Secret", "data"), ("v1", "Scerte", "stringData")],
)
def test_a_misspelt_secret_never_reaches_the_log(refold, api_version, kind, key):
    held = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "s"}}
    refused = submit(refold, "apply", wrap(held | {key: {"word": encoded(MARKER)}}), status=2)
    assert "kind: Secret" in refused.stderr
    assert encoded(MARKER) not in refused.stderr


def test_the_clusters_refusal_quotes_no_secret(refold, space):
    flow = {
        "toField": "manifest.metadata.labels.word",
        "from": {"apiVersion": "v1", "kind": "Secret", "name": "db"},
        "fieldPath": "data.word",
    }
    labelled = wrap(space.plain("ConfigMap", "c"), fieldsFrom=[flow])
    refused = submit(refold, "apply", secret(word=f"{MARKER} !"), labelled, status=1)
    assert "(secret)" in refused.stderr
    flow["toField"] = "manifest.metadata.name"
    assert "can't be kept secret" in submit(refold, "apply", labelled, status=1).stderr
    assert_nowhere(refold, MARKER)


def test_a_connection_detail_that_is_missing_keeps_the_object_unready(refold, space):
    detail = space.pointer("Secret", "token", fieldPath="data.token", toConnectionSecretKey="t")
    account = wrap(
        space.plain("ServiceAccount", "robot"),
        connectionDetails=[detail],
        writeConnectionSecretToRef={"name": "out", "namespace": "default"},
    )
    applying = start_apply(refold, account)
    wait_until(lambda: space.get("ServiceAccount", "robot"), "the object")
    wait_for_message(refold, "robot", "Ready", f"Secret/{space.name}/token doesn't exist")
    space.create("Secret", "token", stringData={"token": "one"})
    applying.wait()
    space.patch("Secret", "token", stringData={"token": "two"})
    refold.run("worker", "--once")
    assert revealed(refold, "out") == {"t": b"two"}


@pytest.mark.parametrize("by", ["patch", "function"])
def test_a_composed_secret_is_sealed(refold, space, functions, by):
    held = wrap(space.plain("Secret", "s", stringData={"fixed": "x"}))
    patch = down("spec.phrase", "spec.forProvider.manifest.stringData.word")
    recipe, spec = composition("XApp", template("s", held, patch)), {"phrase": MARKER}
    if by == "function":
        held["spec"]["forProvider"]["manifest"]["stringData"]["word"] = MARKER
        desired = {"resources": {"s": {"resource": held, "ready": "READY_TRUE"}}}
        server = functions("maker", lambda request: passing_on(request, desired=desired))
        refold.env["REFOLD_FUNCTIONS"] = f"maker={server.address}"
        recipe, spec = pipeline("XApp", "maker"), {}
    submit(refold, "apply", xrd("XApp"), recipe, instance("XApp", "app", **spec))
    assert space.data("s", "Secret") == {"fixed": encoded("x"), "word": encoded(MARKER)}
    assert_at_rest(refold)
    assert_nowhere(refold, MARKER)


@pytest.mark.parametrize(
    ("kind", "body", "harm"),
    [
        ("PersistentVolumeClaim", {"spec": CLAIM}, "loses its volume's data"),
        ("NetworkPolicy", {"spec": {"podSelector": {}}}, "removes its limits on network traffic"),
        ("Widget", {}, "loses whatever its controller keeps for it"),
    ],
    ids=["claim", "policy", "custom"],
)
@pytest.mark.sampled(1)
def test_a_composition_drops_only_what_is_harmless(refold, space, widgets, kind, body, harm):
    children = [
        template("kept", wrap(space.plain("ConfigMap", "kept"))),
        template("plain", wrap(space.plain("ServiceAccount", "plain"))),
        template("precious", wrap(space.plain(kind, "precious", **body))),
    ]
    submit(refold, "apply", xrd("XApp"), composition("XApp", *children), instance("XApp", "app"))
    submit(refold, "apply", composition("XApp", children[0], children[2]))
    assert not space.get("ServiceAccount", "plain")
    held = submit(refold, "apply", composition("XApp", children[0]), status=1).stderr
    assert harm in held
    assert "deletionTimestamp" not in space.get(kind, "precious")["metadata"]
    refold.run(*held.split("`refold ")[1].split("`")[0].split(), "--no-wait")
    refold.start("worker")
    wait_until(
        lambda: not (now := space.get(kind, "precious")) or "deletionTimestamp" in now["metadata"],
        "the deletion",
    )


def test_plain_composed_objects_are_sealed_and_guarded_too(refold, space):
    spec = {"type": "object", "properties": {"word": {"type": "string", "format": "password"}}}
    kept = template("kept", space.plain("ConfigMap", "kept"), down("spec.word", "data.word"))
    claim = template("claim", space.plain("PersistentVolumeClaim", "claim", spec=CLAIM))
    children = [each | {"readinessChecks": [{"type": "None"}]} for each in (kept, claim)]
    app = instance("XApp", "app", word=MARKER)
    submit(refold, "apply", xrd("XApp", spec=spec), composition("XApp", *children), app)
    made = [each.get("data") for each in space.cluster.get(space.path("ConfigMap"))["items"]]
    assert made == [{"word": MARKER}]
    held = submit(refold, "apply", composition("XApp", children[0]), status=1).stderr
    assert "loses its volume's data" in held
    assert_nowhere(refold, MARKER)


def test_a_network_policy_is_opened_only_on_purpose(refold, space):
    def policy(*ports):
        ingress = [{"ports": [{"port": port}]} for port in ports]
        return wrap(space.plain("NetworkPolicy", "p", spec={"podSelector": {}, "ingress": ingress}))

    def recipe(*ports):
        return composition("XApp", template("p", policy(*ports)))

    submit(refold, "apply", xrd("XApp"), recipe(80, 443), instance("XApp", "app"))
    submit(refold, "apply", recipe(443))
    held = submit(refold, "apply", recipe(443, 22), status=1).stderr
    assert "weakens its limits on network traffic" in held
    assert only(space.get("NetworkPolicy", "p")["spec"]["ingress"])["ports"][0]["port"] == 443


def test_what_vanished_is_made_again_unless_data_went_with_it(refold, space):
    names = ("stated", "filled")
    submit(refold, "apply", *(wrap(space.plain("Secret", n, stringData={"a": "1"})) for n in names))
    space.patch("Secret", "filled", stringData={"issued": "2"})
    refold.run("worker", "--once")
    for name in names:
        space.cluster.call("DELETE", space.path("Secret", name))
    assert "and with it its values" in refold.run("worker", "--once", status=1).stderr
    assert space.get("Secret", "stated")
    assert not space.get("Secret", "filled")
    refold.run("approve", "Object", "filled")
    assert space.get("Secret", "filled")


def test_a_namespaced_object_stays_in_its_namespace(refold, space, cluster):
    other = Space(cluster)
    other.create("ConfigMap", "theirs", data={"word": MARKER})
    theirs = other.pointer("ConfigMap", "theirs")
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
    own = space.plain("ConfigMap", "own")
    space.create("ConfigMap", "where", data={"to": other.name})
    ways = {
        "write": wrap(other.plain("ConfigMap", "new")),
        "observe": wrap(other.plain("ConfigMap", "theirs"), managementPolicies=["Observe"]),
        "cluster": wrap(role | {"metadata": {"name": space.name, "namespace": space.name}}),
        "patch": wrap(own, references=[patching(theirs, "data.word", "data.word")]),
        "move": wrap(
            own,
            references=[
                patching(space.pointer("ConfigMap", "where"), "data.to", "metadata.namespace")
            ],
        ),
        "detail": wrap(
            own,
            connectionDetails=[theirs | {"fieldPath": "data.word", "toConnectionSecretKey": "k"}],
        ),
    }
    objects = [
        wrap(each["spec"].pop("forProvider")["manifest"], name, space.name, **each["spec"])
        for name, each in ways.items()
    ]
    submit(
        refold,
        "apply",
        *objects,
        wrap(space.plain("ConfigMap", "fine"), inside=space.name),
        status=1,
    )
    messages = {
        each["metadata"]["name"]: condition(each, "Synced").get("message", "")
        for each in json.loads(refold.run("get", "-n", space.name, "-o", "json").stdout)["items"]
    }
    assert {
        name for name, text in messages.items() if "is outside the namespace" in text
    } == ways.keys()
    assert space.get("ConfigMap", "fine")
    assert len(cluster.get(other.path("ConfigMap"))["items"]) == 1
    assert_nowhere(refold, MARKER)


def test_only_its_own_kubeconfig_takes_a_namespaced_object_elsewhere(refold, space, cluster):
    def config(**credentials):
        metadata = {"name": "own", "namespace": space.name}
        spec = {"credentials": credentials}
        return {
            "apiVersion": NAMESPACED,
            "kind": "ProviderConfig",
            "metadata": metadata,
            "spec": spec,
        }

    other = Space(cluster)
    login = secret("login", text=cluster.kubeconfig.read_text())
    login["metadata"]["namespace"] = space.name
    given = config(source="Secret", secretRef={"name": "login", "key": "text"})
    named = {"kind": "ProviderConfig", "name": "own"}
    away = wrap(other.plain("ConfigMap", "away"), inside=space.name, providerConfigRef=named)
    submit(refold, "apply", login, given, away)

    submit(refold, "apply", config(source="InjectedIdentity"), status=1)
    assert "now uses the worker's identity" in submit(refold, "delete", away, status=1).stderr
    assert other.get("ConfigMap", "away")
    submit(refold, "apply", given)
    refold.run("worker", "--once")
    assert not other.get("ConfigMap", "away")


SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "n"}}
QUERY = {"policy": "DeriveFromCelQuery"}
TO = {"name": "a"}


def test_mistakes_are_refused_by_name(refold):
    mistakes = [
        (wrap(SECRET, references=[{"dependsOn": TO, "toFieldPath": "a"}]), "use patchesFrom"),
        (wrap(SECRET, references=[{}]), "exactly one of dependsOn and patchesFrom"),
        (wrap(SECRET, references=[{"patchFrom": TO}]), "did you mean patchesFrom?"),
        (wrap(SECRET, references=[{"patchesFrom": TO}]), "fieldPath: is required"),
        (wrap(SECRET, references=[patching(TO, "a[", "b")]), "expected a field path"),
        (wrap(SECRET, references=[patching(TO, "a", "spec.forProvider.manifest.a")]), "inside"),
        (wrap(SECRET, references=[{"dependsOn": TO}] * 65), "more than 64 entries"),
        (wrap(SECRET, readiness={"policy": "AllTru"}), "readiness.policy: expected one of"),
        (wrap(SECRET, readiness=QUERY), "celQuery: is required"),
        (wrap(SECRET, readiness={"celQuery": "true"}), "celQuery: has no effect"),
        (wrap(SECRET, readiness=QUERY | {"celQuery": "status.ok"}), "written object.status"),
        (wrap(SECRET, connectionDetails=[TO]), "toConnectionSecretKey: is required"),
        (wrap(SECRET, managementPolicy="Observe", managementPolicies=["Create"]), "disagrees"),
        (wrap(SECRET | {"data": {"a": MARKER}}), "data.a: expected base64"),
        (wrap(SECRET | {"stringData": {"pin": 1234}}), "put the value in quotes"),
        (manifest("sqs.Queue", "q", spec={"watch": True}), "spec.watch: unknown field"),
    ]
    for mistaken, cause in mistakes:
        problems = refold.run("validate", "-f", "-", stdin=json.dumps(mistaken), status=2).stderr
        assert cause in problems
        assert MARKER not in problems
