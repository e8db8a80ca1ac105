"""Claims and composites: what they make, how it follows edits, and how it goes."""

import base64
import json
import random
import re

import pytest
import yaml
from confluent_kafka import Producer

from harness import ROOT
from harness.checks import assert_all_ready, assert_writes_were_intended, clear_line, only
from harness.compositions import VERSION, composition, down, instance, template, up, xrd
from harness.engines import KafkaEngine
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition
from harness.waiting import PATIENCE

INBOX = ROOT / "docs" / "examples" / "inbox"
TEAM = xrd("XTeam", "Team")
PROTECT = {"refold.io/protect": "true"}


def user(name, *patches, **fields):
    return template(name, manifest("iam.User", "", {EXTERNAL_NAME: name}, **fields), *patches)


def team(*resources, **more):
    return composition("XTeam", *resources, **more)


def users(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def queues(cloud):
    sqs = cloud.client("sqs", "eu-north-1")
    return [
        sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"] | {"Url": url}
        for url in sqs.list_queues().get("QueueUrls", [])
    ]


def revealed(refold, name):
    secret = json.loads(refold.run("get", "Secret.v1", name, "--reveal", "-o", "json").stdout)
    return {key: base64.b64decode(value).decode() for key, value in secret["data"].items()}


def check_inbox(cloud, attempts):
    dead, queue = sorted(queues(cloud), key=lambda each: "RedrivePolicy" in each)
    wanted = {"deadLetterTargetArn": dead["QueueArn"], "maxReceiveCount": attempts}
    assert json.loads(queue["RedrivePolicy"]) == wanted
    return dead, queue


def test_a_claim_lives_and_goes(engine, refold, cloud, proxy, edit):
    engine.apply(INBOX)
    dead, queue = check_inbox(cloud, attempts=5)
    assert [call.operation for call in proxy.writes] == ["CreateQueue", "CreateQueue"]
    assert_all_ready(refold, 6)
    assert refold.get("inbox", "orders")["status"]["deadLetterArn"] == dead["QueueArn"]
    assert revealed(refold, "orders-inbox")["url"].endswith(queue["Url"].rpartition("/")[2])

    changed = edit(INBOX / "claim.yaml", {"location: eu": "location: eu\n  attempts: 9"})
    plan = json.loads(refold.run("plan", "-f", changed, "-o", "json").stdout)
    assert plan["summary"] == {"update": 1, "record": 2}
    engine.apply(changed, "--actor", "ada")
    check_inbox(cloud, attempts=9)
    name = queue["Url"].rpartition("/")[2]
    assert "because Inbox/default/orders: applied by ada" in refold.run("why", "queue", name).stdout

    engine.run("delete", "inbox", "orders")
    deletes = [call.params["QueueUrl"] for call in proxy.calls_to("DeleteQueue")]
    assert [url.rpartition("/")[2] for url in deletes] == [name, dead["Url"].rpartition("/")[2]]
    assert queues(cloud) == []
    assert_all_ready(refold, 2)
    assert_writes_were_intended(refold, proxy)
    refold.run("replay", "--verify")


@pytest.mark.sampled(1)
@pytest.mark.parametrize("nth", [1, 2])
def test_a_crash_makes_nothing_twice(engine, cloud, proxy, nth):
    proxy.when("CreateQueue", nth=nth).drop_reply(engine.kill)
    engine.apply(INBOX)
    assert engine.kills == 1
    check_inbox(cloud, attempts=5)


def test_render_prints_what_apply_makes(refold):
    rendered = list(yaml.safe_load_all(refold.run("render", "-f", INBOX).stdout))
    refold.run("apply", "-f", INBOX)
    made = [each for each in refold.resources() if each["kind"] in ("XInbox", "Queue")]
    names = [sorted(each["metadata"]["name"] for each in side) for side in (rendered, made)]
    assert names[0] == ["orders-z9dj4", "orders-z9dj4-n6vsq", "orders-z9dj4-pb87q"]
    shapes = [[re.sub(r"-\w{5}", "-*", name) for name in side] for side in names]
    assert shapes[0] == shapes[1]


def test_a_composition_edit_adds_and_drops_children(refold, cloud, proxy):
    submit(refold, "apply", TEAM, team(user("a"), user("b")), instance("Team", "one"))
    edited = team(user("b"), user("c"))
    plan = submit(refold, "plan", edited, flags=("-o", "json"))
    assert json.loads(plan.stdout)["summary"].items() >= {"create": 1, "delete": 1}.items()
    proxy.calls.clear()
    submit(refold, "apply", edited)
    assert [call.operation for call in proxy.writes] == ["CreateUser", "DeleteUser"]
    assert users(cloud) == ["b", "c"]
    assert "because Composition/xteam" in refold.run("why", "c").stdout


def test_a_renamed_resource_keeps_its_object(refold, proxy):
    submit(refold, "apply", TEAM, team(user("a")), instance("Team", "one"))
    submit(refold, "apply", team(user("a") | {"name": "renamed"}))
    assert not proxy.calls_to("DeleteUser")
    assert_all_ready(refold, 5)


def test_renamed_resources_that_refer_to_each_other_keep_their_objects(refold, proxy):
    def store(suffix):
        bucket = manifest("s3.Bucket", "", {EXTERNAL_NAME: "store"}, {"as": suffix})
        settings = {
            "bucketSelector": {"matchLabels": {"as": suffix}},
            "versioningConfiguration": {"status": "Enabled"},
        }
        return team(
            template(f"bucket-{suffix}", bucket),
            template(f"versions-{suffix}", manifest("s3.BucketVersioning", "", **settings)),
        )

    submit(refold, "apply", TEAM, store("old"), instance("XTeam", "one"))
    proxy.calls.clear()
    submit(refold, "apply", store("new"))
    assert proxy.writes == []
    assert_all_ready(refold, 5)


def test_a_selector_leaves_a_dropped_resource_that_never_came_to_exist(refold, cloud):
    def owner(name):
        base = manifest("iam.User", "", {EXTERNAL_NAME: name})
        return template(name, base, down(f"spec.{name}", "metadata.name"))

    key = template("key", manifest("iam.AccessKey", "", userSelector={"matchControllerRef": True}))
    claim = instance("Team", "one", taken="a", free="z")
    cloud.client("iam").create_user(UserName="taken")
    submit(refold, "apply", TEAM, team(owner("taken"), key), claim, status=1)
    submit(refold, "apply", team(owner("free"), key), claim)
    assert len(cloud.client("iam").list_access_keys(UserName="free")["AccessKeyMetadata"]) == 1
    assert users(cloud) == ["free", "taken"]


def test_a_dropped_resource_outlasts_a_successor_that_is_held(refold, cloud):
    submit(refold, "apply", TEAM, team(user("a")), instance("Team", "one"))
    successor = user("b")
    successor["base"]["spec"]["providerConfigRef"] = {"name": "tpyo"}
    submit(refold, "apply", team(successor), instance("Team", "one"), status=1)
    assert users(cloud) == ["a"]


@pytest.mark.parametrize("role", [{"crossplane.io/composition-resource-name": "a"}, {}])
def test_a_child_in_doubt_holds_the_composite(refold, proxy, role):
    submit(refold, "apply", TEAM, team(user("a")), instance("XTeam", "one"))
    child = only([each for each in refold.resources() if each["kind"] == "User"])
    child["metadata"] |= {"name": "leaked", "annotations": role}
    clear_line(submit(refold, "apply", child, status=1), "^XTeam/one: .*User/leaked")
    assert not proxy.calls_to("DeleteUser")


def test_a_chain_of_values_keeps_its_order_beside_a_held_resource(refold, cloud, proxy):
    def link(name, source):
        reads = down(f"status.{source}", "spec.forProvider.tags.peer")
        return user(name, up("status.atProvider.arn", f"status.{name}"), reads)

    held = template(
        "held", manifest("s3.BucketPolicy", "", bucketRef={"name": "none"}, policy="{}")
    )
    chain = team(held, link("c", "b"), link("b", "a"), link("a", "none"))
    submit(refold, "apply", TEAM, chain, instance("XTeam", "one"), status=1)
    assert [(call.operation, call.params["UserName"]) for call in proxy.writes] == [
        ("CreateUser", name) for name in "abc"
    ]


def test_a_value_and_a_reference_that_need_each_other_converge(refold):
    attached = manifest("iam.AccessKey", "", userSelector={"matchControllerRef": True})
    key = template("key", attached, up("status.atProvider.id", "status.key"))
    manifests = TEAM, team(key, user("a", down("status.key", "spec.forProvider.tags.key")))
    submit(refold, "apply", *manifests, instance("XTeam", "one"))
    assert_all_ready(refold, 5)


def test_protection_holds_through_nesting(refold, cloud):
    guarded = user("a")
    guarded["base"]["metadata"]["annotations"] |= PROTECT
    outer = team(user("b"), template("inner", instance("XLogin", "")))
    submit(
        refold,
        "apply",
        TEAM,
        xrd("XLogin"),
        composition("XLogin", guarded),
        outer,
        instance("Team", "one"),
    )
    refold.run("delete", "team", "one", status=1)
    assert users(cloud) == ["a", "b"]
    submit(refold, "apply", composition("XLogin", user("a")))
    assert users(cloud) == []


def test_a_claim_can_go_when_its_version_is_no_longer_served(refold, cloud):
    submit(refold, "apply", TEAM, team(user("a")), instance("XTeam", "one"))
    newer = xrd("XTeam", "Team")
    newer["spec"]["versions"][0]["name"] = "v2"
    submit(refold, "apply", newer)
    refold.run("delete", "xteam", "one")
    assert users(cloud) == []


def test_a_broken_composition_changes_nothing(refold, cloud, proxy):
    submit(refold, "apply", TEAM, team(user("a"), user("b")), instance("Team", "one", size="xl"))
    sized = down(
        "spec.size", "spec.forProvider.path", transforms=[{"type": "map", "map": {"s": "/"}}]
    )
    failed = submit(refold, "apply", team(user("a", sized)), status=1)
    clear_line(failed, r'^XTeam/.*resource a: patch to spec.forProvider.path: .* no key "xl"')
    assert users(cloud) == ["a", "b"]
    assert "no key" in condition(refold.get("team", "one"), "Synced")["message"]


def test_a_required_value_holds_only_its_resource(refold, cloud):
    needed = down("spec.path", "spec.forProvider.path", policy={"fromFieldPath": "Required"})
    manifests = TEAM, team(user("a", needed), user("b"))
    failed = submit(refold, "apply", *manifests, instance("Team", "one"), status=1)
    clear_line(failed, "^XTeam/.*resource a: the composite has no spec.path")
    assert users(cloud) == ["b"]
    submit(refold, "apply", instance("Team", "one", path="/x/"))
    assert users(cloud) == ["a", "b"]
    clear_line(submit(refold, "apply", instance("Team", "one")), "^warning: .*has no spec.path")
    assert cloud.client("iam").get_user(UserName="a")["User"]["Path"] == "/x/"


def test_a_new_request_retries_a_failed_child(refold, cloud, proxy):
    denial = proxy.when("CreateUser", times=2).fail("AccessDenied", "not allowed", 403)
    manifests = TEAM, team(user("a")), instance("Team", "one")
    clear_line(submit(refold, "apply", *manifests, status=1), "AccessDenied")
    assert "AccessDenied" in condition(refold.get("team", "one"), "Synced")["message"]
    submit(refold, "apply", manifests[-1])
    assert denial.hits
    assert users(cloud) == ["a"]


def test_values_that_need_each_other_converge(refold, cloud):
    def linked(name, other):
        reads = down(f"status.{other}", "spec.forProvider.tags.peer")
        return user(name, up("status.atProvider.arn", f"status.{name}"), reads)

    submit(refold, "apply", TEAM, team(linked("a", "b"), linked("b", "a")), instance("Team", "one"))
    tags = cloud.client("iam").list_user_tags(UserName="a")["Tags"]
    assert only([tag["Value"] for tag in tags if tag["Key"] == "peer"]).endswith("user/b")
    submit(refold, "delete", instance("Team", "one"))
    assert users(cloud) == []


def test_composites_nest_and_pass_secrets_up(refold, cloud):
    key = manifest("iam.AccessKey", "", userSelector={"matchControllerRef": True})
    details = [{"fromConnectionSecretKey": "password"}, {"fromConnectionSecretKey": "username"}]
    inner = composition("XLogin", user("a"), template("key", key, connectionDetails=details))
    outer = team(template("login", instance("XLogin", ""), connectionDetails=details))
    claim = instance("Team", "one", writeConnectionSecretToRef={"name": "login"})
    limited = xrd("XTeam", "Team", connectionSecretKeys=["password"])
    submit(refold, "apply", claim, outer, inner, limited, xrd("XLogin"))
    secret = revealed(refold, "login")
    assert list(secret) == ["password"]
    assert secret["password"] not in json.dumps([refold.history(), refold.resources()])
    submit(refold, "delete", claim, outer, inner, limited, xrd("XLogin"))
    assert (users(cloud), refold.resources()) == ([], [])


def test_a_composed_secret_holds_still_and_follows_edits(refold):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": "default"}}
    patches = down("spec.word", "stringData.word"), down("metadata.name", "metadata.name")
    submit(refold, "apply", TEAM, team(template("secret", secret, *patches)))
    for word in ("one", "two"):
        submit(refold, "apply", instance("XTeam", "words", word=word))
        assert revealed(refold, "words") == {"word": word}
    assert refold.get("Secret.v1", "words")["metadata"]["generation"] == 2


def test_a_composition_inside_itself_is_held(refold):
    endless = team(template("again", instance("XTeam", "")))
    failed = submit(refold, "apply", TEAM, endless, instance("XTeam", "one"), status=1)
    clear_line(failed, "^XTeam/one-.*nested in itself")
    submit(refold, "delete", instance("XTeam", "one"))
    assert_all_ready(refold, 2)


def test_a_v2_composite_keeps_to_its_namespace(refold, cloud):
    namespaced = user("a")
    namespaced["base"]["apiVersion"] = "iam.aws.m.upbound.io/v1beta1"
    chosen = {"compositionRef": {"name": "second"}}
    app = instance("App", "web", {"namespace": "shop"}, crossplane=chosen)
    both = (
        composition("App", user("b"), name="first"),
        composition("App", namespaced, name="second"),
    )
    submit(refold, "apply", xrd("App", api="v2"), *both, app)
    assert users(cloud) == ["a"]
    assert "web-" in refold.run("get", "users", "-n", "shop").stdout
    failed = submit(refold, "apply", instance("App", "other"), status=1)
    clear_line(failed, "^App/default/other: .*only namespaced resources")


def test_a_label_never_moves_a_composite(refold, cloud):
    def claim(tier, **more):
        return instance("Team", "one", compositionSelector={"matchLabels": {"tier": tier}}, **more)

    tiers = [team(user(tier), name=tier, labels={"tier": tier}) for tier in ("gold", "tin")]
    submit(refold, "apply", TEAM, *tiers, claim("tin"))
    clear_line(submit(refold, "apply", claim("gold"), status=1), "^XTeam/.*set compositionRef")
    assert users(cloud) == ["tin"]
    submit(refold, "apply", claim("gold", compositionRef={"name": "gold"}))
    assert users(cloud) == ["gold"]


def test_definitions_in_use_stay(refold, cloud):
    submit(refold, "apply", TEAM, team(user("a")), instance("Team", "one"))
    submit(refold, "delete", TEAM, team(user("a")), status=1)
    assert condition(refold.get("xrd", TEAM["metadata"]["name"]), "Synced")["reason"] == "InUse"
    assert condition(refold.get("composition", "xteam"), "Synced")["reason"] == "InUse"
    assert users(cloud) == ["a"]
    refold.run("delete", "team", "one")
    assert refold.resources() == []
    clear_line(submit(refold, "apply", instance("Team", "one"), status=2), "unknown kind Team")


def test_applying_a_definition_again_calls_off_its_deletion(refold, cloud):
    submit(refold, "apply", TEAM, team(user("a")), instance("Team", "one"))
    submit(refold, "delete", TEAM, team(user("a")), status=1)
    submit(refold, "apply", TEAM, team(user("a"), user("b")))
    assert users(cloud) == ["a", "b"]
    assert_all_ready(refold, 6)


@pytest.mark.sampled(0)
def test_a_fleet_follows_many_edits_through_a_crash(refold, broker, cloud):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "6", "--replication", "1")
    workers = [refold.start("worker", *KafkaEngine.worker_flags) for _ in range(3)]

    def member(name):
        tagged = down("spec.round", "spec.forProvider.tags.round")
        return template(name, manifest("iam.User", ""), tagged)

    draw = random.Random(1)
    submit(refold, "apply", TEAM, team(member("a"), member("b")))
    for round_ in range(8):
        claims = [instance("Team", f"t{n}", round=round_) for n in range(6)]
        submit(refold, "apply", *draw.sample(claims, 4), flags=("--no-wait",))
        submit(refold, "delete", *draw.sample(claims, 2), flags=("--no-wait",))
        submit(refold, "apply", team(member("a"), member(draw.choice("bc"))), flags=("--no-wait",))
        if round_ == 4:
            workers[0].kill()
    submit(refold, "apply", team(member("a"), member("b")), *claims[:3])
    submit(refold, "delete", *claims[3:])

    iam = cloud.client("iam")
    assert len(users(cloud)) == 6
    for name in users(cloud):
        assert {"Key": "round", "Value": "7"} in iam.list_user_tags(UserName=name)["Tags"]
    assert_all_ready(refold, 2 + 3 * 4)


