"""kubectl drives refold through the bridge: the scenarios, Secrets, claims and the command itself."""

import base64
import json
import re
import threading
from copy import deepcopy
from datetime import UTC, datetime
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from harness import MANIFESTS, ROOT
from harness.api_proxy import ApiProxy
from harness.bridge import CRDS, conditions, documents
from harness.checks import assert_writes_were_intended, only
from harness.cloud import ACCESS_KEY, SECRET_KEY, user_tags
from harness.compositions import GROUP, composition, down, instance, template, xrd
from harness.gcp_manifests import email
from harness.manifests import manifest
from harness.ports import HOST, free_port
from harness.scenarios import (
    NETWORK,
    SHOP,
    USER,
    check_network,
    check_no_network,
    check_no_shop,
    check_shop,
    check_user,
)
from harness.secrets import MARKER, assert_nowhere
from harness.waiting import wait_until

CLUSTER = {"audit": True}
WAIT = ("wait", "--for=condition=Ready", "--timeout=100s")
DELETE = ("delete", "--timeout=100s")


def apply_and_wait(bridged, manifests):
    bridged.kubectl("apply", manifests=manifests)
    bridged.kubectl(*WAIT, manifests=manifests)


def started_with(bridged, manifests):
    bridged.install(*manifests)
    bridged.start()
    apply_and_wait(bridged, manifests)
    return manifests


def tags_of(cloud, name):
    return user_tags(cloud.client("iam").list_user_tags(UserName=name)["Tags"])


def test_a_network_is_made_rests_and_is_deleted(bridged, cluster, refold, cloud, proxy):
    network = started_with(bridged, documents(NETWORK))
    vpc = only(check_network(cloud, refold).vpcs)
    assert bridged.get(network[0])["status"]["atProvider"]["id"] == vpc["VpcId"]
    wait_until(
        lambda: "Available" in [each["reason"] for each in bridged.events(network[0])], "an Event"
    )
    assert all(bridged.get(each)["metadata"]["generation"] == 1 for each in network)

    # A new bridge has nothing to say of them, though it handles an object that comes after.
    bridged.stop()
    before, events = len(cluster.audit()), len(refold.history())
    bridged.start()
    later = manifest("ec2.VPC", "later", cidrBlok="10.0.0.0/16")
    bridged.put(later)
    assert "cidrBlok" in bridged.synced(later, "Rejected")["message"]
    written = [each for each in cluster.audit()[before:] if each["verb"] in ("patch", "update")]
    assert {each["objectRef"]["name"] for each in written} == {"later"}
    assert not [each for each in refold.history()[events:] if "core" in each.get("resource", "")]

    bridged.kubectl(*DELETE, manifests=[*network, later])
    check_no_network(cloud, refold)
    assert_writes_were_intended(refold, proxy)
    assert "warning" not in bridged.process.stderr


def play_shop(bridged, cloud, proxy):
    shop = started_with(bridged, documents(SHOP))
    check_shop(cloud)

    def write(number):
        bucket = deepcopy(shop[0])
        bucket["spec"]["forProvider"]["tags"] = {"writer": str(number)}
        results.append(bridged.kubectl("apply", manifests=[bucket, *shop[1:]]))

    results = []
    writers = [threading.Thread(target=write, args=(number,)) for number in range(8)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, writers))
    assert [each.stderr for each in results] == [""] * 8
    bridged.ready(*shop)
    tags = cloud.client("s3").get_bucket_tagging(Bucket="com-example-shop")["TagSet"]
    assert user_tags(tags) == bridged.get(shop[0])["spec"]["forProvider"]["tags"]
    assert not proxy.calls_to("DetachRolePolicy")
    bridged.kubectl(*DELETE, manifests=shop)
    check_no_shop(cloud)


def play_user(bridged, cloud, proxy):
    [user] = documents(USER)
    bridged.install(user)
    bridged.start()
    refusal = proxy.when("CreateUser", times=None).fail("AccessDenied", "not allowed", status=403)
    bridged.kubectl("apply", manifests=[user])
    synced = bridged.synced(user, "ReconcileError")
    assert synced["status"] == "False"
    assert "AccessDenied: not allowed" in synced["message"]
    refusal.cancel()
    bridged.kubectl(*WAIT, manifests=[user])
    check_user(cloud)
    bridged.kubectl(*DELETE, manifests=[user])
    assert cloud.client("iam").list_users()["Users"] == []


