"""Kubernetes as a cloud: an Object's life, drift, ownership, credentials and crashes."""

import base64
import copy
import json

import pytest
import yaml

from harness.kubernetes import TOKENS
from harness.kubernetes_proxy import ClusterProxy
from harness.refold import condition, external_name
from harness.waiting import wait_until

WIDGETS = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "widgets.example.org"},
    "spec": {
        "group": "example.org",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "properties": {
                            "spec": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
                        },
                    }
                },
            }
        ],
    },
}
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
STRATEGIC = "application/strategic-merge-patch+json"


@pytest.fixture
def endpoint():
    return "http://127.0.0.1:1"  # AWS is never called


@pytest.fixture
def ns(cluster, refold):
    """A new namespace, in the cluster that refold is given."""
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.kubeconfig)
    del refold.env["REFOLD_VISIBILITY_WINDOW"]
    return cluster.namespace()


@pytest.fixture
def between(cluster, refold, ns):
    proxy = ClusterProxy(cluster)
    refold.env["REFOLD_KUBECONFIG"] = str(proxy.kubeconfig)
    yield proxy
    proxy.close()


def wrap(manifest, name="it", **spec):
    return {
        "apiVersion": "kubernetes.crossplane.io/v1alpha2",
        "kind": "Object",
        "metadata": {"name": name},
        "spec": {"forProvider": {"manifest": manifest}, **spec},
    }


def plain(api_version, kind, ns, name="it", **members):
    metadata = {"name": name} | ({"namespace": ns} if ns else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **members}


def config_map(ns, name="it", **data):
    return plain("v1", "ConfigMap", ns, name, data=data)


def at(ns, name="it", plural="configmaps", prefix="/api/v1"):
    return f"{prefix}/namespaces/{ns}/{plural}/{name}"


def text_of(manifests):
    return yaml.safe_dump_all(copy.deepcopy(each) for each in manifests)


def apply(refold, *manifests, flags=(), status=0):
    return refold.run("apply", "-f", "-", *flags, stdin=text_of(manifests), status=status)


def sweep(refold, status=0):
    return refold.run("worker", "--once", status=status)


def deployment(ns):
    """With values that the apiserver respells, drops or completes."""
    container = {
        "name": "web",
        "image": "web:1",
        "args": ["--port", "80"],
        "env": [
            {"name": "EMPTY", "value": ""},
            {"name": "A<B", "value": "1"},
            {
                "name": "CPU",
                "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": "0.001"}},
            },
        ],
        "ports": [
            {"containerPort": 53, "name": "tcp"},
            {"containerPort": 53, "name": "udp", "protocol": "UDP"},
        ],
        "resources": {"limits": {"cpu": 0.5, "memory": "1024Mi"}},
        "securityContext": {},
        "volumeMounts": [],
    }
    pod = {
        "containers": [container],
        "hostNetwork": False,
        "tolerations": [],
        "volumes": [{"name": "scratch", "emptyDir": {}}],
    }
    metadata = {"labels": {"app": "web"}, "annotations": {}, "creationTimestamp": None}
    spec = {
        "replicas": 0,
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": metadata, "spec": pod},
    }
    return plain("apps/v1", "Deployment", ns, spec=spec, status={"replicas": 3})


def test_an_objects_whole_life(refold, cluster, ns):
    first = wrap(config_map(ns, a="1", b="2"))
    assert "create" in refold.run("plan", "-f", "-", stdin=text_of([first])).stdout
    assert not cluster.get(at(ns))
    apply(refold, first)
    live = cluster.get(at(ns))
    assert live["data"] == {"a": "1", "b": "2"}
    assert [(e["manager"], e["operation"]) for e in live["metadata"]["managedFields"]] == [
        ("refold", "Apply")
    ]
    shown = refold.get("object.kubernetes", "it")
    assert external_name(shown) == f"ConfigMap/{ns}/it"
    assert condition(shown, "Ready")["status"] == "True"
    assert shown["status"]["atProvider"]["manifest"]["metadata"]["uid"] == live["metadata"]["uid"]
    assert "Object/it" in refold.run("why", live["metadata"]["annotations"]["refold-token"]).stdout

    cluster.call("PATCH", at(ns), {"data": {"theirs": "3"}})
    second = wrap(config_map(ns, a="9"))
    refold.run("plan", "--detailed-exitcode", "-f", "-", stdin=text_of([second]), status=3)
    progress = apply(refold, second).stderr
    assert 'manifest.data.a "1" -> "9", manifest.data.b "2" -> unset' in progress
    assert cluster.get(at(ns))["data"] == {"a": "9", "theirs": "3"}
    refold.run("plan", "--detailed-exitcode", "-f", "-", stdin=text_of([second]))

    cluster.call("DELETE", at(ns))
    sweep(refold)
    assert cluster.get(at(ns))["data"] == {"a": "9"}
    refold.run("delete", "object.kubernetes", "it")
    assert not cluster.get(at(ns))