@pytest.mark.parametrize("mistake", [{}, {"size": "xl"}, {"tags": "text"}])
def test_orphan_just_before_a_deletion_counts(refold, cloud, mistake):
    sized = down(
        "spec.size", "spec.forProvider.path", transforms=[{"type": "map", "map": {"s": "/"}}]
    )
    patches = (
        down("spec.policy", "spec.deletionPolicy"),
        sized,
        down("spec.tags", "spec.forProvider.tags"),
    )
    submit(refold, "apply", TEAM, team(user("a", *patches)), instance("Team", "one"))
    submit(
        refold, "apply", instance("Team", "one", policy="Orphan", **mistake), flags=("--no-wait",)
    )
    refold.run("delete", "team", "one")
    assert users(cloud) == ["a"]


def test_protection_in_an_edit_that_is_otherwise_invalid_counts(refold, cloud):
    patches = (
        down("spec.keep", "metadata.annotations[refold.io/protect]"),
        down("spec.tags", "spec.forProvider.tags"),
    )
    submit(refold, "apply", TEAM, team(user("a", *patches)), instance("Team", "one"))
    submit(refold, "apply", instance("Team", "one", keep="true", tags="text"), status=1)
    refold.run("delete", "team", "one", status=None)
    assert users(cloud) == ["a"]