def play_flow(bridged, cloud, proxy):
    s3, functions = cloud.client("s3"), cloud.client("lambda", "us-east-2")
    fields = {"region": "us-east-2", "ami": "ami-12c6146b", "instanceType": "t3.micro"}
    a, b, c = (manifest("ec2.Instance", n, labels={"role": "secondary"}, **fields) for n in "abc")

    def await_nodes(*nodes):
        addresses = [bridged.get(each)["status"]["atProvider"]["privateIp"] for each in nodes]
        file = {"Bucket": "com-example-cluster", "Key": "cluster/config/nodes.txt"}
        wait_until(lambda: s3.get_object(**file)["Body"].read().decode().split() == addresses, "it")

    s3.create_bucket(Bucket="com-example-code")
    s3.put_object(Bucket="com-example-code", Key="code.zip", Body=b"code")
    flow = started_with(bridged, documents(MANIFESTS / "4-values-that-flow.yaml"))
    await_nodes()
    bridged.install(a)
    apply_and_wait(bridged, [c, a, b])
    await_nodes(a, b, c)
    bridged.kubectl(*DELETE, manifests=[b])
    await_nodes(a, c)

    s3.put_object(Bucket="com-example-code", Key="code.zip", Body=b"newer code")
    flow[3]["spec"]["forProvider"]["sourceCodeHash"] = "two"
    apply_and_wait(bridged, flow)
    bridged.wait(lambda: bridged.get(flow[4])["status"]["atProvider"]["id"] == "notify:2", "v2")
    bridged.kubectl(*DELETE, manifests=[*flow, a, c])
    assert functions.list_functions()["Functions"] == []


def play_immutable_edit(bridged, cloud, proxy, gcp):
    edited = started_with(bridged, documents(MANIFESTS / "5-immutable-edit.yaml"))
    member, policy = (edited[n]["spec"]["forProvider"] for n in (1, 3))
    member["member"] = member["member"].replace("ksa1", "ksa2")
    policy["policy"] = policy["policy"].replace("30", "10")
    apply_and_wait(bridged, edited)
    assert gcp.grants(email("shop-runner")) == [(member["role"], member["member"], "")]
    ecr = cloud.client("ecr", "us-east-1")
    written = ecr.get_lifecycle_policy(repositoryName="images")["lifecyclePolicyText"]
    assert json.loads(written) == json.loads(policy["policy"])
    assert not proxy.calls_to("DeleteLifecyclePolicy")
    edited[0]["metadata"]["labels"] = {"app": "other"}
    bridged.kubectl("apply", manifests=edited)
    bridged.kubectl(*DELETE, manifests=edited)
    assert (gcp.accounts, ecr.describe_repositories()["repositories"]) == ({}, [])


@pytest.mark.sampled(1)
@pytest.mark.parametrize("play", [play_shop, play_user, play_flow, play_immutable_edit])
def test_the_other_scenarios(bridged, refold, cloud, proxy, gcp, play):
    play(bridged, cloud, proxy, *[gcp] * (play is play_immutable_edit))
    assert refold.resources() == []


@pytest.mark.parametrize("edits", [60, pytest.param(1000, marks=pytest.mark.sampled(0))])
def test_edits_that_race_status_writes_never_conflict(bridged, cluster, cloud, edits):
    [user] = started_with(bridged, [manifest("iam.User", "raced")])
    path, shown = bridged.path(user), set()
    for number in range(edits):
        patch = {"spec": {"forProvider": {"tags": {"edit": str(number)}}}}
        status = cluster.call("PATCH", path, patch)["status"]
        shown.add(status["observedGeneration"])
        if number % 20 == 0:  # the edits that follow meet the statuses of this one's cloud write
            wait_until(lambda seen=status: bridged.get(user)["status"] != seen, "a status")
    assert len(shown) > edits // 40
    bridged.ready(user)
    assert tags_of(cloud, "raced") == {"edit": str(edits - 1)}
    assert bridged.get(user)["metadata"]["generation"] == edits + 1