def test_respelt_values_and_the_fields_of_others_are_no_drift(refold, cluster, ns, between):
    secret = plain("v1", "Secret", ns, stringData={"password": "hunter2hunter2", "empty": ""})
    ports = [{"port": 80, "targetPort": 8080}]
    service = plain("v1", "Service", ns, spec={"ports": ports, "selector": {"app": "web"}})
    role = plain("rbac.authorization.k8s.io/v1", "ClusterRole", "ignored", f"a:{ns}", rules=[])
    claim = plain("v1", "PersistentVolumeClaim", ns)
    claim["metadata"] |= {"finalizers": [], "labels": {}}
    claim["spec"] = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": 1024}}}
    made = [deployment(ns), secret, service, role, claim]
    apply(refold, *(wrap(each, each["kind"].lower()) for each in made))
    assert len(between.writes) == len(made)

    sidecar = {"spec": {"template": {"spec": {"containers": [{"name": "x", "image": "x"}]}}}}
    cluster.call("PATCH", at(ns, "it", "deployments", "/apis/apps/v1"), sidecar, STRATEGIC)
    sweep(refold)
    events = len(refold.history("object.kubernetes"))
    sweep(refold)
    assert len(between.writes) == len(made)
    assert len(refold.history("object.kubernetes")) == events


POD = "/spec/template/spec"
WEB = f"{POD}/containers/0"


def test_each_change_to_a_stated_field_is_repaired(refold, cluster, ns):
    changes = [
        {"op": "replace", "path": "/spec/replicas", "value": 2},
        {"op": "add", "path": f"{POD}/hostNetwork", "value": True},
        {"op": "add", "path": f"{POD}/tolerations", "value": [{"operator": "Exists"}]},
        {"op": "replace", "path": f"{WEB}/image", "value": "web:2"},
        {"op": "add", "path": f"{WEB}/args/-", "value": "--debug"},
        {"op": "add", "path": f"{WEB}/env/0/value", "value": "full"},
        {"op": "remove", "path": f"{WEB}/env/1"},
        {"op": "remove", "path": f"{WEB}/ports/0"},
        {"op": "replace", "path": f"{WEB}/ports/0/name", "value": "other"},
        {"op": "remove", "path": f"{WEB}/resources"},
        {"op": "replace", "path": f"{WEB}/resources/limits/cpu", "value": "2"},
        {"op": "remove", "path": f"{POD}/volumes"},
    ]
    made = [deployment(ns) for _ in changes]
    for number, each in enumerate(made):
        each["metadata"]["name"] = f"d{number}"
    apply(refold, *(wrap(each, each["metadata"]["name"]) for each in made))
    paths = [at(ns, f"d{n}", "deployments", "/apis/apps/v1") for n in range(len(changes))]
    wanted = cluster.get(paths[0])["spec"]
    for path, change in zip(paths, changes, strict=True):
        assert (
            cluster.call("PATCH", path, [change], "application/json-patch+json")["spec"] != wanted
        )
    assert "spec.replicas (changed in the cluster)" in sweep(refold).stderr
    for path, change in zip(paths, changes, strict=True):
        assert cluster.get(path)["spec"] == wanted, change


def test_a_secrets_keys_are_repaired_and_revoked(refold, cluster, ns):
    path = at(ns, plural="secrets")
    apply(refold, wrap(plain("v1", "Secret", ns, stringData={"a": "first", "b": "second"})))
    cluster.call("PATCH", path, {"stringData": {"a": "changed"}})
    sweep(refold)
    assert base64.b64decode(cluster.get(path)["data"]["a"]) == b"first"
    apply(refold, wrap(plain("v1", "Secret", ns, stringData={"a": "first"})))
    assert list(cluster.get(path)["data"]) == ["a"]


