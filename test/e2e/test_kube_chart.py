"""The Helm chart, on a real apiserver. No kubelet runs, so processes stand in for its containers."""

import json
import re
import subprocess
import urllib.request
from contextlib import suppress

import pytest
import yaml

from harness import ROOT
from harness.compositions import GROUP, instance, pipeline, xrd
from harness.functions import passing_on
from harness.manifests import manifest
from harness.ports import HOST, free_port
from harness.programs import conda_bin
from harness.waiting import wait_until

CLUSTER = {"audit": True}
CHART = ROOT / "docs/deploy/chart"
EXAMPLE = ROOT / "docs/deploy/example.yaml"
LEAST = {"image": {"repository": "refold"}, "log": "kafka://kafka:9092/infra"}


@pytest.fixture
def helm(tmp_path):
    def run(*words, values=None, kubeconfig="/dev/null", check=True):
        done = subprocess.run(
            [conda_bin("helm") / "helm", *words, "--values", "-"],
            input=json.dumps(values or {}),
            env={"HOME": str(tmp_path), "KUBECONFIG": str(kubeconfig)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    return run


def rendered(helm, **values):
    text = helm("template", "refold", CHART, values=LEAST | values).stdout
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text)}


def test_the_chart_passes_lint_and_keeps_up_with_refold(helm, refold):
    helm("lint", "--strict", CHART, "--values", EXAMPLE)
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["appVersion"] in refold.run("--version").stdout.split()
    groups = {name.partition(".")[2] for name in refold.run("crds", "-o", "name").stdout.split()}
    assert yaml.safe_load((CHART / "groups.yaml").read_text())["groups"] == sorted(groups)


def test_by_default_there_are_only_workers_with_no_access_to_the_cluster(helm):
    made = rendered(helm)
    kinds = "Deployment HorizontalPodAutoscaler PodDisruptionBudget Service ServiceAccount"
    assert sorted(made) == [(kind, "refold-worker") for kind in kinds.split()]
    deployment = made["Deployment", "refold-worker"]["spec"]
    assert "replicas" not in deployment
    pod = deployment["template"]["spec"]
    assert pod["automountServiceAccountToken"] is False
    assert [each["name"] for each in pod["volumes"]] == ["secrets", "cache"]


def test_a_fixed_number_of_workers_has_no_autoscaler(helm):
    made = rendered(helm, worker={"replicas": 3, "maxReplicas": 3})
    assert made["Deployment", "refold-worker"]["spec"]["replicas"] == 3
    assert ("HorizontalPodAutoscaler", "refold-worker") not in made


def test_workers_are_given_the_queue_of_changes(helm):
    url = "https://sqs.us-east-1.amazonaws.com/123456789012/changes"
    pod = rendered(helm, worker={"changesQueue": url})["Deployment", "refold-worker"]["spec"]
    assert f"--changes-queue={url}" in pod["template"]["spec"]["containers"][0]["args"]


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"bridge": {"enable": True}}, "enable"),
        ({"worker": {"cluster": {"namespace": ["shop"]}}}, "namespace"),
        ({"worker": {"cluster": {"delegate": ["*"]}}}, "delegate"),
        ({"functions": [{"name": "f"}]}, "image"),
        ({"worker": {"changesQueue": "arn:aws:sqs:us-east-1:123456789012:q"}}, "changesQueue"),
        ({"log": "/var/log"}, "log"),
    ],
)
def test_a_mistake_in_the_values_is_refused_by_name(helm, values, named):
    refusal = helm("template", CHART, values=LEAST | values, check=False)
    assert refusal.returncode
    assert named in refusal.stderr


class Release:
    """The example's values, installed in a new namespace."""

    def __init__(self, cluster, helm, **values):
        self.cluster, self.namespace = cluster, cluster.namespace()
        level = {"pod-security.kubernetes.io/warn": "restricted"}
        cluster.call(
            "PATCH", f"/api/v1/namespaces/{self.namespace}", {"metadata": {"labels": level}}
        )
        words = ["install", "refold", CHART, "-n", self.namespace, "--values", EXAMPLE]
        self.warnings = helm(*words, values=values, kubeconfig=cluster.own_kubeconfig).stderr

    def get(self, prefix, plural, role):
        return self.cluster.get(f"{prefix}/namespaces/{self.namespace}/{plural}/refold-{role}")

    def pod(self, role):
        return self.get("/apis/apps/v1", "deployments", role)["spec"]["template"]

    def user(self, role):
        return (
            f"system:serviceaccount:{self.namespace}:{self.pod(role)['spec']['serviceAccountName']}"
        )

    def may(self, role, verb, resource, namespace=""):
        resource, _, group = resource.partition(".")
        asked = {"verb": verb, "resource": resource, "group": group, "namespace": namespace}
        review = {"spec": {"user": self.user(role), "resourceAttributes": asked}}
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return self.cluster.call("POST", path, review)["status"]["allowed"]

    def run(self, role, refold, addresses=None):
        """Starts the container's command, with folders for its volumes. Returns once it is ready."""
        pod = self.pod(role)["spec"]
        (container,) = pod["containers"]
        port = free_port()
        moved = {f":{container['ports'][0]['containerPort']}": f"{HOST}:{port}"} | (addresses or {})
        volumes = {}
        for mount in container["volumeMounts"]:
            volumes[mount["name"]] = folder = refold.home / role / mount["name"]
            folder.mkdir(parents=True)
            moved[mount["mountPath"]] = str(folder)
        (volumes["secrets"] / "kafka.properties").touch()
        (volumes["secrets"] / "keys").write_text((refold.home / "keys").read_text())
        user = self.cluster.service_account_user(self.namespace, pod["serviceAccountName"])
        (volumes["token"] / "token").write_text(user["token"])
        (volumes["token"] / "ca.crt").write_text(self.cluster.ca)

        def local(text):
            return re.sub("|".join(map(re.escape, moved)), lambda found: moved[found[0]], text)

        env = [f"{each['name']}={local(each['value'])}" for each in container["env"]]
        env += [f"KUBERNETES_SERVICE_HOST={HOST}", f"KUBERNETES_SERVICE_PORT={self.cluster.port}"]
        env += [f"REFOLD_SERVICE_ACCOUNT_DIR={volumes['token']}"]
        process = refold.start(*map(local, container["args"]), under=["env", *env])
        for probe in ("startupProbe", "readinessProbe"):
            url = f"http://{HOST}:{port}{container[probe]['httpGet']['path']}"
            wait_until(lambda url=url: answers(url) or process.status is not None, probe)
        assert process.status is None, str(process)
        return process


