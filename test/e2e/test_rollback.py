"""`refold rollback` brings back the manifests of a past moment, within safety's rules."""

import json
import os
import random
import re
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from harness import ROOT
from harness.cloud import user_tags
from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.refold import external_name
from harness.secrets import revealed, secret

INBOX = ROOT / "docs" / "examples" / "inbox"
SEED = int(os.environ.get("REFOLD_SEED", "1"))
PROTECT = {"refold.io/protect": "true"}


def now(**shift):
    return (datetime.now(UTC) + timedelta(**shift)).isoformat()


def rollback(refold, moment, *words, status=0):
    return refold.run("rollback", "--to", moment, "--timeout", "60s", *words, status=status)


def applied(refold, *words):
    text = refold.run("get", "-A", "-o", "manifest", *words).stdout
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text)}


def user(name, tag="1", **more):
    return manifest("iam.User", name, tags={"v": tag}, **more)


def users(cloud):
    iam = cloud.client("iam")
    names = [each["UserName"] for each in iam.list_users()["Users"]]
    return {name: user_tags(iam.list_user_tags(UserName=name)["Tags"]).get("v") for name in names}


def queue(name, **more):
    made = manifest("sqs.Queue", name, **more)
    made["spec"]["forProvider"]["name"] = name
    return made


def queues(cloud, region=REGION):
    sqs = cloud.client("sqs", region)
    return {
        url.rsplit("/", 1)[1]: sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])[
            "Attributes"
        ]
        for url in sqs.list_queues().get("QueueUrls", [])
    }


def approve_all(refold, run):
    for command in set(re.findall(r"`refold (approve [^`]*)`", run.stderr)):
        refold.run(*command.split(), status=None)


# The property. A world is {(kind, name): its one setting}.

NAMES = [(kind, name) for kind in ("User", "Queue", "VPC", "Subnet") for name in "ab"]


def manifest_of(kind, name, value):
    if kind == "User":
        return manifest("iam.User", name, path=f"/p{value % 2}/", tags={"v": str(value)})
    if kind == "Queue":
        return queue(name, **({"delaySeconds": value} if value else {}))
    if kind == "VPC":  # a new range replaces the VPC and its subnet
        allow = {"refold.io/replace": "allow"}
        cidr = f"10.0.0.0/{16 + value % 2}"
        return manifest("ec2.VPC", name, allow, cidrBlock=cidr, tags={"n": name, "v": str(value)})
    cidr = f"10.0.{value}.0/24"
    allow = {"refold.io/replace": "allow"}
    return manifest("ec2.Subnet", name, allow, vpcIdRef={"name": name}, cidrBlock=cidr)


def expected_cloud(world):
    shapes = {
        "User": lambda value: (f"/p{value % 2}/", str(value)),
        "Queue": str,
        "VPC": lambda value: (f"10.0.0.0/{16 + value % 2}", str(value)),
        "Subnet": lambda value: f"10.0.{value}.0/24",
    }
    return sorted((kind, name, shapes[kind](value)) for (kind, name), value in world.items())


def actual_cloud(cloud):
    ec2, tags = cloud.client("ec2"), users(cloud)
    found = [
        ("User", each["UserName"], (each["Path"], tags[each["UserName"]]))
        for each in cloud.client("iam").list_users()["Users"]
    ]
    found += [("Queue", name, each["DelaySeconds"]) for name, each in queues(cloud).items()]
    names = {}
    for vpc in ec2.describe_vpcs()["Vpcs"]:
        if not vpc["IsDefault"]:
            own = user_tags(vpc["Tags"])
            names[vpc["VpcId"]] = own["n"]
            found.append(("VPC", own["n"], (vpc["CidrBlock"], own["v"])))
    for subnet in ec2.describe_subnets()["Subnets"]:
        if not subnet["DefaultForAz"]:
            found.append(("Subnet", names[subnet["VpcId"]], subnet["CidrBlock"]))
    return sorted(found)


def edit_at_random(refold, draw, world):
    after = dict(world)
    for key in draw.sample(NAMES, 4):
        if key in after and draw.random() < 0.4:
            del after[key]
        else:
            after[key] = draw.randrange(4)
    after = {
        key: value for key, value in after.items() if key[0] != "Subnet" or ("VPC", key[1]) in after
    }
    if gone := [manifest_of(*key, value) for key, value in world.items() if key not in after]:
        submit(refold, "delete", *gone)
    if edits := [
        manifest_of(*key, value) for key, value in after.items() if world.get(key) != value
    ]:
        submit(refold, "apply", *edits)
    return after