def test_an_invalid_edit_that_may_keep_a_nested_object_holds_the_deletion(refold, cloud):
    strict = xrd("XPart")
    strict["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = {
        "type": "object",
        "properties": {"fate": {"type": "string"}, "size": {"type": "integer"}},
    }
    inner = composition("XPart", user("a", down("spec.fate", "spec.deletionPolicy")))
    base = {"apiVersion": VERSION, "kind": "XPart", "metadata": {}, "spec": {}}
    part = template("part", base, down("spec.fate", "spec.fate"), down("spec.size", "spec.size"))
    submit(refold, "apply", strict, inner, TEAM, team(part), instance("Team", "one"))
    submit(refold, "apply", instance("Team", "one", fate="Orphan", size="big"), status=1)
    clear_line(refold.run("delete", "team", "one", status=1), "may ask to keep it")
    submit(refold, "apply", instance("Team", "one", fate="Orphan"))
    refold.run("delete", "team", "one")
    assert users(cloud) == ["a"]


def test_a_protected_child_holds_the_whole_deletion(refold, cloud):
    guarded = user("a")
    guarded["base"]["metadata"]["annotations"] |= PROTECT
    submit(refold, "apply", TEAM, team(guarded, user("b")), instance("Team", "one"))
    clear_line(refold.run("delete", "team", "one", status=1), "^XTeam/.*User/.* is protected")
    assert users(cloud) == ["a", "b"]
    submit(refold, "apply", team(user("a"), user("b")))
    assert users(cloud) == []


