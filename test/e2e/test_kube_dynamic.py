"""Plain objects that Compositions make, and delegated kinds, on a real apiserver."""

# ruff: noqa: F811

import json

import pytest
import yaml

from harness.checks import only
from harness.compositions import VERSION, composition, down, instance, pipeline, up, xrd
from harness.controllers import PAUSED, Controller, crd, provide, run_pods
from harness.functions import functions, passing_on  # noqa: F401
from harness.kubernetes import encode
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.real_functions import real_function
from harness.refold import condition
from harness.secrets import assert_nowhere, revealed
from harness.waiting import wait_until

APP = xrd("App", api="v2")
DEPLOYMENTS = "/apis/apps/v1/deployments"
RELEASES = "/apis/helm.crossplane.io/v1beta1/releases"
SUBNET_GROUPS = "/apis/docdb.aws.upbound.io/v1beta1/subnetgroups"
POOLS = "/apis/ec2.aws.upbound.io/v1beta1/vpcipampools"
HELM = ("--delegate", "helm.crossplane.io")
BRIEFLY = ("--timeout", "2s")  # for an error that refold expects to pass
AWS = ("--delegate", "*.aws.upbound.io")


@pytest.fixture(scope="module")
def crds(cluster):
    cluster.apply(
        crd("helm.crossplane.io", "Release"),
        crd("docdb.aws.upbound.io", "SubnetGroup"),
        crd("ec2.aws.upbound.io", "VPCIpamPool"),
        crd("certs.test", "Certificate", "Namespaced", "v1"),
        crd("certs.test", "Issuer", "Cluster", "v1"),
    )


@pytest.fixture
def namespace(refold, cluster, crds):
    """A new one. refold has the cluster from now on."""
    refold.flags = ("--kubeconfig", cluster.kubeconfig)
    return cluster.namespace()


@pytest.fixture
def pods(cluster):
    with Controller(cluster, run_pods, DEPLOYMENTS):
        yield


@pytest.fixture
def provider(cluster, namespace):
    with Controller(cluster, provide, RELEASES, SUBNET_GROUPS, POOLS):
        yield


def plain(api_version, kind, name=None, **body):
    metadata = {"name": name} if name else {}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **body}


def entry(name, base, *patches, **more):
    return {"name": name, "base": base, "patches": list(patches), **more}


def deployment(**container):
    labels = {"app": "web"}
    containers = [{"name": "web", "image": "web:1", **container}]
    pod = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": pod}
    return plain("apps/v1", "Deployment", "web", spec=spec)


def app(namespace, **spec):
    return instance("App", "shop", {"namespace": namespace}, **spec)


def release(name, spec=None, **fields):
    spec = {"forProvider": {"chart": {"name": "db"}, **fields}, **(spec or {})}
    return plain("helm.crossplane.io/v1beta1", "Release", name, spec=spec)


def shown(refold, kind, name, namespace):
    return json.loads(refold.run("get", kind, name, "-n", namespace, "-o", "json").stdout)


def assert_at_rest(refold):
    before = len(refold.history())
    refold.run("worker", "--once")
    assert {event["type"] for event in refold.history()[before:]} <= {"Swept"}


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("name", "function"),
    [("yaml", None), ("templated-yaml", "go-templating"), ("kcl", "kcl")],
)
@pytest.mark.usefixtures("pods")
def test_the_platform_app(request, refold, cluster, namespace, shared, name, function):
    if function:
        running = real_function(function)
        refold.env["REFOLD_FUNCTIONS"] = (
            f"crossplane-contrib-function-{function}={running.__enter__()}"
        )
        request.addfinalizer(lambda: running.__exit__(None, None, None))
    folder = shared / "upstream/next/platforms/app"
    files = ["xrd.yaml", f"composition-{name}.yaml", "xr-app.yaml"]
    *definitions, composite = (yaml.safe_load((folder / each).read_text()) for each in files)
    composite["metadata"]["namespace"] = namespace
    submit(refold, "apply", *definitions, composite)
    service = only(cluster.get(f"/api/v1/namespaces/{namespace}/services")["items"])
    status = shown(refold, "App", "my-app", namespace)["status"]
    assert (status["address"], status["replicas"]) == (service["spec"]["clusterIP"], 2)
    assert_at_rest(refold)

    composite["spec"]["image"] = "nginx:2"
    submit(refold, "apply", composite)
    deployments = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    pod = only(cluster.get(deployments)["items"])["spec"]["template"]["spec"]
    assert only(pod["containers"])["image"] == "nginx:2"
    submit(refold, "delete", composite)
    assert cluster.get(deployments)["items"] == []