@pytest.mark.sampled(1)
@pytest.mark.parametrize("case", range(8))
@pytest.mark.usefixtures("kafka_in_full")
def test_after_random_edits_the_manifests_and_the_cloud_are_as_they_were(refold, cloud, case):
    draw = random.Random(f"{SEED} {case}")
    submit(refold, "apply", secret("anchor", word="w"))
    world, moments = {}, []
    for step in "eeerer":  # later rollbacks may undo earlier ones
        moments.append((now(), world, applied(refold)))
        if step == "e":
            world = edit_at_random(refold, draw, world)
            continue
        then, world, manifests = draw.choice(moments[:-1])
        run = rollback(refold, then, status=None)
        if run.status:
            assert "loses its messages" in run.stderr, run
            approve_all(refold, run)
        assert applied(refold) == manifests == applied(refold, "--at", then)
        assert actual_cloud(cloud) == expected_cloud(world)
        assert "no edit to undo" in rollback(refold, then).stderr


def test_it_is_one_request_that_history_names_and_a_dry_run_previews(served, cloud):
    submit(served, "apply", user("ann"), user("bob"), user("cy"))
    then = now()
    submit(served, "apply", user("ann", "2"), user("dee"))
    served.run("delete", "user.iam", "bob")
    plan = json.loads(rollback(served, then, "--dry-run", "-o", "json").stdout)
    actions = {each["resource"]: each["action"] for each in plan["changes"]}
    assert actions == {"User/ann": "update", "User/bob": "create", "User/dee": "delete"}
    assert users(cloud) == {"ann": "2", "cy": "1", "dee": "1"}
    run = rollback(served, then)
    assert users(cloud) == {"ann": "1", "bob": "1", "cy": "1"}
    events = [each for each in served.history() if each.get("rollbackTo")]
    assert len(events) == 3 and len({each["requestEnd"] for each in events}) == 1
    assert all("in a rollback to" in each["summary"] for each in events)
    rollback(served, re.search(r"roll back to (\S+)", run.stderr)[1])
    assert users(cloud) == {"ann": "2", "cy": "1", "dee": "1"}


@pytest.mark.sampled(1)
@pytest.mark.parametrize("hands_off", ["paused", "observed", "composite"])
def test_taking_an_object_back_loses_no_data_without_approval(refold, cloud, hands_off):
    def days():
        return logs.describe_log_groups()["logGroups"][0]["retentionInDays"]

    logs = cloud.client("logs")
    group = manifest("cloudwatchlogs.Group", "app", retentionInDays=1)
    if hands_off == "composite":
        submit(refold, "apply", xrd("XBox"), composition("XBox", template("logs", group)))
        group = instance("XBox", "app")
    submit(refold, "apply", group)
    then = now()
    if hands_off != "observed":
        group["metadata"]["annotations"] = {"crossplane.io/paused": "true"}
    else:
        group["spec"]["managementPolicies"] = ["Observe", "Create", "Delete"]
    submit(refold, "apply", group)
    name = logs.describe_log_groups()["logGroups"][0]["logGroupName"]
    logs.put_retention_policy(logGroupName=name, retentionInDays=365)
    held = rollback(refold, then, status=1)
    assert days() == 365
    approve_all(refold, held)
    assert days() == 1


def test_it_says_first_what_cannot_come_back(refold):
    vpc = manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/16")
    volume = lambda size, **more: manifest(  # noqa: E731
        "ec2.EBSVolume", "disk", availabilityZone=f"{REGION}a", type="gp3", size=size, **more
    )
    logs = lambda days: manifest("cloudwatchlogs.Group", "app", retentionInDays=days)  # noqa: E731
    submit(refold, "apply", vpc, queue("jobs"), volume(20), logs(30))
    old = external_name(refold.get("vpc", "core"))
    literal = manifest("ec2.RouteTable", "t", vpcId=old)
    submit(refold, "apply", literal)
    then = now()
    submit(refold, "delete", literal, vpc, queue("jobs"))
    submit(refold, "apply", queue("jobs"), volume(100, throughput=250), logs(1))
    plan = rollback(refold, then, "--dry-run", status=None).stdout
    losses = plan.split("\n\n")[0]
    assert losses.startswith("Can't come back:")
    for words in (
        f"VPC/core: {old} has been deleted since; its successor has another id",
        "jobs has been deleted since, and with it its messages",
        f"RouteTable/t: its manifest has the id {old}",
        "size has risen from 20 to 100",
        "throughput was set since and can't be reset",
        "retentionInDays was changed since, which",
    ):
        assert words in losses
    said = rollback(refold, then, "vpc", "core").stderr
    assert said.index("another id") < said.index("creat") and "jobs" not in said