def test_an_edit_is_not_ready_while_no_worker_runs(bridged, cloud):
    [user] = started_with(bridged, [manifest("iam.User", "waiting")])
    bridged.worker.stop()
    user["spec"]["forProvider"]["tags"] = {"a": "b"}
    bridged.put(user)
    bridged.wait(lambda: conditions(bridged.get(user))["Ready"]["status"] == "False", "the edit")
    bridged.worker = bridged.refold.start("worker")
    bridged.ready(user)
    assert tags_of(cloud, "waiting") == {"a": "b"}


def test_an_object_that_refold_cannot_read_harms_only_itself(bridged, refold):
    odd, plain = manifest("iam.User", "odd", tags={"a": "\0"}), manifest("iam.User", "plain")
    bridged.install(odd)
    bridged.put(odd, plain)
    bridged.start()
    assert "can't read this object" in bridged.synced(odd, "Rejected")["message"]
    bridged.ready(plain)
    assert only(refold.resources())["metadata"]["name"] == "plain"
    bridged.put(manifest("iam.User", "odd", tags={"a": "b"}))
    bridged.ready(odd)


def secret(namespace, name, **data):
    metadata = {"namespace": namespace, "name": name}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}


def values_of(found):
    return {key: base64.b64decode(text).decode() for key, text in found.get("data", {}).items()}


def test_only_a_named_secret_is_forwarded_and_it_is_sealed(bridged, cluster, refold, cloud):
    namespace = cluster.namespace()
    ref = {"namespace": namespace, "name": "named", "key": "word"}
    parameter = manifest("ssm.Parameter", "word", type="SecureString", valueSecretRef=ref)
    bridged.install(parameter)
    bridged.start()
    bridged.put(secret(namespace, "other", word="unrelated"), parameter)
    bridged.synced(parameter, "WaitingForReference")

    def in_cloud():
        found = cloud.client("ssm").get_parameter(Name="word", WithDecryption=True)
        return found["Parameter"]["Value"]

    bridged.put(secret(namespace, "named", word=MARKER))
    bridged.ready(parameter)
    assert in_cloud() == MARKER
    bridged.put(secret(namespace, "named", word="rotated"))
    bridged.wait(lambda: in_cloud() == "rotated", "the new value")
    assert refold.run("get", "Secret.v1", "-A", "-o", "name").stdout.count("\n") == 1
    reads = [each["objectRef"] for each in cluster.audit() if each["verb"] == "get"]
    assert "other" not in [each["name"] for each in reads if each["resource"] == "secrets"]
    assert MARKER not in json.dumps([bridged.get(parameter), bridged.events(parameter)])
    assert_nowhere(refold, MARKER)


def test_a_secret_that_cannot_be_sealed_shows_until_the_key_file_comes(
    bridged, cluster, refold, cloud
):
    namespace = cluster.namespace()
    ref = {"namespace": namespace, "name": "named", "key": "word"}
    parameter = manifest("ssm.Parameter", "word", type="SecureString", valueSecretRef=ref)
    refold.env["REFOLD_KEY_FILE"] = "keys"
    refold.run("keys", "generate")
    bridged.put(secret(namespace, "named", word="first"))
    started_with(bridged, [parameter])
    bridged.stop()
    refold.env["REFOLD_KEY_FILE"] = "late"
    bridged.start()
    bridged.put(secret(namespace, "named", word=MARKER))
    message = bridged.synced(parameter, "SecretRefused")["message"]
    assert "key file late" in message
    assert MARKER not in message
    (refold.home / "late").hardlink_to(refold.home / "keys")
    bridged.ready(parameter)
    ssm = cloud.client("ssm")
    bridged.wait(
        lambda: ssm.get_parameter(Name="word", WithDecryption=True)["Parameter"]["Value"] == MARKER,
        "the new value",
    )


def access_key(name, namespace):
    writes = {"writeConnectionSecretToRef": {"namespace": namespace, "name": name}}
    return manifest("iam.AccessKey", name, spec=writes, userRef={"name": "ann"})