@pytest.mark.usefixtures("pods")
def test_a_composed_deployment_lives_and_is_shown_without_a_cluster(refold, cluster, namespace):
    web = deployment()
    web["metadata"]["namespace"] = "elsewhere"
    patches = (down("spec.size", "spec.replicas"), up("status.availableReplicas", "status.up"))
    definitions = (APP, composition("App", entry("web", web, *patches)))
    submit(refold, "apply", *definitions, app(namespace, size=3))
    path = f"/apis/apps/v1/namespaces/{namespace}/deployments/web"
    assert "ownerReferences" not in cluster.get(path)["metadata"]
    assert shown(refold, "App", "shop", namespace)["status"]["up"] == 3

    cluster.call("PATCH", path, {"spec": {"replicas": 1}})
    refold.run("worker", "--once")
    assert cluster.get(path)["spec"]["replicas"] == 3

    with_cluster, refold.flags = refold.flags, ()
    assert "availableReplicas" in shown(refold, "deployments", "web", namespace)["status"]
    assert "Deployment" in refold.run("trace", "App", "shop", "-n", namespace).stdout
    assert "replicas" in refold.run("why", "Deployment", "web", "-n", namespace).stdout
    refold.run("replay", "--verify")
    assert "replicas" in submit(refold, "plan", app(namespace, size=4)).stdout

    refold.flags = with_cluster
    submit(refold, "delete", app(namespace))
    assert cluster.get(path) is None


@pytest.mark.usefixtures("pods")
def test_a_composed_secret_is_copied_for_the_objects_beside_it(refold, cluster, namespace):
    spec = {"type": "object", "properties": {"word": {"type": "string"}}}
    secret = entry("secret", plain("v1", "Secret", "db"), down("spec.word", "stringData.word"))
    web = entry("web", deployment(envFrom=[{"secretRef": {"name": "db"}}]))
    definitions = (xrd("App", spec=spec, api="v2"), composition("App", secret, web))
    path = f"/api/v1/namespaces/{namespace}/secrets/db"
    for word in ("first-password", "second-password"):
        submit(refold, "apply", *definitions, app(namespace, word=word))
        assert cluster.get(path)["data"] == {"word": encode(word)}
        assert_nowhere(refold, word)
    assert revealed(refold, "db", "-n", namespace) == {"word": b"second-password"}

    cluster.call("DELETE", path)
    refold.run("worker", "--once")
    assert cluster.get(path)["data"] == {"word": encode("second-password")}
    submit(refold, "apply", composition("App", web))
    assert cluster.get(path) is None


def test_a_function_observes_a_crds_object_once_it_is_there(refold, cluster, namespace, functions):
    def answer(request):
        wanted = {
            "cert": plain("certs.test/v1", "Certificate", "web", spec={"days": 30}),
            "secret": plain("v1", "Secret", "key", data={"key": "/wD+"}),
        }
        seen = request["observed"].get("resources", {})
        resources = {
            name: {"resource": each, "ready": "READY_TRUE" if name in seen else "READY_FALSE"}
            for name, each in wanted.items()
        }
        return passing_on(request, desired={"resources": resources})

    server = functions("certs", answer)
    refold.env["REFOLD_FUNCTIONS"] = server.setting
    submit(refold, "apply", APP, pipeline("App", "certs"), app(namespace))
    path = f"/apis/certs.test/v1/namespaces/{namespace}/certificates/web"
    status = {"conditions": [{"type": "Issued", "status": "True"}], "warnings": ["old"]}
    live = cluster.call("PATCH", f"{path}/status", {"status": status})
    refold.run("worker", "--once")
    observed = [call["observed"].get("resources", {}) for call in server.calls]
    assert observed[-1].keys() == {"cert", "secret"}
    assert observed[-1]["cert"]["resource"]["status"] == status
    uids = {each["cert"]["resource"]["metadata"].get("uid") for each in observed if "cert" in each}
    assert uids == {live["metadata"]["uid"]}
    assert cluster.get(f"/api/v1/namespaces/{namespace}/secrets/key")["data"] == {"key": "/wD+"}

    taken = xrd("Certificate", api="v2", group="certs.test")
    taken["metadata"]["name"] = "certificates.certs.test"
    assert "is there; delete that" in submit(refold, "apply", taken, status=1).stderr
    submit(refold, "delete", app(namespace))
    assert cluster.get(path) is None