def test_a_child_is_put_back(refold, cloud):
    submit(refold, "apply", TEAM, team(user("a")), instance("Team", "one"))
    child = only([each for each in refold.resources() if each["kind"] == "User"])
    child["spec"]["forProvider"]["path"] = "/edited/"
    clear_line(submit(refold, "apply", child), "which undoes edits")
    assert "path" not in refold.get("user", child["metadata"]["name"])["spec"]["forProvider"]
    clear_line(refold.run("delete", "user", child["metadata"]["name"], status=1), "--composed")
    refold.run("delete", "user", child["metadata"]["name"], "--composed")
    assert users(cloud) == ["a"]


def test_another_resource_is_taken_only_with_adopt(refold, proxy):
    submit(refold, "apply", manifest("iam.User", "a"))
    named = user("a", down("spec.user", "metadata.name"))
    manifests = TEAM, team(named), instance("Team", "one", user="a")
    clear_line(submit(refold, "apply", *manifests, status=1), "^XTeam/.*User/a, which exists")
    submit(refold, "apply", *manifests, flags=("--adopt",))
    assert refold.get("user", "a")["metadata"]["ownerReferences"][0]["kind"] == "XTeam"
    assert len(proxy.writes) == 1


def test_prune_takes_the_claim_and_never_a_child(refold, cloud):
    labels = {"labels": {"stack": "shop"}}
    labelled = user("a", down("metadata.labels", "metadata.labels"))
    kept = manifest("iam.User", "kept", labels=labels["labels"])
    manifests = TEAM, team(labelled), kept, instance("Team", "one", labels)
    for _ in range(2):
        submit(refold, "apply", *manifests, flags=("--prune", "-l", "stack=shop"))
        assert users(cloud) == ["a", "kept"]
    in_namespace = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "any"}}
    submit(refold, "apply", kept, in_namespace, flags=("--prune", "-l", "stack=shop"))
    assert users(cloud) == ["kept"]