@pytest.mark.sampled(0)
def test_an_object_restored_from_an_older_backup_is_brought_forward(refold, cluster, ns):
    apply(refold, wrap(config_map(ns, a="old")))
    backup = cluster.get(at(ns))
    apply(refold, wrap(config_map(ns, a="new")))
    backup["metadata"] = {key: backup["metadata"][key] for key in ("name", "annotations")}
    cluster.call("DELETE", at(ns))
    cluster.call("PATCH", f"{at(ns)}?fieldManager=refold", backup, "application/apply-patch+yaml")
    sweep(refold)
    assert cluster.get(at(ns))["data"] == {"a": "new"}


def test_a_new_name_replaces_the_object(refold, cluster, ns):
    unnamed = config_map(ns, a="1")
    del unnamed["metadata"]["name"]
    apply(refold, wrap(unnamed))
    held = apply(refold, wrap(config_map(ns, "other", a="1")), status=1)
    assert "refold approve" in held.stderr
    assert cluster.get(at(ns))
    refold.run("approve", "object.kubernetes", "it")
    assert not cluster.get(at(ns))
    assert cluster.get(at(ns, "other"))["data"] == {"a": "1"}


def test_an_existing_object_is_adopted_only_on_purpose_and_can_be_orphaned(refold, cluster, ns):
    cluster.call("POST", at(ns, ""), config_map(ns, a="theirs", b="kept"))
    wanted = wrap(config_map(ns, a="ours"), deletionPolicy="Orphan")
    assert "exists already" in apply(refold, wanted, status=1).stderr
    assert cluster.get(at(ns))["data"]["a"] == "theirs"
    apply(refold, wanted, flags=["--adopt"])
    assert cluster.get(at(ns))["data"] == {"a": "ours", "b": "kept"}
    rival = apply(refold, wrap(config_map(ns, a="rival"), "rival"), flags=["--adopt"], status=1)
    assert "Object/it" in rival.stderr
    refold.run("delete", "object.kubernetes", "rival")
    refold.run("delete", "object.kubernetes", "it")
    live = cluster.get(at(ns))
    assert live["data"] == {"a": "ours", "b": "kept"}
    assert not live["metadata"].get("annotations")


@pytest.mark.sampled(0)
def test_an_export_from_provider_kubernetes_is_adopted(refold, cluster, ns):
    path = f"{at(ns)}?fieldManager=provider-kubernetes/it"
    before = cluster.call("PATCH", path, config_map(ns, a="1"), "application/apply-patch+yaml")
    exported = wrap(config_map(ns, a="1"))
    exported["metadata"]["annotations"] = {"crossplane.io/external-name": "it"}
    apply(refold, exported)
    metadata = cluster.get(at(ns))["metadata"]
    assert metadata["uid"] == before["metadata"]["uid"]
    assert "refold-log" in metadata["annotations"]


def test_an_object_can_be_only_observed(refold, cluster, ns, between):
    cluster.call("POST", at(ns, ""), config_map(ns, a="theirs"))
    apply(refold, wrap(plain("v1", "ConfigMap", ns), managementPolicies=["Observe"]))
    seen = refold.get("object.kubernetes", "it")["status"]["atProvider"]["manifest"]
    assert seen["data"] == {"a": "theirs"}
    refold.run("delete", "object.kubernetes", "it")
    assert not between.writes


@pytest.mark.sampled(1)
@pytest.mark.parametrize("verb", ["create", "update", "delete"])
def test_no_write_hits_an_object_that_has_just_taken_the_name(refold, cluster, ns, between, verb):
    if verb != "create":
        apply(refold, wrap(config_map(ns, a="1")))

    def take_the_name(call):
        if call.writes:
            between.before = lambda _call: None
            cluster.request("DELETE", at(ns))
            cluster.call("POST", at(ns, ""), config_map(ns, a="theirs"))

    between.before = take_the_name
    if verb == "delete":
        refold.run("delete", "object.kubernetes", "it")
    else:
        assert "exists already" in apply(refold, wrap(config_map(ns, a="2")), status=1).stderr
    live = cluster.get(at(ns))
    assert live["data"] == {"a": "theirs"}
    assert "annotations" not in live["metadata"]