@pytest.mark.sampled(1)
@pytest.mark.parametrize(
    ("base", "said"),
    [
        (plain("v1", "Namespace", "mine"), "only namespaced"),
        (plain("certs.test/v1", "Issuer", "mine"), "cluster-scoped"),
        (plain("certs.test/v1", "Certifcate"), "Certifcate"),
        (plain("v1", "ConfigMap", dta={"a": "b"}), "dta"),
    ],
    ids=["Namespace", "Issuer", "kind", "field"],
)
def test_what_cant_be_composed_is_held(refold, cluster, namespace, base, said):
    definitions = (APP, composition("App", entry("one", base)))
    assert (
        said
        in submit(refold, "apply", *definitions, app(namespace), flags=BRIEFLY, status=1).stderr
    )
    assert cluster.get("/api/v1/namespaces/mine") is None
    assert cluster.get("/apis/certs.test/v1/issuers/mine") is None
    submit(refold, "delete", app(namespace))


def test_a_cluster_scoped_composite_makes_a_namespace_and_fills_it(refold, cluster, namespace):
    name = f"{namespace}-team"
    role = plain("rbac.authorization.k8s.io/v1", "Role", "team:read", rules=[])
    role["metadata"]["namespace"] = name
    entries = (
        entry("space", plain("v1", "Namespace", name)),
        entry("role", role, readinessChecks=[{"type": "None"}]),
    )
    submit(refold, "apply", xrd("XApp"), composition("XApp", *entries), instance("XApp", "team"))
    assert cluster.get(f"/apis/rbac.authorization.k8s.io/v1/namespaces/{name}/roles/team:read")
    assert shown(refold, "Role", "team:read", name)["apiVersion"] == role["apiVersion"]
    held = submit(refold, "apply", composition("XApp", entries[1]), status=1)
    assert "everything in the namespace" in held.stderr


def test_a_secret_in_a_plain_object_stays_sealed(refold, cluster, namespace):
    spec = {"type": "object", "properties": {"word": {"type": "string", "format": "password"}}}
    config = entry("map", plain("v1", "ConfigMap", "app"), down("spec.word", "data.word"))
    definitions = (xrd("App", spec=spec, api="v2"), composition("App", config))
    submit(refold, "apply", *definitions, app(namespace, word="open-sesame-1"))
    data = cluster.get(f"/api/v1/namespaces/{namespace}/configmaps/app")["data"]
    assert data == {"word": "open-sesame-1"}
    assert_at_rest(refold)
    assert_nowhere(refold, data["word"])


@pytest.mark.sampled(0)
def test_a_delegated_object_is_awaited_until_it_is_ready(refold, cluster, namespace):
    wanted = plain("certs.test/v1", "Certificate", "web", spec={"days": 30})
    wanted["metadata"]["namespace"] = namespace
    flags = ("--delegate", "certs.test")
    assert "pending" in submit(refold, "apply", wanted, flags=flags + BRIEFLY, status=1).stdout
    status = {"conditions": [{"type": "Ready", "status": "True"}]}
    path = f"/apis/certs.test/v1/namespaces/{namespace}/certificates/web"
    cluster.call("PATCH", f"{path}/status", {"status": status})
    submit(refold, "apply", wanted)
    refold.run("delete", "certificate", "web", "-n", namespace)
    assert cluster.get(path) is None