def test_the_output_of_crossplane_render_applies(refold, cloud, proxy):
    owner = {"apiVersion": VERSION, "kind": "XNet", "name": "net", "uid": "", "controller": True}

    def rendered(name, document):
        annotations = {"crossplane.io/composition-resource-name": name}
        metadata = {"generateName": "net-", "annotations": annotations, "ownerReferences": [owner]}
        return document | {"metadata": metadata}

    mine = {"matchControllerRef": True}
    documents = [
        instance("XNet", "net")
        | {"status": {"conditions": [{"type": "Ready", "status": "False"}]}},
        rendered("vpc", manifest("ec2.VPC", "", cidrBlock="10.9.0.0/16")),
        rendered("a", manifest("ec2.Subnet", "", cidrBlock="10.9.1.0/24", vpcIdSelector=mine)),
        rendered("b", manifest("ec2.Subnet", "", cidrBlock="10.9.2.0/24", vpcIdSelector=mine)),
    ]
    for _ in range(2):
        submit(refold, "apply", *documents)
        assert len(proxy.writes) == 3
    assert_all_ready(refold, 3)


def test_a_late_request_from_a_composite_is_passed_over(refold, broker, cloud):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "2", "--replication", "1")
    refold.start("worker")
    submit(refold, "apply", TEAM, team(user("a")), instance("XTeam", "one"))
    child = only([each for each in refold.resources() if each["kind"] == "User"])
    _, _, servers, prefix = refold.log.split("/")
    producer = Producer({"bootstrap.servers": servers})
    headers = {"op": "delete", "refold-parent": "xteam.test.example.org/one", "refold-seen": "3"}
    producer.produce(f"{prefix}.desired", json.dumps(child), headers=headers)
    assert producer.flush(PATIENCE) == 0
    submit(refold, "apply", instance("XTeam", "one"))
    assert "DeleteRequested" not in [event["type"] for event in refold.history()]
    assert users(cloud) == ["a"]


