"""`plan` shows what `apply` then does, and `--prune` deletes only what it should."""

import json
import os
import pty
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml

from harness.checks import clear_line, only
from harness.manifests import REGION, manifest, submit

STACK = {"stack": "shop"}
PRUNE = ("--prune", "-l", "stack=shop")
ALLOW = {"refold.io/replace": "allow"}


def plan(refold, *manifests, flags=(), status=0):
    done = submit(refold, "plan", *manifests, flags=("-o", "json", *flags), status=status)
    return json.loads(done.stdout)


def actions(report):
    return {each["resource"]: each["action"] for each in report["changes"]}


def fields(report, resource):
    (change,) = (each for each in report["changes"] if each["resource"] == resource)
    return {each.pop("path"): each for each in map(dict, change["fields"])}


def vpc(name="core", cidr="10.0.0.0/16", **more):
    return manifest("ec2.VPC", name, labels=STACK, cidrBlock=cidr, **more)


def subnet(name="a", cidr="10.0.1.0/24", **more):
    return manifest(
        "ec2.Subnet", name, labels=STACK, cidrBlock=cidr, vpcIdRef={"name": "core"}, **more
    )


def bucket(name, labels=STACK, **more):
    return manifest("s3.Bucket", name, labels=labels, **more)


def test_a_first_plan_makes_no_log_and_sends_no_placeholder(refold, proxy):
    wanted = (vpc(), subnet(mapPublicIpOnLaunch=True))
    report = plan(refold, *wanted, flags=("--detailed-exitcode",), status=3)
    assert actions(report) == {"VPC/core": "create", "Subnet/a": "create"}
    assert fields(report, "Subnet/a")["vpcId"] == {"to": "(known after VPC/core)"}
    assert fields(report, "Subnet/a")["mapPublicIpOnLaunch"] == {"to": True}
    assert not Path(refold.log).exists()
    Path(refold.log).mkdir()
    assert plan(refold, *wanted) == report
    assert list(Path(refold.log).iterdir()) == []
    assert {call.operation for call in proxy.calls} == {"GetCallerIdentity", "DescribeVpcs"}


def test_drift_and_edits(served, refold, cloud, proxy):
    submit(refold, "apply", vpc(tags={"team": "a", "old": "x"}), subnet())
    same = submit(refold, "plan", subnet(), flags=("--detailed-exitcode",))
    assert same.stdout == "No changes.\n"
    refold.run("pause")  # or a worker could repair the drift
    ec2 = cloud.client("ec2", REGION)
    vpc_id = refold.get("VPC", "core")["status"]["atProvider"]["id"]
    ec2.create_tags(Resources=[vpc_id], Tags=[{"Key": "team", "Value": "b"}])
    ec2.delete_subnet(SubnetId=refold.get("Subnet", "a")["status"]["atProvider"]["id"])
    before = refold.history("vpc,subnet")
    proxy.calls.clear()
    report = plan(refold, vpc(tags={"team": "a"}), subnet())
    assert actions(report) == {"VPC/core": "update", "Subnet/a": "create"}
    assert fields(report, "VPC/core") == {
        "tags.old": {"from": "x"},
        "tags.team": {"from": "b", "to": "a"},
    }
    assert {each["resource"]: each["gone"] for each in report["drift"]} == {
        "VPC/core": False,
        "Subnet/a": True,
    }
    assert proxy.writes == []
    assert refold.history("vpc,subnet") == before


def test_what_follows_an_approval_is_marked(refold):
    content = manifest("s3.Object", "note", bucketRef={"name": "files"}, key="k", content="x")
    submit(refold, "apply", bucket("files"), content)
    renamed = bucket("files", annotations={"crossplane.io/external-name": "files-2"})
    report = plan(refold, renamed)
    assert report["approvals"][0]["command"].lower() == "refold approve bucket files"
    assert actions(report) == {"Bucket/files": "replace", "Object/note": "replace"}
    assert all(each["afterApproval"] for each in report["changes"])
    assert fields(report, "Bucket/files")["external-name"] == {
        "from": "files",
        "to": "files-2",
        "forcesReplacement": True,
    }


def test_conflict_and_adoption(refold, cloud):
    cloud.client("s3", REGION).create_bucket(Bucket="theirs")
    report = plan(refold, bucket("theirs"), flags=("--detailed-exitcode",), status=3)
    assert [each["reason"] for each in report["problems"]] == ["Conflict"]
    assert actions(plan(refold, bucket("theirs"), flags=("--adopt",))) == {"Bucket/theirs": "adopt"}