@pytest.mark.sampled(0)
def test_an_export_adopts_what_crossplane_composed(refold, cluster, namespace):
    base = plain("certs.test/v1", "Certificate", spec={"days": 30})
    name = {"apiVersion": base["apiVersion"], "kind": base["kind"], "name": "shop-x7k2p"}
    composite = app(namespace, crossplane={"resourceRefs": [name]})
    owner = {"apiVersion": VERSION, "kind": "App", "name": "shop", "uid": "1", "controller": True}
    metadata = {
        "name": name["name"],
        "ownerReferences": [owner],
        "annotations": {"crossplane.io/composition-resource-name": "cert"},
    }
    path = f"/apis/certs.test/v1/namespaces/{namespace}/certificates"
    exported = cluster.call("POST", path, base | {"metadata": metadata})
    made = composition("App", entry("cert", base, readinessChecks=[{"type": "None"}]))
    assert "apply that too" in submit(refold, "apply", APP, made, composite, status=1).stderr
    submit(refold, "apply", composite, exported, flags=("--adopt",))
    assert only(cluster.get(path)["items"])["metadata"]["uid"] == exported["metadata"]["uid"]
    submit(refold, "delete", composite)
    assert cluster.get(path)["items"] == []


@pytest.mark.sampled(0)
def test_the_bridge_leaves_a_secrets_copy_to_the_worker(refold, cluster, namespace, bridged):
    secret = entry("secret", plain("v1", "Secret", "db", stringData={"word": "given"}))
    alone, shop = composition("App", secret), app(namespace)
    bridged.install(APP, alone)
    bridged.start()
    bridged.put(APP, alone)
    bridged.put(shop)
    path = f"/api/v1/namespaces/{namespace}/secrets/db"
    bridged.wait(lambda: cluster.get(path), "the bridge's Secret")

    bridged.stop()  # so that the worker finds the bridge's Secret in its way
    both = composition("App", secret, entry("map", plain("v1", "ConfigMap", "app")))
    bridged.put(both)
    submit(refold, "apply", both, flags=("--no-wait",))
    wait_until(lambda: cluster.get(f"/api/v1/namespaces/{namespace}/configmaps/app"), "the map")
    bridged.start()

    def annotations():
        return (cluster.get(path) or {}).get("metadata", {}).get("annotations", {})

    bridged.wait(lambda: "refold-log" in annotations(), "the worker's Secret")
    bridged.ready(shop)
    assert cluster.get(path)["data"] == {"word": encode("given")}
    assert not [event for event in refold.history() if "Conflict" in json.dumps(event)]
    bridged.remove(shop)
    bridged.gone(shop)
    assert cluster.get(path) is None


@pytest.mark.sampled(0)
def test_a_late_xrd_takes_over_its_kind(refold, cluster, namespace):
    inner = xrd("Inner", api="v2", group="late.test")
    inner["metadata"]["name"] = "inners.late.test"
    outer = composition("App", entry("inner", plain("late.test/v1", "Inner", spec={})))
    held = submit(refold, "apply", APP, outer, app(namespace), flags=BRIEFLY, status=1)
    assert "apply its CompositeResourceDefinition first" in held.stderr

    made = composition("Inner", entry("map", plain("v1", "ConfigMap", "late")))
    made["spec"]["compositeTypeRef"]["apiVersion"] = "late.test/v1"
    submit(refold, "apply", inner, made, app(namespace))
    assert cluster.get(f"/api/v1/namespaces/{namespace}/configmaps/late")