def test_harm_waits_for_approval_even_where_the_resource_is_named(refold, cloud):
    def block(on):
        return manifest(
            "s3.BucketPublicAccessBlock", "b", bucketRef={"name": "assets"}, blockPublicAcls=on
        )

    submit(refold, "apply", manifest("s3.Bucket", "assets"), block(False))
    then = now()
    submit(refold, "apply", block(True), queue("jobs"))
    assert "a rollback removes it" in rollback(refold, then, "queue", "jobs", status=1).stderr
    held = rollback(refold, then, status=1)
    assert "the rollback changes blockPublicAcls" in held.stderr
    settings = lambda: cloud.client("s3").get_public_access_block(Bucket="assets")  # noqa: E731
    assert (
        "jobs" in queues(cloud) and settings()["PublicAccessBlockConfiguration"]["BlockPublicAcls"]
    )
    approve_all(refold, held)
    assert not queues(cloud) and not settings()["PublicAccessBlockConfiguration"]["BlockPublicAcls"]


def test_safeguards_that_were_added_since_hold(refold, cloud):
    submit(refold, "apply", user("ann", annotations={"refold.io/replace": "allow"}))
    then = now()
    submit(refold, "apply", user("ann", "2", annotations=PROTECT), user("bob", annotations=PROTECT))
    assert "User/bob: it is protected" in rollback(refold, then, status=1).stderr
    assert users(cloud) == {"ann": "2", "bob": "1"}
    assert "it keeps refold.io/protect" in rollback(refold, then, "user.iam", "ann").stderr
    assert users(cloud)["ann"] == "1"
    assert applied(refold)["User", "ann"]["metadata"]["annotations"] == PROTECT


@pytest.mark.sampled(0)
def test_a_pause_and_a_protection_by_command_stay(refold, cloud):
    submit(refold, "apply", user("ann"))
    then = now()
    submit(refold, "apply", user("ann", "2"))
    refold.run("annotate", "user.iam", "ann", "refold.io/protect=true")
    refold.run("pause", "user.iam", "ann")
    assert "it stays paused" in rollback(refold, then, status=1).stderr
    refold.run("resume", "user.iam", "ann")
    assert users(cloud) == {"ann": "1"} and "no edit to undo" in rollback(refold, then).stderr
    submit(refold, "apply", user("ann"))
    refold.run("delete", "user.iam", "ann", status=1)


def test_an_object_that_was_there_before_is_not_deleted_unasked(refold, cloud):
    cloud.client("iam").create_user(UserName="old")
    submit(refold, "apply", user("ann"))
    then = now()
    submit(refold, "apply", user("old"), flags=("--adopt",))
    assert "adopted and did not create" in rollback(refold, then, status=1).stderr
    assert "old" in users(cloud)


def test_an_orphan_is_named_and_not_called_deleted(refold):
    submit(refold, "apply", queue("jobs", spec={"deletionPolicy": "Orphan"}))
    then = now()
    refold.run("delete", "queue", "jobs")
    said = rollback(refold, then, status=None).stderr
    assert (
        "has been let go since" in said
        and "beside it" not in said
        and "has been deleted" not in said
    )


def test_a_rename_is_undone_by_handing_the_object_back(refold, cloud):
    def named(name, **more):
        notes = {EXTERNAL_NAME: "ann", "refold.io/delete": "allow"}
        return manifest("iam.User", name, notes, {"app": "x"}, **more)

    # The old name waits for a reference, so the new name's deletion is decided first.
    document = {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}],
    }
    policy = manifest("iam.Policy", "p", policy=json.dumps(document))
    flow = {
        "toField": "tags.policy",
        "from": {"apiVersion": policy["apiVersion"], "kind": "Policy", "name": "p"},
        "fieldPath": "status.atProvider.arn",
    }
    submit(refold, "apply", policy, named("first", spec={"fieldsFrom": [flow]}))
    then, born = now(), cloud.client("iam").get_user(UserName="ann")["User"]["UserId"]
    submit(refold, "apply", named("second"), flags=("--prune", "-l", "app=x"))
    submit(refold, "delete", policy)
    assert "User/first" not in rollback(refold, then).stderr.split("To undo")[0]
    assert cloud.client("iam").get_user(UserName="ann")["User"]["UserId"] == born
    assert set(applied(refold)) == {("Policy", "p"), ("User", "first")}