def test_a_failed_read_fails_the_plan(refold):
    refold.env["AWS_PROFILE"] = "missing"
    report = plan(refold, bucket("files"), status=1)
    assert [each["reason"] for each in report["problems"]] == ["Failed"]
    text = submit(refold, "plan", *(bucket(f"files-{n}") for n in range(12)), status=1).stdout
    assert text.count("Failed") == 1
    assert "and 2 more" in text


def test_no_snapshot_holds_what_was_only_planned(refold):
    many = [bucket(f"bucket-{number}") for number in range(2100)]
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": many})
    refold.run("apply", "-f", "-", "--no-wait", stdin=text)
    Path(refold.log, "snapshot").unlink()
    assert actions(plan(refold, vpc())) == {"VPC/core": "create"}
    assert not Path(refold.log, "snapshot").exists()
    assert refold.run("get", "vpc", "-o", "name").stdout == ""


def test_dependents_follow_a_replacement(refold):
    group = manifest("ec2.SecurityGroup", "web", description="web", vpcIdRef={"name": "core"})
    submit(refold, "apply", vpc(), subnet(), group)
    report = plan(refold, vpc(cidr="10.0.0.0/17"))
    assert report["problems"] == []
    assert actions(report) == dict.fromkeys(
        ("VPC/core", "Subnet/a", "SecurityGroup/web"), "replace"
    )
    assert "created" not in submit(refold, "apply", vpc(cidr="10.0.0.0/17"), subnet(), group).stdout


def test_users_text_stays_text(refold):
    tags = {"a": "```\x1b[2J<b>", "b": "one\n```\x1b[2J\n# two"}
    text = submit(refold, "plan", vpc(tags=tags), flags=("-o", "markdown")).stdout
    lines = text.splitlines()
    assert (lines[0], lines[2], lines[-1]) == ("**Plan: 1 to create.**", "````diff", "````")
    assert "\x1b" not in text


def test_colour_on_a_terminal(refold, tmp_path):
    (tmp_path / "vpc.yaml").write_text(yaml.safe_dump(vpc()))
    env = {key: value for key, value in refold.env.items() if key not in ("NO_COLOR", "TERM")}
    screen, terminal = pty.openpty()
    command = [refold.binary, "plan", "-f", tmp_path / "vpc.yaml"]
    subprocess.run(command, env=env, stdout=terminal, check=True, timeout=60)
    assert b"\x1b[32m+ create VPC/core\x1b[0m" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_prune_takes_only_what_is_selected_and_has_no_controller(served, refold):
    owned = bucket("owned")
    owned["metadata"]["ownerReferences"] = [
        {"apiVersion": "x/v1", "kind": "X", "name": "x", "uid": "1", "controller": True}
    ]
    submit(
        refold,
        "apply",
        bucket("kept"),
        bucket("old", annotations={"refold.io/delete": "allow"}),
        bucket("other", labels={}),
        owned,
    )
    assert actions(plan(refold, bucket("kept"), flags=PRUNE)) == {"Bucket/old": "delete"}
    done = submit(refold, "apply", bucket("kept"), flags=PRUNE)
    assert "Bucket/old: pruning" in done.stderr
    assert "bucket.s3.aws.upbound.io/old deleted" in done.stdout
    assert {each["metadata"]["name"] for each in refold.resources()} == {"kept", "other", "owned"}


def test_prune_refuses(refold, proxy):
    submit(refold, "apply", bucket("old"))
    proxy.calls.clear()
    submit(refold, "apply", flags=PRUNE, status=2)
    for flags in (PRUNE[:1], PRUNE[1:], ("--prune", "-l", " "), (*PRUNE, "--no-wait")):
        submit(refold, "apply", bucket("new"), flags=flags, status=2)
    assert "not pruned" in plan(refold, subnet(), flags=PRUNE)["notes"][0]
    assert "not pruned" in submit(refold, "apply", subnet(), flags=PRUNE, status=1).stderr
    assert proxy.writes == []