@pytest.mark.usefixtures("provider")
def test_a_delegated_resource_feeds_a_native_one(refold, cluster, cloud, namespace):
    connection = {"writeConnectionSecretToRef": {"name": "db", "namespace": namespace}}
    database = release(namespace, connection)
    source = {"apiVersion": database["apiVersion"], "kind": "Release", "name": namespace}
    flow = {"toField": "tags.db", "from": source, "fieldPath": "status.atProvider.endpoint"}
    word = {"name": "db", "namespace": namespace, "key": "password"}
    users = (
        manifest("sqs.Queue", "jobs", spec={"fieldsFrom": [flow]}),
        manifest("ssm.Parameter", "word", type="SecureString", valueSecretRef=word),
    )
    assert "--delegate" in submit(refold, "apply", database, status=2).stderr

    worker = refold.start("worker", *HELM)
    with_cluster, refold.flags = refold.flags, ()
    wait_until(lambda: refold.run("get", "Delegation", HELM[1], status=None).status == 0, "it")
    submit(refold, "apply", database, *users)
    sqs = cloud.client("sqs")
    tags = sqs.list_queue_tags(QueueUrl=only(sqs.list_queues()["QueueUrls"]))["Tags"]
    assert tags["db"] == f"id-{namespace}.test"
    stored = cloud.client("ssm").get_parameter(Name="word", WithDecryption=True)["Parameter"]
    assert stored["Value"] == f"word-of-id-{namespace}"
    assert_nowhere(refold, stored["Value"])
    resource = refold.get("release.helm.crossplane.io", namespace)
    assert resource["status"]["atProvider"]["id"] == f"id-{namespace}"
    assert resource["metadata"]["annotations"][EXTERNAL_NAME] == f"id-{namespace}"
    worker.stop()

    refold.flags = with_cluster
    assert_at_rest(refold)
    submit(refold, "delete", database, *users)
    assert cluster.get(f"{RELEASES}/{namespace}") is None


@pytest.mark.usefixtures("provider")
def test_references_go_both_ways(refold, cluster, proxy, namespace):
    network = (
        manifest("ec2.VPC", "net", cidrBlock="10.0.0.0/16"),
        manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "net"}),
    )
    source = {"apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": "VPC", "name": "net"}
    flow = {"toField": "tags.vpc", "from": source, "fieldPath": "status.atProvider.id"}
    group = manifest(
        "docdb.SubnetGroup",
        namespace,
        spec={"fieldsFrom": [flow]},
        subnetIdsRefs=[{"name": "a"}],
    )
    assert "Subnet/a doesn't exist" in submit(refold, "apply", group, flags=AWS, status=1).stderr
    planned = submit(refold, "plan", *network, group).stdout
    assert "(known after Subnet/a)" in planned
    submit(refold, "apply", *network, group)
    names = (("VPC", "net"), ("Subnet", "a"))
    vpc, subnet = (refold.get(*each)["status"]["atProvider"]["id"] for each in names)
    fields = {"region": "us-east-1", "subnetIds": [subnet], "tags": {"vpc": vpc}}
    assert cluster.get(f"{SUBNET_GROUPS}/{namespace}")["spec"] == {"forProvider": fields}
    submit(refold, "delete", *network, group)
    deletes = [e["resource"] for e in refold.history() if e["type"] == "Deleted"]
    assert [key.split(".")[0] for key in deletes] == ["subnetgroup", "subnet", "vpc"]

    pool = manifest("ec2.VPCIpamPool", namespace, labels={"use": "test"})
    pooled = manifest(
        "ec2.VPC",
        "pooled",
        cidrBlock="10.1.0.0/16",
        ipv4IpamPoolIdSelector={"matchLabels": {"use": "test"}},
    )
    submit(refold, "apply", pool, pooled)
    assert proxy.calls_to("CreateVpc")[-1].params["Ipv4IpamPoolId"] == f"id-{namespace}"


@pytest.mark.usefixtures("provider")
@pytest.mark.sampled(0)
def test_a_controllers_error_is_shown_and_an_edit_mends_it(refold, namespace):
    failed = submit(
        refold, "apply", release(namespace, refuse="no such chart"), flags=HELM + BRIEFLY, status=1
    )
    assert "no such chart" in failed.stderr
    submit(refold, "apply", release(namespace))
    assert condition(refold.get("Release", namespace), "Synced")["status"] == "True"


@pytest.mark.usefixtures("provider")
def test_a_delegated_resource_is_guarded_as_if_it_held_data(refold, cluster, namespace):
    path = f"{RELEASES}/{namespace}"
    selector = {"matchControllerRef": True}
    kept = entry(
        "kept", release(f"{namespace}-kept", {"deletionPolicy": "Orphan"}, dbSelector=selector)
    )
    whole = composition("XApp", entry("db", release(namespace)), kept)
    submit(refold, "apply", xrd("XApp"), whole, instance("XApp", "shop"), flags=HELM)
    labels = cluster.get(f"{path}-kept")["spec"]["forProvider"]["dbSelector"]["matchLabels"]
    assert labels and labels.items() <= cluster.get(path)["metadata"]["labels"].items()

    assert "approve" in submit(refold, "apply", composition("XApp", kept), status=1).stderr
    assert "deletionTimestamp" not in cluster.get(path)["metadata"]
    submit(refold, "apply", whole)
    submit(refold, "delete", instance("XApp", "shop"))
    assert (cluster.get(path), bool(cluster.get(f"{path}-kept"))) == (None, True)