@pytest.mark.sampled(0)
def test_a_delete_waits_for_finalizers(refold, cluster, ns):
    apply(refold, wrap(config_map(ns)))
    cluster.call("PATCH", at(ns), {"metadata": {"finalizers": ["example.org/hold"]}})
    refold.run("delete", "object.kubernetes", "it", "--timeout", "500ms", status=1)
    assert cluster.get(at(ns))["metadata"]["deletionTimestamp"]
    assert refold.resources()
    cluster.call("PATCH", at(ns), {"metadata": {"finalizers": None}})
    sweep(refold)
    assert not refold.resources()


def test_mistakes_are_refused_in_one_line(refold, cluster, ns):
    mistakes = {
        "dtaa": plain("v1", "ConfigMap", ns, "a", dtaa={"a": "1"}),
        "has no Deploymnet in apps/v1": plain("apps/v1", "Deploymnet", ns),
        "did you mean apps/v1?": plain("apps/v2", "Deployment", ns),
        "give it a metadata.namespace": plain("v1", "ConfigMap", None),
        "RFC 1123": plain("v1", "ConfigMap", ns, "a?b#c"),
    }
    objects = [wrap(each, f"m{number}") for number, each in enumerate(mistakes.values())]
    lines = apply(refold, *objects, status=1).stderr.splitlines()
    for number, words in enumerate(mistakes):
        assert any(f"Object/m{number}" in line and words in line for line in lines), lines
    assert not cluster.get(at(ns, ""))["items"]
    assert "unknown" not in refold.run("history", "--type", "Responded").stdout
    refold.run("delete", "-f", "-", stdin=text_of(objects))


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ({"kind": "ConfigMap"}, "manifest.apiVersion: expected"),
        ({"apiVersion": "apps/../v1", "kind": "Deployment"}, "manifest.apiVersion: expected"),
        ({"apiVersion": "v1"}, "manifest.kind: expected"),
        (config_map("a", "../secrets/b"), "manifest.metadata.name: expected"),
        (plain("v1", "Secret", "a", stringdata={"a": "b"}), "a Secret has no field stringdata"),
        ("text", "manifest: expected a Kubernetes object"),
    ],
)
def test_a_manifest_that_names_no_object_is_refused_offline(refold, manifest, words):
    assert (
        words in refold.run("validate", "-f", "-", stdin=text_of([wrap(manifest)]), status=2).stderr
    )


def test_the_word_object_means_that_of_s3_until_the_log_has_another(refold):
    assert "s3.aws.upbound.io" in refold.run("explain", "object").stdout
    refold.run("init")
    refold.run("get", "objects")
    assert "drift goes unseen" not in refold.run("explain", "object.kubernetes").stdout


@pytest.mark.sampled(0)
def test_a_custom_resource_waits_for_its_crd_and_goes_with_it(refold, cluster, ns):
    new, path = f"{ns}-new", at(f"{ns}-new", "it", "widgets", "/apis/example.org/v1")
    widget = wrap(plain("example.org/v1", "Widget", new, spec={"version": "1.10"}))
    apply(refold, widget, wrap(WIDGETS, "crd"), wrap(plain("v1", "Namespace", None, new), "ns"))
    for change in ({"version": "1.1"}, {"version": None}):
        cluster.call("PATCH", path, {"spec": change})
        sweep(refold)
        assert cluster.get(path)["spec"] == {"version": "1.10"}

    unserved = [{"op": "replace", "path": "/spec/versions/0/served", "value": False}]
    crd = f"{CRDS}/widgets.example.org"
    cluster.call("PATCH", crd, unserved, "application/json-patch+json")
    wait_until(lambda: not cluster.get("/apis/example.org/v1"), "discovery to drop the kind")
    stuck = refold.run("delete", "object.kubernetes", "it", "--timeout", "500ms", status=1)
    assert "doesn't serve it" in stuck.stderr
    cluster.call("DELETE", crd)
    wait_until(lambda: not cluster.get(crd), "the CRD to go")
    refold.run("delete", "object.kubernetes", "it")