def test_a_connection_secret_is_written_repaired_and_removed(bridged, cluster, cloud):
    namespace = cluster.namespace()
    key, written = access_key("key", namespace), secret(namespace, "key")
    started_with(bridged, [manifest("iam.User", "ann"), key])
    values = values_of(bridged.get(written))  # it is there by the time that its owner is Ready
    made = only(cloud.client("iam").list_access_keys(UserName="ann")["AccessKeyMetadata"])
    assert (values["username"], len(values["password"])) == (made["AccessKeyId"], 40)
    assert values["password"] not in json.dumps(bridged.get(key))

    cluster.call("PATCH", bridged.path(written), {"stringData": {"password": "x", "own": "kept"}})
    bridged.wait(lambda: values_of(bridged.get(written)) == values | {"own": "kept"}, "its repair")
    bridged.remove(written)
    assert values_of(bridged.wait(lambda: bridged.get(written), "its return")) == values

    # It goes even if its owner was deleted while no bridge ran.
    bridged.stop()
    cluster.call("PATCH", bridged.path(key), {"metadata": {"finalizers": None}})
    bridged.remove(key)
    bridged.refold.run("delete", "AccessKey", "key")
    bridged.start()
    bridged.gone(written)


def test_a_secret_of_anothers_is_never_written(bridged, cluster):
    namespace = cluster.namespace()
    key, theirs = access_key("taken", namespace), secret(namespace, "taken", own="theirs")
    user = manifest("iam.User", "ann")
    bridged.install(user, key)
    bridged.put(theirs, user, key)
    bridged.start()
    assert "refold didn't write it" in bridged.synced(key, "ConnectionSecretFailed")["message"]
    assert values_of(bridged.get(theirs)) == {"own": "theirs"}
    bridged.remove(theirs)
    bridged.ready(key)
    assert "password" in values_of(bridged.get(theirs))
    bridged.remove(key)
    bridged.gone(key, theirs)


def test_the_secret_that_crossplane_wrote_for_an_object_is_kept_up(bridged, cluster):
    namespace = cluster.namespace()
    key, user = access_key("key", namespace), manifest("iam.User", "ann")
    bridged.install(user, key)
    bridged.put(user, key)
    owner = {
        "apiVersion": key["apiVersion"],
        "kind": "AccessKey",
        "name": "key",
        "controller": True,
    }
    old = secret(namespace, "key", username="old", extra="kept")
    old["type"] = "connection.crossplane.io/v1alpha1"
    old["metadata"]["ownerReferences"] = [owner | {"uid": bridged.get(key)["metadata"]["uid"]}]
    bridged.put(old)
    bridged.start()
    bridged.ready(key)
    values = values_of(bridged.get(old))
    assert values["username"] == bridged.get(key)["status"]["externalName"]
    assert values["extra"] == "kept"


def test_credentials_in_crossplanes_secret_serve_while_its_writer_gives_none(
    bridged, cluster, refold
):
    namespace = cluster.namespace()
    ref = {"namespace": namespace, "name": "key", "key": "file"}
    config = {"apiVersion": "aws.upbound.io/v1beta1", "kind": "ProviderConfig"}
    config["metadata"] = {"name": "own"}
    config["spec"] = {"credentials": {"source": "Secret", "secretRef": ref}}
    keys = f"[default]\naws_access_key_id = {ACCESS_KEY}\naws_secret_access_key = {SECRET_KEY}\n"
    first, second = (
        manifest("iam.User", name, spec={"providerConfigRef": {"name": "own"}}) for name in "ab"
    )
    key = access_key("key", namespace)  # its user never comes
    bridged.install(first, key, config)
    bridged.put(secret(namespace, "key", file=keys), config, first)
    bridged.start()
    bridged.ready(first)
    bridged.put(key)
    bridged.wait(lambda: "AccessKey" in refold.run("get").stdout, "the writer")
    bridged.put(second)
    bridged.ready(second)