@pytest.mark.usefixtures("provider")
def test_a_delegated_resource_that_vanished_is_held(refold, cluster, namespace):
    submit(refold, "apply", release(namespace), flags=HELM)
    cluster.kubectl("delete", "release", namespace)
    assert "approve" in refold.run("worker", "--once", status=1).stderr
    assert cluster.get(f"{RELEASES}/{namespace}") is None
    refold.run("approve", "Release", namespace)
    assert cluster.get(f"{RELEASES}/{namespace}")


@pytest.mark.parametrize(
    ("api_version", "kind", "said"),
    [
        (VERSION, "Iner", "did you mean Inner?"),
        ("test.exampel.org/v1", "Inner", f"did you mean {VERSION}?"),
        ("test.example.com/v1", "Inner", "did you mean the group test.example.org?"),
        ("v1", "Deployment", "did you mean the group apps?"),
        ("apps/v1", "Service", "did you mean the apiVersion v1?"),
        ("networking.k8s.oi/v1", "Ingress", "did you mean the group networking.k8s.io?"),
        ("helm.crosplane.io/v1beta1", "Release", "not quite helm.crossplane.io"),
    ],
)
def test_a_mistyped_kind_or_group_is_refused_without_a_cluster(refold, api_version, kind, said):
    made = composition("App", entry("one", plain(api_version, kind)))
    refused = submit(refold, "apply", APP, xrd("Inner", api="v2"), made, flags=HELM, status=2)
    assert said in refused.stderr


def test_a_crds_kind_may_share_its_name(refold):
    bases = (plain("serving.knative.dev/v1", "Service"), plain("test.operator.io/v1", "App"))
    submit(refold, "apply", APP, composition("App", *(entry(each["kind"], each) for each in bases)))


def test_apply_doesnt_wait_out_what_the_cluster_lacks(refold, cluster, namespace):
    bases = (plain("certs.test/v1", "Certifcate"), plain("v1", "ConfigMap"))
    made = composition("App", *(entry(each["kind"], each) for each in bases))
    said = submit(refold, "apply", APP, made, app("nowhere"), status=1).stderr
    assert "no Certifcate in certs.test/v1" in said
    assert '"nowhere" not found' in said
    assert "timed out" not in said


def job(image):
    pod = {"restartPolicy": "Never", "containers": [{"name": "run", "image": image}]}
    base = plain("batch/v1", "Job", "run", spec={"template": {"spec": pod}})
    return composition("App", entry("job", base, readinessChecks=[{"type": "None"}]))


def assert_job_is_replaced_on_approval(refold, cluster, namespace):
    def image():
        live = cluster.get(f"/apis/batch/v1/namespaces/{namespace}/jobs/run")
        return only(live["spec"]["template"]["spec"]["containers"])["image"]

    submit(refold, "apply", APP, job("run:1"), app(namespace))
    invalid = submit(refold, "apply", job(""), app(namespace), status=1).stderr
    assert "image: Required value" in invalid
    assert "approve" not in invalid
    for approves in (False, True):
        held = submit(refold, "apply", job("run:2"), app(namespace), status=1).stderr
        assert "refuses to change spec.template in place" in held
        assert f"refold approve Job run -n {namespace}" in held
        assert image() == "run:1"
        if not approves:
            submit(refold, "apply", job("run:1"), app(namespace))
    refold.run("approve", "App", "shop", "-n", namespace)
    assert image() == "run:2"
    submit(refold, "apply", job("run:3"), app(namespace), status=1)
    assert image() == "run:2"


def test_an_immutable_edit_replaces_the_object_once_approved(refold, cluster, namespace):
    assert_job_is_replaced_on_approval(refold, cluster, namespace)