@pytest.mark.sampled(0)
def test_only_the_apis_own_answer_proves_absence(refold, cluster, ns, between):
    apply(refold, wrap(config_map(ns)))
    not_found = {"kind": "Status", "status": "Failure", "reason": "NotFound", "code": 404}
    for answer in ((404, "<html>no route</html>"), (404, not_found), (200, "<html>log in</html>")):
        between.before = lambda call, answer=answer: answer if call.path == at(ns) else None
        refold.run("delete", "object.kubernetes", "it", "--timeout", "300ms", status=1)
        assert refold.resources()
    between.before = lambda _call: None
    refold.run("delete", "object.kubernetes", "it")
    assert not cluster.get(at(ns))


def test_another_cluster_at_the_same_address_proves_nothing(refold, cluster, ns, between):
    apply(refold, wrap(config_map(ns)))
    worker = refold.start("worker", "--poll", "100ms")
    seen = len(between.calls)
    wait_until(lambda: any(call.path == at(ns) for call in between.calls[seen:]), "a sweep")

    def as_another_cluster(call):
        if call.path.endswith("/kube-system"):
            return 200, {"kind": "Namespace", "metadata": {"name": "kube-system", "uid": "other"}}
        details = {"name": "it", "kind": "configmaps"}
        status = {"kind": "Status", "reason": "NotFound", "code": 404, "details": details}
        return (404, status) if call.path == at(ns) else None

    between.before = as_another_cluster

    def is_held():
        synced = condition(refold.get("object.kubernetes", "it"), "Synced")
        return "the credentials are for cluster other" in synced.get("message", "")

    wait_until(is_held, "the hold")
    worker.stop()
    refold.run("delete", "object.kubernetes", "it", status=1)
    assert len(between.writes) == 1
    assert refold.resources()


def provider_config(name, kubeconfig):
    secret = plain("v1", "Secret", "default", name, stringData={"config": json.dumps(kubeconfig)})
    ref = {"namespace": "default", "name": name, "key": "config"}
    spec = {"credentials": {"source": "Secret", "secretRef": ref}}
    return secret, plain(
        "kubernetes.crossplane.io/v1alpha1", "ProviderConfig", None, name, spec=spec
    )


def test_a_worker_uses_no_kubeconfig_that_it_was_not_given(refold, cluster, ns):
    refold.env["KUBECONFIG"] = refold.env.pop("REFOLD_KUBECONFIG")
    (refold.home / ".kube").mkdir()
    (refold.home / ".kube/config").write_text(cluster.kubeconfig.read_text())
    assert "use --kubeconfig FILE" in apply(refold, wrap(config_map(ns)), status=1).stderr
    assert not cluster.get(at(ns))
    apply(refold, wrap(config_map(ns)), flags=["--kubeconfig", cluster.kubeconfig])
    assert cluster.url in refold.run("doctor", "--kubeconfig", cluster.kubeconfig).stdout


def test_provider_configs_with_a_token_and_a_certificate(refold, cluster, ns):
    del refold.env["REFOLD_KUBECONFIG"]
    by_token = provider_config("default", cluster.kubeconfig_value({"token": TOKENS["refold"]}))
    secret, config = provider_config("tls", cluster.kubeconfig_value(cluster.certificate_user()))
    config |= {"apiVersion": "kubernetes.m.crossplane.io/v1alpha1", "kind": "ClusterProviderConfig"}
    ref = {"kind": "ClusterProviderConfig", "name": "tls"}
    namespaced = wrap(config_map(ns, "b"), providerConfigRef=ref)
    namespaced["apiVersion"] = config["apiVersion"]
    namespaced["metadata"]["namespace"] = ns
    apply(refold, *by_token, secret, config, wrap(config_map(ns, "a")), namespaced)
    assert cluster.get(at(ns, "a"))
    assert cluster.get(at(ns, "b"))
    assert TOKENS["refold"] not in refold.run("history", "-o", "json").stdout