def answers(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), opener.open(url):
        return True
    return False


def test_the_example_is_admitted_as_restricted_and_grants_no_more_than_it_says(cluster, helm):
    shop = cluster.namespace()
    release = Release(
        cluster,
        helm,
        worker={"cluster": {"namespaces": [shop], "delegate": ["helm.m.crossplane.io"]}},
        bridge={"writeCRDs": False},
    )
    assert release.warnings == ""
    for role in ("worker", "bridge"):
        selector = release.get("/api/v1", "services", role)["spec"]["selector"]
        assert selector == release.pod(role)["metadata"]["labels"]
    budget = release.get("/apis/policy/v1", "poddisruptionbudgets", "worker")["spec"]
    assert budget["selector"]["matchLabels"] == release.pod("worker")["metadata"]["labels"]
    scaler = release.get("/apis/autoscaling/v2", "horizontalpodautoscalers", "worker")["spec"]
    assert scaler["scaleTargetRef"]["name"] == "refold-worker"
    assert "volumeMounts" not in release.pod("worker")["spec"]["initContainers"][0]

    wait_until(lambda: release.may("worker", "patch", "deployments.apps", shop), "the binding")
    assert release.may("worker", "delete", "releases.helm.m.crossplane.io", shop)
    assert not release.may("worker", "patch", "deployments.apps", "default")
    assert not release.may("worker", "get", "secrets", "default")
    assert release.may("bridge", "patch", "apps.platform.example.org", shop)
    assert not release.may("bridge", "delete", "vpcs.ec2.aws.upbound.io")
    assert not release.may("bridge", "patch", "deployments.apps", shop)
    assert not release.may("bridge", "patch", "customresourcedefinitions.apiextensions.k8s.io")


def test_a_worker_and_a_bridge_need_no_more_than_the_chart_grants(
    cluster, helm, fleet, functions, cloud, bridged
):
    refold, shop = fleet.refold, cluster.namespace()
    release = Release(cluster, helm, log=refold.log, bridge={"groups": [GROUP]})
    (sidecar,) = release.pod("worker")["spec"]["initContainers"]
    address = sidecar["args"][1].removeprefix("--address=")

    def compose(call):
        data = call["observed"]["composite"]["resource"]["spec"]["data"]
        child = {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "made"},
            "data": data,
        }
        return passing_on(
            call, desired={"resources": {"it": {"resource": child, "ready": "READY_TRUE"}}}
        )

    function = functions(sidecar["name"], compose)
    definitions = xrd("App", api="v2", scope="Namespaced"), pipeline("App", sidecar["name"])
    secret = {"name": "credentials", "namespace": shop}
    user = manifest("iam.User", "deployer")
    key = manifest(
        "iam.AccessKey",
        "deployer",
        spec={"writeConnectionSecretToRef": secret},
        userRef={"name": "deployer"},
    )
    for each in (user, key):
        del each["spec"]["forProvider"]["region"]
    refold.run("keys", "generate", "--key-file", refold.home / "keys")
    bridged.install(*definitions, user, key)
    release.run("worker", refold, {address: function.address})
    bridged.process = release.run("bridge", refold)

    bridged.put(*definitions, user, key)
    app = instance("App", "one", {"namespace": shop}, data={"a": "1"})
    bridged.put(app)
    bridged.ready(app, user, key)
    made, written = (
        f"/api/v1/namespaces/{shop}/{each}" for each in ("configmaps/made", "secrets/credentials")
    )
    assert cluster.get(made)["data"] == {"a": "1"}
    assert cluster.get(written)["data"].keys() >= {"username", "password"}
    bridged.wait(lambda: bridged.events(user), "an Event")

    app["spec"]["data"] = {"a": "2"}
    bridged.put(app)
    cluster.call("PATCH", written, {"data": {"password": None}})
    bridged.wait(lambda: cluster.get(made)["data"] == {"a": "2"}, "the edit")
    bridged.wait(lambda: "password" in cluster.get(written)["data"], "the Secret's repair")

    bridged.remove(app, key, user)
    bridged.gone(app, key, user)
    bridged.wait(lambda: not cluster.get(made) and not cluster.get(written), "what they made to go")
    assert cloud.client("iam").list_users()["Users"] == []
    for role in ("worker", "bridge"):
        calls = cluster.audit(release.user(role))
        assert calls
        assert [each["requestURI"] for each in calls if each["responseStatus"]["code"] == 403] == []
