"""eks.ClusterAuth: its token, the renewals, and a ProviderConfig that uses its kubeconfig."""

import base64
import json
from datetime import UTC, datetime, timedelta
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from botocore.auth import SigV4QueryAuth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from harness.cloud import ACCESS_KEY, SECRET_KEY
from harness.kind_cases.eks import CLUSTER
from harness.kubernetes import encode, start_cluster
from harness.manifests import submit
from harness.proxy.replies import error
from harness.refold import condition
from harness.secrets import revealed, spellings
from harness.tasks import REGION
from harness.token_reviews import TokenReviews
from harness.waiting import wait_until

PREFIX = "k8s-aws-v1."
SECRET = {"namespace": "default", "name": "kubeconfig"}


def resource(version, kind, name="shop", **spec):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def eks(kind, secret, name="shop", **fields):
    return resource(
        "eks.aws.upbound.io/v1beta1",
        kind,
        name,
        forProvider={"region": REGION} | fields,
        writeConnectionSecretToRef=SECRET | {"name": secret},
    )


EKS = eks("Cluster", "cluster", **CLUSTER)
AUTH = eks("ClusterAuth", "kubeconfig", clusterNameRef={"name": "shop"})


def signed_at(token):
    """When the token was signed, once botocore has given its URL the same signature."""
    url = urlsplit(base64.urlsafe_b64decode(token.removeprefix(PREFIX) + "==").decode())
    query = parse_qs(url.query)
    time = datetime.strptime(query["X-Amz-Date"][0], "%Y%m%dT%H%M%SZ").replace(tzinfo=UTC)
    host = f"https://sts.{REGION}.amazonaws.com/"
    call = f"{host}?Action=GetCallerIdentity&Version=2011-06-15"
    request = AWSRequest("GET", call, headers={"x-k8s-aws-id": "shop"})
    with patch("botocore.auth.get_current_datetime", return_value=time):
        SigV4QueryAuth(Credentials(ACCESS_KEY, SECRET_KEY), "sts", REGION, 900).add_auth(request)
    assert token.startswith(PREFIX)
    assert url.geturl().startswith(f"{host}?")
    assert query == parse_qs(urlsplit(request.url).query)
    return time


def token_of(refold):
    return yaml.safe_load(revealed(refold, "kubeconfig")["kubeconfig"])["users"][0]["user"]["token"]


def events_of(refold):
    return [event["type"] for event in refold.history("ClusterAuth", "shop")]


@pytest.fixture(autouse=True)
def _any_clock(proxy):
    proxy.max_skew = timedelta(days=1)


def test_a_token_is_sealed_and_is_renewed_only_when_it_is_due(refold, proxy):
    twin = eks("ClusterAuth", "other", "twin", clusterName="shop")
    submit(refold, "apply", EKS, AUTH)
    submit(refold, "apply", twin)
    first, secret = token_of(refold), revealed(refold, "kubeconfig")
    assert secret.pop("kubeconfig")
    assert secret == revealed(refold, "cluster")
    assert secret["clusterCA"].startswith(b"-----BEGIN CERTIFICATE-----\n")

    events = events_of(refold)
    refold.skip(500)
    refold.run("worker", "--once")
    assert (token_of(refold), events_of(refold)) == (first, events)
    refold.skip(101)
    refold.run("worker", "--once")
    assert signed_at(token_of(refold)) - signed_at(first) >= timedelta(minutes=10)
    assert events_of(refold)[len(events) :] == ["Observed"]
    assert condition(refold.get("ClusterAuth", "shop"), "Ready")["status"] == "True"

    shown = json.dumps([refold.history(), refold.resources()])
    assert not [each for each in spellings(first[-40:]) if each in shown]
    submit(refold, "delete", EKS, AUTH, twin)
    assert [call.operation for call in proxy.writes] == ["CreateCluster", "DeleteCluster"]


def test_a_running_worker_renews_on_time(refold):
    submit(refold, "apply", EKS, AUTH)
    first = token_of(refold)
    due = refold.get("ClusterAuth", "shop")["status"]["atProvider"]["nextRefreshTime"]
    refold.skip(int((datetime.fromisoformat(due) - datetime.now(UTC)).total_seconds()) - 2)
    worker = refold.start("worker")
    wait_until(lambda: token_of(refold) != first, "a new token")
    worker.stop()


def test_a_replaced_cluster_gets_a_new_kubeconfig(refold):
    submit(refold, "apply", EKS, AUTH)
    old = revealed(refold, "cluster")["clusterCA"]
    edited = eks("Cluster", "cluster", **CLUSTER | {"roleArn": f"{CLUSTER['roleArn']}2"})
    edited["metadata"]["annotations"] = {"refold.io/replace": "allow"}
    submit(refold, "apply", edited, AUTH)
    new = revealed(refold, "cluster")["clusterCA"]
    assert new != old
    assert base64.b64encode(new) in revealed(refold, "kubeconfig")["kubeconfig"]


def test_a_failing_renewal_holds_up_neither_an_edit_nor_a_deletion(refold, proxy):
    other = eks("Cluster", "second", "second", **CLUSTER)
    twin = eks("ClusterAuth", "other", "twin", clusterName="shop")
    submit(refold, "apply", EKS, other, AUTH)
    submit(refold, "apply", twin)

    def deny_shop(call, act):
        is_denied = call.params["name"] == "shop"
        return error(call, "AccessDeniedException", "Not yours.", 403) if is_denied else act()

    proxy.when("DescribeCluster", times=None).do(deny_shop)
    refold.skip(601)
    submit(refold, "apply", twin, status=1)
    submit(refold, "delete", twin)
    submit(refold, "apply", eks("ClusterAuth", "kubeconfig", clusterName="second"))
    assert b"current-context: second" in revealed(refold, "kubeconfig")["kubeconfig"]