def test_a_deletion_that_was_under_way_counts_as_done(refold, cloud):
    submit(refold, "apply", user("ann"), user("bob"))
    refold.run("delete", "user.iam", "ann", "--no-wait")
    then = now()
    submit(refold, "apply", user("ann"), flags=("--no-wait",))
    refold.run("delete", "user.iam", "bob", "--no-wait")
    assert "bob kept" in rollback(refold, then).stdout
    assert list(users(cloud)) == ["bob"]


def test_claims_come_back_with_their_definitions(refold, cloud, edit):
    refold.run("apply", "-f", INBOX)
    then, manifests = now(), applied(refold)
    wider = edit(
        INBOX / "definition.yaml", {"attempts:": "note: {type: string}\n                attempts:"}
    )
    longer = edit(
        INBOX / "composition.yaml",
        {"{messageRetentionSeconds": "{delaySeconds: 9, messageRetentionSeconds"},
    )
    newer = edit(
        INBOX / "claim.yaml", {"orders": "mail", "location: eu": "location: us\n  note: x"}
    )
    refold.run("apply", "-f", wider, "-f", longer, "-f", newer)
    child = refold.run("get", "queues", "-o", "name").stdout.split()[0]
    assert "it is part of XInbox/" in rollback(refold, then, child, status=2).stderr
    assert "isn't rolled back" in rollback(refold, then, "inbox", "orders").stderr
    held = rollback(refold, then, status=1)
    assert len(queues(cloud, "us-east-2")) == 2
    approve_all(refold, held)
    assert applied(refold) == manifests and not queues(cloud, "us-east-2")
    assert [each["DelaySeconds"] for each in queues(cloud, "eu-north-1").values()] == ["0", "0"]

    refold.run("delete", "-f", INBOX)
    assert "and with it its messages" in rollback(refold, then).stderr
    assert applied(refold) == manifests and len(queues(cloud, "eu-north-1")) == 2


def test_a_secret_comes_back_unless_its_key_has_gone(refold, tmp_path):
    keys = tmp_path / "keys"
    refold.env["REFOLD_KEY_FILE"] = str(keys)
    refold.run("keys", "generate")
    submit(refold, "apply", secret(word="first"))
    then = now()
    refold.run("keys", "rotate")
    submit(refold, "apply", secret(word="second"))
    refold.run("keys", "generate", tmp_path / "other")
    refused = rollback(refold, then, "--key-file", tmp_path / "other", status=None)
    assert refused.status and "Secret/default/db can't come back" in refused.stderr
    assert revealed(refold, "db") == {"word": b"second"}
    rollback(refold, then)
    assert revealed(refold, "db") == {"word": b"first"}


def test_a_selector_matches_the_labels_of_then_and_of_now(refold, cloud):
    prod, dev = {"env": "prod"}, {"env": "dev"}
    submit(refold, "apply", user("was", labels=prod), user("is", labels=dev), user("not"))
    then = now()
    submit(
        refold,
        "apply",
        user("was", "2", labels=dev),
        user("is", "2", labels=prod),
        user("not", "2"),
    )
    rollback(refold, then, "-l", "env=prod")
    assert users(cloud) == {"was": "1", "is": "1", "not": "2"}


def test_a_position_inside_a_request_stands_for_all_of_it(refold, cloud):
    names = [f"u{i}" for i in range(20)]  # more than there are partitions
    submit(refold, "apply", *[secret(name, word="w") for name in names])
    events = refold.history("--type", "Applied")
    partitions = [each["partition"] for each in events]
    first = next(each for each in events if partitions.count(each["partition"]) > 1)
    said = rollback(refold, f"{first['partition']}:{first['offset']:03}").stderr
    assert "0 to apply, 0 to delete" in said


def test_a_typo_appends_nothing(refold, cloud):
    submit(refold, "apply", user("ann"))
    then = now()
    submit(refold, "apply", user("ann", "2"))
    before = refold.history()
    for words, error in [
        ([now(days=-365)], "before the log began"),
        (["10m"], "before the log began"),
        ([now(days=1)], "is in the future"),
        (["0:01"], "could be a time of day"),
        (["yesterday"], "--to takes a time"),
        ([then, "user.iam", "ann", "anne"], 'User "anne" not found; did you mean ann?'),
        ([then, "-l", "env=prd"], "no applied manifest matches"),
        ([then, "-l", " "], "-l is blank"),
        ([then, "-n", "shpo"], "no applied manifest matches"),
        ([then, "-o", "json"], "need --dry-run"),
    ]:
        assert error in rollback(refold, *words, status=2).stderr
    refold.skip(40 * 86400)
    advice = re.search(r"40d ago.*--to (\S+)", rollback(refold, then, status=2).stderr)
    assert refold.history() == before
    refold.env.pop("CLOCK_AHEAD")
    refold.skip(0)
    rollback(refold, advice[1])
    assert users(cloud) == {"ann": "1"}