def test_prune_refuses_an_input_that_looks_incomplete(refold, proxy, tmp_path):
    folder = tmp_path / "infra"
    (folder / "deeper").mkdir(parents=True)
    (folder / "top.yaml").write_text(yaml.safe_dump(bucket("top")))
    (folder / "deeper" / "low.yaml").write_text(yaml.safe_dump(bucket("low")))
    refold.run("apply", "-R", "-f", folder)
    proxy.calls.clear()
    clear_line(refold.run("apply", "-f", folder, *PRUNE, status=1), "Bucket/low is in .*add -R")
    empty = submit(refold, "apply", flags=("-f", folder / "top.yaml", *PRUNE), status=2)
    clear_line(empty, "<stdin>: no manifests")
    assert proxy.writes == []


def test_prune_leaves_what_is_still_named_and_takes_what_was_only_selected(refold):
    submit(refold, "apply", vpc(), subnet())
    report = plan(refold, subnet(), flags=(*PRUNE, "--detailed-exitcode"), status=3)
    assert "Subnet/a still uses VPC/core" in only(report["notes"])
    clear_line(submit(refold, "apply", subnet(), flags=PRUNE, status=1), "still uses VPC/core")
    assert "configured" not in submit(refold, "apply", vpc(), subnet()).stdout

    selects = {"subnetIdSelector": {"matchLabels": STACK}, "description": "all"}
    kept = (
        vpc(),
        subnet(),
        subnet("b", "10.0.2.0/24"),
        manifest("rds.SubnetGroup", "g", **selects),
    )
    submit(refold, "apply", *kept, subnet("c", "10.0.3.0/24"))
    assert "/c deleted" in submit(refold, "apply", *kept, flags=PRUNE).stdout


def test_a_stuck_deletion_says_how_to_keep_the_object(refold, proxy):
    submit(refold, "apply", vpc(), subnet())
    proxy.calls.clear()
    clear_line(submit(refold, "delete", vpc(), status=1), "apply it again to keep it")
    assert actions(plan(refold, vpc())) == {"VPC/core": "keep"}
    assert submit(refold, "apply", vpc()).stdout == "vpc.ec2.aws.upbound.io/core kept\n"
    assert proxy.writes == []


def test_a_plan_mentions_the_backlog_that_apply_would_work_off(refold):
    submit(refold, "apply", bucket("old"), bucket("kept"))
    assert plan(refold, bucket("kept"))["notes"] == []
    submit(refold, "apply", bucket("new"), flags=("--no-wait",))
    refold.run("delete", "bucket", "old", "--no-wait")
    assert "deletion of Bucket/old and work on 1 more" in only(
        plan(refold, bucket("kept"))["notes"]
    )


# moto keeps a terminated instance's interface, for which the proxy would keep the subnet.
@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
def test_an_approval_that_nothing_waits_for_is_not_kept(refold):
    node = manifest(
        "ec2.Instance", "n", ami="ami-12c6146b", instanceType="t3.micro", subnetIdRef={"name": "a"}
    )
    submit(refold, "apply", vpc(), subnet(availabilityZone="us-east-1a"), node)
    first = refold.get("Instance", "n")["status"]["atProvider"]["id"]
    assert refold.run("approve", "instance", "n").stdout.endswith("/n needs no approval\n")
    moved = subnet(availabilityZone="us-east-1b")
    clear_line(submit(refold, "apply", moved, status=1), "`refold approve Instance n`")
    assert refold.get("Instance", "n")["status"]["atProvider"]["id"] == first
    refold.run("approve", "instance", "n")
    assert refold.get("Instance", "n")["status"]["atProvider"]["id"] != first


def test_prune_hands_a_renamed_resource_its_object(refold, proxy):
    submit(refold, "apply", bucket("files"))
    proxy.calls.clear()
    renamed = bucket("assets", annotations={"crossplane.io/external-name": "files"})
    report = plan(refold, renamed, flags=PRUNE)
    assert actions(report) == {"Bucket/assets": "adopt", "Bucket/files": "forget"}
    submit(refold, "apply", renamed, flags=PRUNE)
    assert not {"CreateBucket", "DeleteBucket"} & {call.operation for call in proxy.writes}


CHOICES = {
    "cidr": ["10.0.0.0/16", "10.0.0.0/17"],
    "tags": [{}, {"a": "1"}, {"a": "2", "b": "1"}],
    "zone": ["us-east-1a", "us-east-1b"],
    "public": [True, False],
    "port": [None, 80, 443],
    "second": [None, "10.0.2.0/24", "10.0.3.0/24"],
    "repository": [None, "MUTABLE", "IMMUTABLE"],
    "path": ["/", "/app/"],
    "key": ["one", "two"],
}