def test_a_request_that_is_always_refused_is_held(refold, broker):
    refold.env["REFOLD_LOG"] = broker.fresh_log()  # which has no key to seal with
    refold.run("init", "--partitions", "2", "--replication", "1")
    refold.start("worker")
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {}, "stringData": {"a": "b"}}
    manifests = TEAM, team(template("secret", secret)), instance("XTeam", "one")
    clear_line(submit(refold, "apply", *manifests, status=1), "^XTeam/one: its request for Secret/")
    assert len(refold.history("--type", "Rejected")) == 5


SIZED = xrd(
    "XTeam",
    "Team",
    {
        "required": ["size"],
        "properties": {
            "size": {"type": "integer", "minimum": 1, "maximum": 9},
            "tier": {"type": "string", "enum": ["gold", "tin"]},
            "code": {"type": "string", "pattern": r"^[a-z]\d+$", "maxLength": 4},
            "zones": {"type": "array", "minItems": 1, "items": {"type": "string"}},
        },
    },
)
KCL = {
    "step": "one",
    "functionRef": {"name": "function-kcl"},
    "input": {"apiVersion": "krm.kcl.dev/v1"},
}
BASELESS = {
    "step": "early",
    "functionRef": {"name": "function-patch-and-transform"},
    "input": {"resources": [{"name": "a"}]},
}
PIPELINE = team() | {
    "spec": {"compositeTypeRef": team()["spec"]["compositeTypeRef"], "pipeline": [BASELESS, KCL]}
}
REFUSED = {
    "spec.size: is required": instance("Team", "one"),
    'spec.size: expected at most 9, not "10"': instance("Team", "one", size=10),
    "spec.tier: expected one of gold, tin": instance("Team", "one", size=1, tier="lead"),
    "spec.code: expected text that matches": instance("Team", "one", size=1, code="11"),
    "spec.zones: expected at least 1 items": instance("Team", "one", size=1, zones=[]),
    "spec.sise: unknown field; did you mean size": instance("Team", "one", size=1, sise=1),
    "expected a base with an apiVersion": PIPELINE,
    "run `kustomize build": {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
    },
    "refold.io/replace]: expected allow": manifest("iam.User", "a", {"refold.io/replace": "true"}),
    "it has no resources": team(),
    "resource a: the name is used twice": team(user("a"), user("a")),
    'no patch set "x"': team(user("a", {"type": "PatchSet", "patchSetName": "x"})),
    "type: expected one of": team(user("a", down("a", "b", type="FromEnvironment"))),
    "expected a domain of your own": xrd("XOther", group="ec2.aws.upbound.io"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_validate_names_the_cause(refold, cause):
    text = yaml.safe_dump_all([REFUSED[cause], SIZED])
    assert cause in refold.run("validate", "-f", "-", stdin=text, status=2).stderr


def test_an_xrd_keeps_its_kind(refold):
    submit(refold, "apply", TEAM)
    renamed = xrd("XTeam", "Crew")
    clear_line(submit(refold, "apply", renamed, status=1), "the kind Team and its scope can't")
    assert "XTeam" in refold.run("kinds").stdout
    assert "compositionRef" in refold.run("explain", "teams").stdout
    assert "approvedBy" in refold.run("explain", "teams.refold.io").stdout