def test_crossplanes_secret_yields_to_a_writer_that_comes_later(bridged, cluster, refold, cloud):
    def reader(entry):
        ref = {"namespace": namespace, "name": "key", "key": entry}
        return manifest("ssm.Parameter", entry, type="SecureString", valueSecretRef=ref)

    def in_cloud(name):
        found = cloud.client("ssm").get_parameter(Name=name, WithDecryption=True)
        return found["Parameter"]["Value"]

    namespace = cluster.namespace()
    key, user = access_key("key", namespace), manifest("iam.User", "ann")
    readers = reader("username"), reader("extra")
    key["metadata"]["labels"] = {"held": "back"}
    bridged.install(user, key, *readers)
    bridged.put(user, key)
    owner = {"apiVersion": key["apiVersion"], "kind": "AccessKey", "name": "key"}
    owner |= {"controller": True, "uid": bridged.get(key)["metadata"]["uid"]}
    old = secret(namespace, "key", username="old", extra="kept")
    old["type"] = "connection.crossplane.io/v1alpha1"
    old["metadata"]["ownerReferences"] = [owner]
    bridged.put(old, *readers)
    bridged.start("-l", "!held")
    bridged.ready(*readers)
    assert in_cloud("username") == "old"

    bridged.put(access_key("key", namespace))
    bridged.ready(key)
    made = bridged.get(key)["status"]["externalName"]
    bridged.wait(lambda: in_cloud("username") == made, "the writer's value")
    bridged.wait(lambda: values_of(bridged.get(old))["username"] == made, "the cluster's Secret")
    bridged.ready(*readers)
    assert in_cloud("extra") == "kept"
    shown = refold.run("get", "Secret.v1", "key", "-n", namespace, "--reveal", "-o", "json")
    assert json.loads(shown.stdout)["data"] == bridged.get(old)["data"]


@pytest.mark.sampled(0)
@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
def test_a_generated_password_reaches_its_secret(bridged, cluster, refold):
    namespace = cluster.namespace()
    ref = {"namespace": namespace, "name": "made", "key": "password"}
    fields = {"engine": "postgres", "instanceClass": "db.t3.micro", "allocatedStorage": 20}
    fields |= {"username": "app", "autoGeneratePassword": True, "skipFinalSnapshot": True}
    started_with(bridged, [manifest("rds.Instance", "db", passwordSecretRef=ref, **fields)])
    found = bridged.wait(lambda: bridged.get(secret(namespace, "made")), "the Secret")
    shown = refold.run("get", "Secret.v1", "made", "-n", namespace, "--reveal", "-o", "json")
    assert found["data"] == json.loads(shown.stdout)["data"]


def test_a_composed_secret_is_written_and_goes_with_its_composite(bridged, cluster):
    namespace = cluster.namespace()
    base = {"apiVersion": "v1", "kind": "Secret", "metadata": {}, "stringData": {"word": "given"}}
    composed = template("details", base, down("metadata.name", "metadata.name"))
    started_with(bridged, [xrd("Vault", api="v2"), composition("Vault", composed)])
    vault, written = instance("Vault", "v", {"namespace": namespace}), secret(namespace, "v")
    bridged.put(vault)
    bridged.ready(vault)
    assert values_of(bridged.wait(lambda: bridged.get(written), "the Secret")) == {"word": "given"}
    bridged.remove(vault)
    bridged.gone(vault, written)


def test_an_xrd_brings_its_crds_and_its_claims_work(bridged, cluster, refold, cloud):
    namespace = cluster.namespace()
    definition = xrd("XTeam", "Team")
    member = template(
        "member", manifest("iam.User", ""), down("spec.team", "spec.forProvider.tags.team")
    )
    member["connectionDetails"] = [
        {"name": "arn", "type": "FromFieldPath", "fromFieldPath": "status.atProvider.arn"}
    ]
    recipe = composition("XTeam", member)
    recipe["spec"]["writeConnectionSecretsToNamespace"] = namespace
    started_with(bridged, [definition, recipe])
    claim = instance(
        "Team", "shop", {"namespace": namespace}, team="a", writeConnectionSecretToRef={"name": "t"}
    )
    apply_and_wait(bridged, [claim])
    user = only(cloud.client("iam").list_users()["Users"])
    assert tags_of(cloud, user["UserName"]) == {"team": "a"}
    assert only(bridged.get(claim)["status"]["resourceRefs"])["name"] == user["UserName"]
    details = bridged.wait(lambda: bridged.get(secret(namespace, "t")), "the claim's Secret")
    assert values_of(details) == {"arn": user["Arn"]}

    definition["spec"]["claimNames"]["shortNames"] = ["tm"]
    apply_and_wait(bridged, [definition])
    assert cluster.get(f"{CRDS}/teams.{GROUP}")["spec"]["names"]["shortNames"] == ["tm"]

    for each in (claim, recipe, definition):
        bridged.kubectl(*DELETE, manifests=[each])
    bridged.gone(secret(namespace, "t"))
    assert (refold.resources(), cloud.client("iam").list_users()["Users"]) == ([], [])
    assert cluster.get(f"{CRDS}/teams.{GROUP}")
    assert "warning" not in bridged.process.stderr