@pytest.mark.sampled(0)
def test_injected_identity_is_the_pods_service_account(refold, cluster, ns, tmp_path):
    del refold.env["REFOLD_KUBECONFIG"]
    (tmp_path / "token").write_text(TOKENS["refold"])
    (tmp_path / "ca.crt").write_text(cluster.ca)
    refold.env |= {
        "KUBERNETES_SERVICE_HOST": "127.0.0.1",
        "KUBERNETES_SERVICE_PORT": str(cluster.port),
        "REFOLD_SERVICE_ACCOUNT_DIR": str(tmp_path),
    }
    assert "--kubeconfig in-cluster" in apply(refold, wrap(config_map(ns)), status=1).stderr
    apply(refold, wrap(config_map(ns)), flags=["--kubeconfig", "in-cluster"])
    spec = {"credentials": {"source": "InjectedIdentity"}}
    config = plain(
        "kubernetes.crossplane.io/v1alpha1", "ProviderConfig", None, "default", spec=spec
    )
    apply(refold, config, wrap(config_map(ns, a="1")))
    assert cluster.get(at(ns))["data"] == {"a": "1"}


def test_only_the_operators_kubeconfig_may_run_a_plugin(refold, cluster, ns, tmp_path):
    version, runs = "client.authentication.k8s.io/v1", tmp_path / "runs"
    output = {
        "apiVersion": version,
        "kind": "ExecCredential",
        "status": {"token": TOKENS["refold"]},
    }
    script = f"echo run >> {runs}; echo '{json.dumps(output)}'"
    user = {"exec": {"apiVersion": version, "command": "sh", "args": ["-c", script]}}
    user["exec"]["interactiveMode"] = "Never"
    theirs = wrap(config_map(ns, "theirs"), "theirs", providerConfigRef={"name": "theirs"})
    config = provider_config("theirs", cluster.kubeconfig_value(user))
    assert "exec" in apply(refold, *config, theirs, status=1).stderr
    assert not runs.exists()
    refold.run("delete", "object.kubernetes", "theirs")

    refold.env["REFOLD_KUBECONFIG"] = str(cluster.write_kubeconfig(user))
    apply(refold, *(wrap(config_map(ns, name), name) for name in "abc"))
    assert len(cluster.get(at(ns, ""))["items"]) == 3
    assert len(runs.read_text().split()) <= 2


@pytest.mark.sampled(0)
def test_a_worker_renews_a_plugins_token_when_it_is_refused(refold, cluster, ns, between, tmp_path):
    version, runs = "client.authentication.k8s.io/v1beta1", tmp_path / "runs"
    output = {"apiVersion": version, "kind": "ExecCredential", "status": {"token": "any"}}
    script = f"echo run >> {runs}; echo '{json.dumps(output)}'"
    user = {"exec": {"apiVersion": version, "command": "sh", "args": ["-c", script]}}
    apply(refold, wrap(config_map(ns, a="1")))
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.write_kubeconfig(user, server=between.url))
    worker = refold.start("worker", "--poll", "100ms")
    seen = len(between.calls)
    wait_until(lambda: any(call.path == at(ns) for call in between.calls[seen:]), "a sweep")
    between.before = lambda _call: (401, "") if len(runs.read_text().split()) < 2 else None
    cluster.call("PATCH", at(ns), {"data": {"a": "2"}})
    wait_until(lambda: len(runs.read_text().split()) == 2, "the plugin to run again")
    wait_until(lambda: cluster.get(at(ns))["data"] == {"a": "1"}, "the repair")
    worker.stop()


@pytest.mark.sampled(0)
def test_only_an_orphan_is_forgotten_when_its_cluster_is_gone(refold, cluster, ns):
    apply(refold, wrap(config_map(ns)))
    gone = cluster.write_kubeconfig({"token": "any"}, server="https://127.0.0.1:1")
    refold.env["REFOLD_KUBECONFIG"] = str(gone)
    refold.run("delete", "object", "it", "--timeout", "1s", status=1)
    assert refold.resources()
    apply(refold, wrap(config_map(ns), deletionPolicy="Orphan"), flags=["--timeout=1s"], status=1)
    refold.run("delete", "object", "it")
    assert not refold.resources()
    assert cluster.get(at(ns))