def composite_of(*templates):
    """An XRD, its Composition, and a composite that writes SECRET."""
    definition = resource(
        "apiextensions.crossplane.io/v1",
        "CompositeResourceDefinition",
        "xclusters.example.org",
        group="example.org",
        names={"kind": "XCluster", "plural": "xclusters"},
        versions=[{"name": "v1", "served": True, "referenceable": True}],
    )
    composition = resource(
        "apiextensions.crossplane.io/v1",
        "Composition",
        compositeTypeRef={"apiVersion": "example.org/v1", "kind": "XCluster"},
        resources=[each | {"base": each["base"] | {"metadata": {}}} for each in templates],
    )
    composite = resource("example.org/v1", "XCluster", writeConnectionSecretToRef=SECRET)
    return definition, composition, composite


def test_a_child_may_sign_in_with_what_its_composite_has_written(refold, cloud):
    keys = f"[default]\naws_access_key_id = {ACCESS_KEY}\naws_secret_access_key = {SECRET_KEY}\n"
    credentials = {"source": "Secret", "secretRef": SECRET | {"key": "keys"}}
    config = resource("aws.upbound.io/v1beta1", "ProviderConfig", credentials=credentials)
    user = resource("iam.aws.upbound.io/v1beta1", "User", forProvider={})
    guest = user | {"spec": user["spec"] | {"providerConfigRef": {"name": "shop"}}}
    host = {"name": "host", "base": user, "connectionDetails": [{"name": "keys", "value": keys}]}
    *platform, composite = composite_of(host, {"name": "guest", "base": guest})
    said = submit(refold, "apply", *platform, config, composite, status=1)
    assert "XCluster/shop can't write until this resource is ready" in said.stdout + said.stderr
    submit(refold, "apply", *composite_of(host))
    submit(refold, "apply", *platform, composite)
    assert len(cloud.client("iam").list_users()["Users"]) == 2
    submit(refold, "delete", composite)
    assert cloud.client("iam").list_users()["Users"] == []


def test_a_composite_passes_each_kubeconfig_on(refold, cloud):
    auth = eks("ClusterAuth", "inner", clusterNameSelector={"matchControllerRef": True})
    detail = {"name": "kubeconfig", "fromConnectionSecretKey": "kubeconfig"}
    *platform, composite = composite_of(
        {"name": "cluster", "base": EKS},
        {"name": "auth", "base": auth, "connectionDetails": [detail]},
    )
    submit(refold, "apply", *platform, composite)
    first = token_of(refold)
    refold.skip(601)
    refold.run("worker", "--once")
    assert token_of(refold) != first
    submit(refold, "delete", composite)
    assert cloud.client("eks", REGION).list_clusters()["clusters"] == []


def test_a_period_must_be_a_duration(refold):
    typo = eks("ClusterAuth", "kubeconfig", clusterName="shop", refreshPeriod="10")
    said = refold.run("validate", "-f", "-", stdin=json.dumps(typo), status=2).stderr
    assert "refreshPeriod: expected a duration" in said


@pytest.fixture
def reviews(refold, tmp_path):
    def is_valid(token):
        now = datetime.now(UTC) + timedelta(seconds=int(refold.env.get("CLOCK_AHEAD", 0)))
        return token.startswith(PREFIX) and now - signed_at(token) < timedelta(minutes=15)

    server = TokenReviews(tmp_path, is_valid)
    yield server
    server.close()


def let_the_token_expire(refold):
    """It is renewed first, since an apiserver remembers the tokens that it has just accepted."""
    refold.skip(601)
    submit(refold, "apply", AUTH)
    refold.skip(3600)


def test_objects_reach_the_cluster_with_a_fresh_token(
    refold, proxy, reviews, request, tmp_path_factory
):
    cluster = start_cluster(tmp_path_factory, request, flags=reviews.flags)

    def as_real(_, act):
        reply = act()
        if reply.ok:
            real = {"endpoint": cluster.url, "certificateAuthority": {"data": encode(cluster.ca)}}
            reply.body = json.dumps({"cluster": json.loads(reply.body)["cluster"] | real}).encode()
        return reply

    def settings(value):
        metadata = {"name": "settings", "namespace": "default"}
        manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
        return resource(
            "kubernetes.crossplane.io/v1alpha2",
            "Object",
            forProvider={"manifest": manifest | {"data": {"a": value}}},
            providerConfigRef={"name": "shop"},
        )

    proxy.when("DescribeCluster", times=None).do(as_real)
    path = "/api/v1/namespaces/default/configmaps/settings"
    credentials = {"source": "Secret", "secretRef": SECRET | {"key": "kubeconfig"}}
    config = resource(
        "kubernetes.crossplane.io/v1alpha1", "ProviderConfig", credentials=credentials
    )
    submit(refold, "apply", settings("1"), config, AUTH, EKS)
    assert cluster.get(path)["data"] == {"a": "1"}
    assert "has no credentials" not in refold.run("doctor", status=None).stdout

    let_the_token_expire(refold)
    assert "update" in submit(refold, "plan", settings("2")).stdout
    submit(refold, "apply", settings("2"))
    assert cluster.get(path)["data"] == {"a": "2"}

    let_the_token_expire(refold)
    cluster.call("DELETE", path)
    refold.run("worker", "--once")
    assert cluster.get(path)["data"] == {"a": "2"}

    let_the_token_expire(refold)
    left = []
    proxy.when("DeleteCluster").hold_request(lambda: left.append(cluster.get(path)))
    submit(refold, "delete", EKS, AUTH, config, settings("2"))
    assert left == [None]
    assert refold.resources() == []
    assert reviews.refused == 0