@pytest.mark.sampled(0)
@pytest.mark.usefixtures("fleet")
def test_a_kafka_worker_replaces_for_a_client_without_a_cluster(refold, cluster, namespace):
    worker = refold.start("worker")
    refold.flags = ()
    assert_job_is_replaced_on_approval(refold, cluster, namespace)
    worker.stop()


def test_replace_allow_covers_a_refused_edit_unless_it_loses_data(refold, cluster, namespace):
    def apply(kind, spec, status=0):
        wanted = plain("v1", kind, "it", spec=spec)
        wanted["metadata"] |= {
            "namespace": namespace,
            "annotations": {"refold.io/replace": "allow"},
        }
        return submit(refold, "apply", wanted, flags=("--delegate", "v1"), status=status).stderr

    path = f"/api/v1/namespaces/{namespace}/services/it"
    for address in ("10.0.0.5", "10.0.0.6"):
        apply("Service", {"clusterIP": address, "ports": [{"port": 80}]})
        assert cluster.get(path)["spec"]["clusterIP"] == address
    said = apply("Service", {"clusterIP": "10.9.9.9", "ports": [{"port": 80}]}, status=1)
    assert "not in the valid range" in said
    assert cluster.get(path)["spec"]["clusterIP"] == "10.0.0.6"

    claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    apply("PersistentVolumeClaim", claim)
    said = apply("PersistentVolumeClaim", claim | {"accessModes": ["ReadWriteMany"]}, status=1)
    assert "its volume's data" in said
    live = cluster.get(f"/api/v1/namespaces/{namespace}/persistentvolumeclaims/it")
    assert "deletionTimestamp" not in live["metadata"]


def test_stated_finalizers_reach_the_object(refold, cluster, namespace):
    base = plain("v1", "ConfigMap", "app")
    path = f"/api/v1/namespaces/{namespace}/configmaps/app"
    for finalizers in (["certs.test/cascade"], []):
        base["metadata"]["finalizers"] = finalizers
        submit(refold, "apply", APP, composition("App", entry("map", base)), app(namespace))
        assert cluster.get(path)["metadata"].get("finalizers", []) == finalizers
        assert_at_rest(refold)


@pytest.mark.sampled(0)
def test_a_wait_names_the_finalizers_that_keep_an_object(refold, cluster, namespace):
    wanted = plain("v1", "ConfigMap", "app")
    wanted["metadata"] |= {"namespace": namespace, "finalizers": ["certs.test/typo"]}
    path = f"/api/v1/namespaces/{namespace}/configmaps/app"
    submit(refold, "apply", wanted, flags=("--delegate", "v1"))
    cluster.call("DELETE", path)
    for verb in ("apply", "delete"):
        said = submit(refold, verb, wanted, flags=BRIEFLY, status=1).stderr
        assert 'its finalizers ["certs.test/typo"]' in said
    cluster.call("PATCH", path, {"metadata": {"finalizers": None}})
    submit(refold, "delete", wanted)


@pytest.mark.usefixtures("provider")
@pytest.mark.sampled(0)
def test_a_pause_reaches_the_controller_and_ends_before_a_deletion(refold, cluster, namespace):
    def made(paused, **fields):
        base = release(namespace, **fields)
        base["metadata"]["annotations"] = {PAUSED: "true"} if paused else {}
        return composition("XApp", entry("db", base))

    path, shop = f"{RELEASES}/{namespace}", instance("XApp", "shop")
    submit(refold, "apply", xrd("XApp"), made(False), shop, flags=HELM)
    submit(refold, "apply", made(True, size=2))
    live = cluster.get(path)
    assert live["metadata"]["annotations"][PAUSED] == "true"
    assert "size" not in live["spec"]["forProvider"]
    assert_at_rest(refold)
    submit(refold, "apply", made(False, size=2))
    live = cluster.get(path)
    assert PAUSED not in live["metadata"]["annotations"]
    assert live["spec"]["forProvider"]["size"] == 2

    submit(refold, "apply", made(True))
    submit(refold, "delete", shop, status=1)
    assert "deletionTimestamp" not in cluster.get(path)["metadata"]
    submit(refold, "apply", made(False))
    refold.run("worker", "--once")
    assert cluster.get(path) is None