def test_an_edit_that_lands_after_the_read_refuses_the_rollback(fleet, cloud):
    refold = fleet.refold
    fleet.worker()
    submit(refold, "apply", user("ann"), user("bob"))
    then = now()
    submit(refold, "apply", user("ann", "2"), user("bob", "2"))
    fleet.stop()
    submit(refold, "apply", user("ann", "3"), flags=("--no-wait",))
    rollback(refold, then, "--no-wait", "--request-id", "back")
    fleet.sweep()
    refusals = sorted(each["refusal"] for each in refold.history("--request-id", "back"))
    assert refusals == ["outdated", "sibling"] and users(cloud) == {"ann": "3", "bob": "2"}


def test_a_teams_rollback_covers_only_its_own(refold, cloud):
    def teams(*namespaces):
        spec = lambda name: {"namespaces": [name, *namespaces]}  # noqa: E731
        return [
            {
                "apiVersion": "refold.io/v1",
                "kind": "Team",
                "metadata": {"name": name},
                "spec": spec(name),
            }
            for name in ("shop", "bank")
        ]

    def own(team, tag):
        made = user(team, tag)
        made["apiVersion"] = made["apiVersion"].replace(".aws.", ".aws.m.")
        made["metadata"]["namespace"] = team
        return made

    submit(refold, "apply", *teams("old"), own("shop", "1"), own("bank", "1"), user("admin"))
    then = now()
    submit(refold, "apply", *teams(), own("shop", "2"), own("bank", "2"), user("admin", "2"))
    rollback(refold, then, "--team", "shop")
    assert users(cloud) == {"shop": "1", "bank": "2", "admin": "2"}
    refused = rollback(refold, then, "--team", "shop", "user.iam", "bank", "-n", "bank", status=2)
    assert "team shop may not change it" in refused.stderr
    assert "Team/shop: it is a setting of the log" in rollback(refold, then).stderr
    assert applied(refold)["Team", "shop"]["spec"]["namespaces"] == ["shop"]
    rollback(refold, then, "team", "shop")
    assert applied(refold)["Team", "shop"]["spec"]["namespaces"] == ["shop", "old"]


@pytest.mark.sampled(0)
def test_a_newer_claims_orphan_policy_outlasts_the_composition_that_passed_it_on(refold, cloud):
    def made_of(*patches):
        return composition("XUser", template("user", user("any"), *patches))

    submit(refold, "apply", xrd("XUser"), made_of())
    then = now()
    passes_on = made_of(down("spec.policy", "spec.deletionPolicy"))
    submit(refold, "apply", passes_on, instance("XUser", "kept", policy="Orphan"))
    rollback(refold, then)
    assert ("XUser", "kept") not in applied(refold) and len(users(cloud)) == 1


@pytest.mark.sampled(0)
def test_a_composite_that_pins_a_revision_returns_to_the_one_it_had(refold, cloud):
    def pinned():
        newest = refold.run("get", "compositionrevisions", "-o", "json").stdout
        last = max(json.loads(newest)["items"], key=lambda each: each["spec"]["revision"])
        ref = {"name": last["metadata"]["name"]}
        return instance("XUser", "a", compositionUpdatePolicy="Manual", compositionRevisionRef=ref)

    moments = []
    for tag in "12":
        submit(refold, "apply", xrd("XUser"), composition("XUser", template("u", user("any", tag))))
        submit(refold, "apply", pinned())
        moments.append(now())
    rollback(refold, moments[0])
    assert list(users(cloud).values()) == ["1"]
    rollback(refold, moments[1], "xuser", "a")
    assert list(users(cloud).values()) == ["2"]


@pytest.mark.sampled(0)
def test_a_saved_plan_is_undone_and_never_run_again(refold, cloud, tmp_path):
    submit(refold, "apply", user("ann"))
    before = now()
    submit(refold, "plan", user("ann", "2"), flags=("--out", str(tmp_path / "plan")))
    refold.run("apply", "--plan", tmp_path / "plan", "--no-wait")
    during = now()
    assert set(applied(refold)) == {("User", "ann")}
    refold.run("worker", "--once")
    for moment, tag in ((before, "1"), (during, "2")):
        assert "1 to apply, 0 to delete" in rollback(refold, moment).stderr
        assert users(cloud) == {"ann": tag}