def stack(knobs):
    def item(kind, name, **more):
        return manifest(
            kind, name, labels=STACK, annotations=ALLOW | {"refold.io/delete": "allow"}, **more
        )

    flow = {
        "toField": "content",
        "from": {
            "apiVersion": "ec2.aws.upbound.io/v1beta1",
            "kind": "Subnet",
            "matchLabels": STACK,
        },
        "fieldPath": "status.atProvider.arn",
        "join": ",",
    }
    items = [
        vpc(cidr=knobs["cidr"], tags=knobs["tags"], annotations=ALLOW),
        subnet(availabilityZone=knobs["zone"], mapPublicIpOnLaunch=knobs["public"]),
        item("ec2.SecurityGroup", "web", description="web", vpcIdRef={"name": "core"}),
        item("iam.User", "app", path=knobs["path"]),
        item("s3.Bucket", "files", tags=knobs["tags"]),
        item(
            "s3.Object",
            "list",
            bucketRef={"name": "files"},
            key=knobs["key"],
            spec={"fieldsFrom": [flow]},
        ),
    ]
    if knobs["second"]:
        items.append(subnet("b", knobs["second"]))
    if knobs["repository"]:
        items.append(item("ecr.Repository", "images", imageTagMutability=knobs["repository"]))
    if port := knobs["port"]:
        rule = {"type": "ingress", "protocol": "tcp", "fromPort": port, "toPort": port}
        group = {"securityGroupIdRef": {"name": "web"}, "cidrBlocks": ["10.0.0.0/8"]}
        items.append(item("ec2.SecurityGroupRule", "in", **rule, **group))
    return items


VERBS = {"create": ["create"], "replace": ["create", "delete"], "delete": ["delete"]}


def planned(changes):
    return Counter(
        (each["key"], verb) for each in changes for verb in VERBS.get(each["action"], ())
    )


def done_in(events):
    """The creates and deletes, and for each key the fields that its updates changed."""
    counts, changed = Counter(), {}
    for event in (each for each in events if each["type"] == "Intended"):
        changed.setdefault(event["resource"], set())
        if event["verb"].lower() == "update":
            changed[event["resource"]].update(event["changes"])
        else:
            counts[event["resource"], event["verb"].lower()] += 1
    return counts, changed


@pytest.mark.sampled(1)
@pytest.mark.parametrize("seed", range(8))
def test_apply_does_what_plan_lists(refold, proxy, seed):
    chance = random.Random(seed)
    knobs = {name: chance.choice(values) for name, values in CHOICES.items()}
    seen = 0
    for _ in range(5):
        proxy.calls.clear()
        report = plan(refold, *stack(knobs), flags=PRUNE)
        assert (proxy.writes, report["problems"], report["approvals"]) == ([], [], [])
        assert not seen or len(refold.history()) == seen
        submit(refold, "apply", *stack(knobs), flags=PRUNE)
        events = refold.history()
        done, changed = done_in(events[seen:])
        seen = len(events)
        listed = [each for each in report["changes"] if each["action"] != "record"]
        assert planned(listed) == done
        assert {each["key"] for each in listed} == set(changed)
        for change in (each for each in listed if each["action"] == "update"):
            paths = {each["path"].split(".")[0] for each in change["fields"]}
            assert paths == changed[change["key"]]
        assert_values_came_true(refold, listed)
        for name in chance.sample(sorted(CHOICES), 3):
            knobs[name] = chance.choice([each for each in CHOICES[name] if each != knobs[name]])


def assert_values_came_true(refold, changes):
    shown = {
        f"{each['kind']}/{each['metadata']['name']}": each["status"]["atProvider"]
        for each in refold.resources()
    }
    gone = {each["resource"] for each in changes if each["action"] == "delete"}
    assert not gone & set(shown)
    for change in (each for each in changes if each["resource"] not in gone):
        for field in change["fields"]:
            top, _, key = field["path"].partition(".")
            actual = shown[change["resource"]]
            if top in actual and "known after" not in str(field.get("to")):
                value = actual[top].get(key) if key else actual[top]
                assert field.get("to") == value, (change["resource"], field)