def bind(cluster, ns, role):
    """Makes a ServiceAccount that has only this role, and gives its `user` entry."""
    subjects = [{"kind": "ServiceAccount", "name": "worker", "namespace": ns}]
    role_ref = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": ns}
    binding = plain(role["apiVersion"], "ClusterRoleBinding", None, ns)
    cluster.apply(
        role | {"metadata": {"name": ns}},
        binding | {"subjects": subjects, "roleRef": role_ref},
        plain("v1", "ServiceAccount", ns, "worker"),
    )
    return cluster.service_account_user(ns, "worker")


def role_for(refold, *manifests):
    done = refold.run("permissions", "--cloud", "kubernetes", "-f", "-", stdin=text_of(manifests))
    return json.loads(done.stdout)


def test_the_printed_role_is_enough_for_a_whole_life(refold, cluster, ns):
    policy = wrap(plain("networking.k8s.io/v1", "NetworkPolicy", ns, spec={"podSelector": {}}), "p")
    both = [policy, wrap(config_map(ns, a="1"))]
    user = bind(cluster, ns, role_for(refold, *both))
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.write_kubeconfig(user))
    apply(refold, *both)
    apply(refold, wrap(config_map(ns, a="2")))
    refold.run("delete", "-f", "-", stdin=text_of(both))
    assert "forbidden" in apply(refold, wrap(plain("v1", "Service", ns)), status=1).stderr


@pytest.mark.sampled(0)
def test_a_cluster_known_by_its_address_survives_other_credentials(refold, cluster, ns):
    role = role_for(refold, wrap(config_map(ns)))
    role["rules"] = [rule for rule in role["rules"] if "resourceNames" not in rule]
    user = bind(cluster, ns, role)
    blind = {"insecure-skip-tls-verify": True, "certificate-authority-data": None}
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.write_kubeconfig(user, **blind))
    assert "can't tell which cluster" in apply(refold, wrap(config_map(ns)), status=1).stderr
    refold.env["REFOLD_KUBECONFIG"] = str(cluster.write_kubeconfig(user))
    apply(refold, wrap(config_map(ns)))
    uid = cluster.get(at(ns))["metadata"]["uid"]

    refold.env["REFOLD_KUBECONFIG"] = str(cluster.kubeconfig)
    apply(refold, wrap(config_map(ns, a="1")))
    # These credentials know the cluster by its uid, so it looks like a move.
    config = provider_config("admin", cluster.kubeconfig_value({"token": TOKENS["refold"]}))
    moved = wrap(config_map(ns, a="1"), providerConfigRef={"name": "admin"})
    moved["metadata"]["annotations"] = {"refold.io/replace": "allow"}
    apply(refold, *config, moved)
    assert cluster.get(at(ns))["metadata"]["uid"] == uid


@pytest.mark.sampled(1)
@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("write", ["create", "update", "adopt", "delete", "orphan"])
def test_a_crash_at_each_write(refold, cluster, ns, between, write, moment):
    policy = {"deletionPolicy": "Orphan"} if write == "orphan" else {}
    if write == "adopt":
        cluster.call("POST", at(ns, ""), config_map(ns, a="1"))
    elif write != "create":
        apply(refold, wrap(config_map(ns, a="1", b="2"), **policy))
    removes = write in ("delete", "orphan")
    words = ["delete"] if removes else ["apply", *["--adopt"] * (write == "adopt")]
    refold.env["REFOLD_CALL_TIMEOUT"] = "2s"
    started = []

    def crash(call):
        if call.writes:
            wait_until(lambda: started, "the process")[0].kill()
        return between.DROP if call.writes else None

    setattr(between, moment, crash)
    text = text_of([wrap(config_map(ns, a="9"), **policy)])
    started.append(refold.start(*words, "-f", "-", stdin=text))
    started[0].wait(-9)
    setattr(between, moment, lambda _call: None)
    survivor = cluster.get(at(ns))
    sweep(refold)

    live = cluster.get(at(ns))
    assert len(refold.resources()) == (not removes)
    if write == "delete":
        assert not live
        return
    assert live["data"] == ({"a": "1", "b": "2"} if write == "orphan" else {"a": "9"})
    assert ("annotations" in live["metadata"]) == (write != "orphan")
    assert not survivor or survivor["metadata"]["uid"] == live["metadata"]["uid"]