def test_without_the_right_to_write_crds_the_xrd_gives_the_command(bridged, cluster, refold):
    definition, account = xrd("XLocked"), cluster.namespace()
    bridged.install(definition)
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1", "metadata": {"name": account}}
    rules = [
        {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch"]},
        {"apiGroups": ["apiextensions.crossplane.io"], "resources": ["*"], "verbs": ["patch"]},
    ]
    subject = {"name": "bridge", "namespace": account}
    binding = {
        "roleRef": {"kind": "ClusterRole", "name": account},
        "subjects": [{"kind": "ServiceAccount", **subject}],
    }
    cluster.apply(
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": subject},
        rbac | {"kind": "ClusterRole", "rules": rules},
        rbac | {"kind": "ClusterRoleBinding", **binding},
    )
    bridged.kubeconfig = cluster.write_kubeconfig(cluster.service_account_user(account, "bridge"))
    bridged.start()
    bridged.put(definition)
    message = bridged.synced(definition, "CRDsNotApplied")["message"]
    assert f"`refold crds xlockeds.{GROUP} | kubectl apply --server-side -f -`" in message
    cluster.apply(refold.run("crds", f"xlockeds.{GROUP}").stdout)
    bridged.ready(definition)


def test_the_selector_and_the_probes(bridged, cluster, refold):
    def page(path):
        try:
            with urlopen(f"http://{HOST}:{port}{path}") as reply:
                return reply.read().decode()
        except HTTPError as error:
            return error.read().decode()

    port = free_port()
    ours, theirs = (manifest("iam.User", team, labels={"team": team}) for team in "ab")
    bridged.install(ours)
    bridged.put(theirs, ours)
    gate = ApiProxy(cluster)
    bridged.kubeconfig = gate.kubeconfig
    bridged.start("-l", "team=a", "--listen", f"{HOST}:{port}")
    bridged.ready(ours)
    assert only(refold.resources())["metadata"]["name"] == "a"
    assert "finalizers" not in bridged.get(theirs)["metadata"]
    assert (page("/healthz"), page("/readyz")) == ("ok\n", "ok\n")
    assert "\nrefold_bridge_requests_total 1\n" in page("/metrics")
    manual = (ROOT / "docs/reference/monitoring.md").read_text()
    served = re.findall(r"# TYPE (\w+)", page("/metrics"))
    assert set(re.findall(r"`(refold_bridge_\w+)", manual)) == set(served)
    gate.stop()
    wait_until(lambda: page("/readyz") == "the cluster is unavailable\n", "the probe to fail")
    assert page("/healthz") == "ok\n"
    bridged.stop()


def test_bad_flags_are_refused_before_a_log_is_made(cluster, refold):
    assert "none.yaml" in refold.run("bridge", "--kubeconfig", "none.yaml", status=2).stderr
    given = ("bridge", "--kubeconfig", cluster.kubeconfig)
    assert "selector" in refold.run(*given, "-l", "a in", status=2).stderr
    assert "HOST:PORT" in refold.run(*given, "--listen", "nine", status=2).stderr
    assert not (refold.home.parent / "log").exists()


@pytest.mark.sampled(0)
def test_a_rollback_leaves_the_clusters_objects_to_the_cluster(bridged, refold, cloud):
    def ann(version):
        return manifest("iam.User", "ann", tags={"v": version})

    started_with(bridged, [ann("1")])
    then = datetime.now(UTC).isoformat()
    bridged.put(ann("2"))
    bridged.wait(lambda: tags_of(cloud, "ann") == {"v": "2"}, "the edit")
    assert "roll it back there" in refold.run("rollback", "--to", then).stderr
    refold.run("rollback", "--to", then, "user.iam", "ann", status=2)
    assert tags_of(cloud, "ann") == {"v": "2"}
