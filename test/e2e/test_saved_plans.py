"""`apply --plan` takes the steps that `plan --out` showed, or none. Also `delete --dry-run`."""

import copy
import hashlib
import json
import os
import random
import stat
from collections import Counter
from pathlib import Path

import pytest
import yaml

from harness.compositions import composition, down, instance, pipeline, template, xrd
from harness.engines import KafkaEngine
from harness.functions import passing_on
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import Refold, condition
from harness.waiting import wait_until

STACK = {"stack": "shop"}
PRUNE = ("--prune", "-l", "stack=shop")
APPLY = ("apply", "--plan", "saved.plan", "--timeout", "30s")
DISTURBANCES = ["unrelated", "drift", "edit", "vanish", "squat"]
in_full = pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="slow; set REFOLD_FULL")
ATTRIBUTES = {"delaySeconds": "DelaySeconds", "visibilityTimeoutSeconds": "VisibilityTimeout"}


def queue(resource, labels=STACK, **fields):
    made = manifest("sqs.Queue", resource, labels=labels)
    made["spec"]["forProvider"] |= {"delaySeconds": 0, "visibilityTimeoutSeconds": 30, **fields}
    return made


def save(refold, *manifests, flags=(), status=0):
    flags = ("--out", "saved.plan", "-o", "json", *flags)
    done = submit(refold, "plan", *manifests, flags=flags, status=status)
    return done if status else json.loads(done.stdout)


def queues(cloud, prefix=""):
    """{name: the fields that these tests set}."""
    sqs = cloud.client("sqs")
    found = {}
    for url in sqs.list_queues(QueueNamePrefix=prefix).get("QueueUrls", []):
        values = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
        found[url.rpartition("/")[2]] = {k: int(values[v]) for k, v in ATTRIBUTES.items()}
    return found


def drift(cloud, name, field, value):
    sqs = cloud.client("sqs")
    url = sqs.get_queue_url(QueueName=name)["QueueUrl"]
    sqs.set_queue_attributes(QueueUrl=url, Attributes={ATTRIBUTES[field]: str(value)})


def manifests_of(refold):
    return refold.run("get", "-o", "manifest").stdout


def rewrite(refold, change):
    """Edits the file as a program would, with a new checksum."""
    path = refold.home / "saved.plan"
    saved = json.loads(path.read_text())
    del saved["sha256"]
    change(saved)
    text = json.dumps(saved, sort_keys=True, separators=(",", ":"))
    path.write_text(json.dumps(saved | {"sha256": hashlib.sha256(text.encode()).hexdigest()}))


def test_a_plan_approves_its_harm_and_prunes(served, engine, cloud, proxy):
    refold = served
    submit(refold, "apply", queue("a"), queue("b"), queue("c"))
    report = save(refold, queue("a", name="a2"), queue("b", delaySeconds=5), flags=PRUNE)
    assert report["summary"] == {"replace": 1, "update": 1, "delete": 1}
    assert stat.S_IMODE((refold.home / "saved.plan").stat().st_mode) == 0o600
    submit(refold, "apply", queue("unrelated", labels={}))
    if isinstance(engine, KafkaEngine):  # the client needs no cloud
        refold.env = {k: v for k, v in refold.env.items() if not k.endswith(("_KEY", "_KEY_ID"))}
    assert "queue.sqs.aws.upbound.io/c deleted" in refold.run(*APPLY).stdout
    assert {name: q["delaySeconds"] for name, q in queues(cloud).items()} == {
        "a2": 0,
        "b": 5,
        "unrelated": 0,
    }
    assert [each["kind"] for each in refold.resources()] == ["Queue"] * 3
    proxy.calls.clear()
    assert "applied already" in refold.run(*APPLY, status=1).stderr
    assert proxy.writes == []
    later = submit(refold, "apply", queue("a", name="a3"), status=1)
    assert "refold approve" in later.stderr


def test_a_stale_plan_changes_nothing(served, cloud, proxy):
    refold = served
    submit(refold, "apply", queue("a"))
    save(refold, queue("a", delaySeconds=5), queue("new"))
    drift(cloud, "a", "visibilityTimeoutSeconds", 45)
    before = manifests_of(refold)
    proxy.calls.clear()
    said = refold.run(*APPLY, status=1).stderr
    assert "Queue/a" in said
    assert "visibilityTimeoutSeconds 45 -> 30" in said
    assert (proxy.writes, manifests_of(refold)) == ([], before)
    drift(cloud, "a", "visibilityTimeoutSeconds", 30)
    refold.run(*APPLY)
    assert set(queues(cloud)) == {"a", "new"}


@in_full
def test_a_cascade_with_unknown_values_runs(refold, cloud):
    def network(cidr):
        subnet = manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "core"})
        return manifest("ec2.VPC", "core", cidrBlock=cidr), subnet

    save(refold, *network("10.0.0.0/16"))
    assert not Path(refold.log).exists()
    refold.run(*APPLY)
    assert save(refold, network("10.0.0.0/17")[0])["summary"] == {"replace": 2}
    refold.run(*APPLY)
    ec2 = cloud.client("ec2")
    (vpc,) = (each for each in ec2.describe_vpcs()["Vpcs"] if not each["IsDefault"])
    assert vpc["CidrBlock"] == "10.0.0.0/17"
    assert refold.get("Subnet", "a")["status"]["atProvider"]["vpcId"] == vpc["VpcId"]


@in_full
def test_a_claims_children_get_the_planned_names(refold, cloud):
    def platform(*entries):
        delay = down("spec.delay", "spec.forProvider.delaySeconds")
        return composition("XBox", *(template(e, queue("", labels={}), delay) for e in entries))

    submit(refold, "apply", queue("first", labels={}))
    claim = instance("Box", "mail", {"namespace": "shop"}, delay=3)
    report = save(refold, xrd("XBox", "Box"), platform("in", "out"), claim)
    planned = {c["key"].rpartition("/")[2] for c in report["changes"] if c["action"] == "create"}
    submit(refold, "apply", queue("second", labels={}))
    refold.run(*APPLY)
    assert set(queues(cloud, "mail")) == planned
    assert len(planned) == 2
    assert save(refold, platform("in"))["summary"]["delete"] == 1
    refold.run(*APPLY)
    assert len(queues(cloud, "mail")) == 1


def test_a_new_kind_brings_no_other_work_into_a_plan(refold, cloud):
    submit(refold, "apply", queue("unfinished"), flags=["--no-wait"])
    save(refold, xrd("XBox"))
    refold.run(*APPLY)
    assert "XBox" in manifests_of(refold)


@in_full
def test_a_functions_new_answer_makes_a_plan_stale(refold, cloud, functions):
    names = ["in", "out"]

    def answer(request):
        children = {name: {"resource": queue("", name=name) | {"metadata": {}}} for name in names}
        return passing_on(request, desired={"resources": children})

    refold.flags = functions("function-queues", answer).flags
    wanted = xrd("XBox"), pipeline("XBox", "function-queues", "function-auto-ready")
    save(refold, *wanted, instance("XBox", "mail"))
    names.append("extra")
    assert "the plan has nothing, and now it takes create" in refold.run(*APPLY, status=1).stderr
    assert queues(cloud) == {}
    names.pop()
    refold.run(*APPLY)
    names.pop()
    save(refold, instance("XBox", "mail", size=1))
    refold.run(*APPLY)
    assert set(queues(cloud)) == {"in"}


@in_full
def test_a_rename_hands_its_object_over(refold, cloud, proxy):
    submit(refold, "apply", queue("old", name="q"), queue("stays"))
    save(refold, queue("new", name="q"), queue("stays"), flags=PRUNE)
    refold.run(*APPLY)
    assert not proxy.calls_to("DeleteQueue")
    assert sorted(each["metadata"]["name"] for each in refold.resources()) == ["new", "stays"]


@in_full
def test_a_held_prune_waits_for_the_plans_turn(refold, cloud, proxy):
    submit(refold, "apply", queue("a"), queue("old"))
    submit(refold, "apply", queue("a"), flags=PRUNE, status=1)
    save(refold, queue("a"), queue("successor"), flags=PRUNE)
    refusal = proxy.when("CreateQueue", times=None).fail("AccessDenied", "no", 403)
    refold.run(*APPLY, status=1)
    assert set(queues(cloud)) == {"a", "old"}
    refusal.cancel()
    refold.run("worker", "--once")
    assert set(queues(cloud)) == {"a", "successor"}


def test_a_plan_has_no_edit_that_waits_for_resume(refold, cloud):
    submit(refold, "apply", queue("a"))
    save(refold, queue("a", delaySeconds=5))
    assert "--plan" in refold.run("apply", "-f", "saved.plan", status=2).stderr
    refold.run("pause", "queue", "a")
    assert "nothing was changed" in refold.run(*APPLY, status=1).stderr
    assert "refold resume" in save(refold, queue("a", delaySeconds=5), status=1).stderr
    save(refold, queue("a"), queue("b"))
    assert "refold resume" in refold.run(*APPLY, status=1).stderr
    refold.run("resume", "queue", "a")
    assert {name: q["delaySeconds"] for name, q in queues(cloud).items()} == {"a": 0, "b": 0}


@in_full
def test_only_the_reviewed_object_is_adopted(refold, cloud):
    s3 = cloud.client("s3")
    s3.create_bucket(Bucket="seen")
    buckets = [manifest("s3.Bucket", name) for name in ("seen", "unseen")]
    assert "can't be carried out" in save(refold, *buckets, status=1).stderr
    assert save(refold, *buckets, flags=("--adopt",))["summary"] == {"adopt": 1, "create": 1}
    refold.run(*APPLY, "--no-wait")
    s3.create_bucket(Bucket="unseen")
    refold.run("worker", "--once", status=None)
    assert condition(refold.get("Bucket", "seen"), "Ready")["status"] == "True"
    assert "does not own it" in condition(refold.get("Bucket", "unseen"), "Synced")["message"]


def test_drift_after_the_check_holds_the_step(refold, cloud):
    submit(refold, "apply", queue("a"), queue("old"))
    save(refold, queue("a", delaySeconds=5), flags=PRUNE)
    refold.run(*APPLY, "--no-wait")
    drift(cloud, "a", "visibilityTimeoutSeconds", 45)
    before = queues(cloud)
    refold.run("worker", "--once", status=None)
    assert queues(cloud) == before
    assert "didn't foresee" in condition(refold.get("Queue", "a"), "Synced")["message"]
    refold.run("approve", "queue", "a")
    refold.run("worker", "--once")
    assert queues(cloud) == {"a": {"delaySeconds": 5, "visibilityTimeoutSeconds": 30}}


@in_full
def test_an_edit_during_the_check_makes_the_plan_stale(refold, cloud, proxy):
    submit(refold, "apply", queue("a"), queue("old"))
    save(refold, queue("a", name="reviewed"), flags=PRUNE)
    edit = yaml.safe_dump(queue("a", name="sneaked"))
    proxy.when("GetQueueAttributes").hold_request(
        lambda: refold.run("apply", "-f", "-", "--no-wait", stdin=edit)
    )
    assert "the plan is stale: Queue/a" in refold.run(*APPLY, status=1).stderr
    assert set(queues(cloud)) == {"a", "old"}


def test_an_edit_while_the_plan_runs_gets_no_approval(refold, cloud, proxy):
    submit(refold, "apply", queue("a"), queue("old"))
    save(refold, queue("a", name="reviewed"), flags=PRUNE)
    edit = yaml.safe_dump(queue("a", name="sneaked"))
    proxy.when("CreateQueue").hold_request(
        lambda: refold.run("apply", "-f", "-", "--no-wait", stdin=edit)
    )
    assert "a later request changed Queue/a" in refold.run(*APPLY, status=1).stderr
    assert {"old"} <= set(queues(cloud)) <= {"a", "reviewed", "old"}
    assert condition(refold.get("Queue", "a"), "Synced")["reason"] == "NeedsApproval"


def test_other_requests_are_admitted_during_a_check(served, cloud, proxy):
    refold = served
    submit(refold, "apply", queue("a"))
    save(refold, queue("a", delaySeconds=5))
    seen = []

    def meanwhile():
        refold.run("pause")
        wait_until(lambda: refold.history("--type", "Paused"), "the pause")
        seen.append(refold.run("get", "plans", "-o", "name").stdout)
        refold.run("resume")

    proxy.when("GetQueueAttributes").hold_reply(meanwhile)
    refold.run(*APPLY)
    assert seen == [""]
    assert queues(cloud)["a"]["delaySeconds"] == 5


def test_a_later_edit_of_a_composition_gets_no_approval(refold, cloud):
    def platform(**fields):
        return composition("XBox", template("in", queue("", labels={}, **fields)))

    submit(refold, "apply", xrd("XBox"), platform(name="old"), instance("XBox", "mail"))
    save(refold, platform(name="new"))
    refold.run(*APPLY, "--no-wait")
    submit(refold, "apply", platform(name="new", delaySeconds=9), flags=("--no-wait",))
    refold.run("worker", "--once", status=None)
    assert set(queues(cloud)) == {"old"}


def test_a_held_step_stays_held_whatever_is_done_to_its_plan(refold, cloud):
    def reason():
        refold.run("worker", "--once", status=None)
        return condition(refold.get("Bucket", "unseen"), "Synced")["reason"]

    save(refold, manifest("s3.Bucket", "unseen"), flags=("--adopt",))
    name = json.loads((refold.home / "saved.plan").read_text())["plan"]["metadata"]["name"]
    refold.run(*APPLY, "--no-wait")
    cloud.client("s3").create_bucket(Bucket="unseen")
    assert reason() == "Conflict"
    said = refold.run("approve", "plan", name, status=None).stderr
    refold.run("delete", "plan", name)
    assert reason() == "Conflict"
    assert "approve the resource that is held" in said


@in_full
def test_a_composite_adopts_only_the_reviewed_object(refold, cloud):
    sqs = cloud.client("sqs")
    sqs.create_queue(QueueName="seen")
    entries = (template(name, queue("", labels={}, name=name)) for name in ("seen", "unseen"))
    wanted = xrd("XBox"), composition("XBox", *entries), instance("XBox", "mail")
    save(refold, *wanted, flags=("--adopt",))
    refold.run(*APPLY, "--no-wait")
    sqs.create_queue(QueueName="unseen")
    refold.run("worker", "--once", status=None)
    reasons = [condition(q, "Synced")["reason"] for q in refold.resources() if q["kind"] == "Queue"]
    assert sorted(reasons) == ["Conflict", "ReconcileSuccess"]
    assert len(refold.history("--type", "Applied")) < 12


@in_full
def test_a_plan_cannot_protect_itself(refold, cloud):
    save(refold, queue("a"))
    protect = {"refold.io/protect": "true"}
    rewrite(refold, lambda saved: saved["plan"]["metadata"].update(annotations=protect))
    assert "only a name and a spec" in refold.run(*APPLY, status=1).stderr
    assert queues(cloud) == {}


@in_full
def test_a_teams_check_delays_no_other_team(fleet, refold, cloud, proxy):
    def within(team):
        made = queue(team, name=team) | {"apiVersion": "sqs.aws.m.upbound.io/v1beta1"}
        made["metadata"]["namespace"] = team
        return made

    fleet.worker()
    for team in ("shop", "bank"):
        refold.run("init", "--team", team)
        rules = {"metadata": {"name": team}, "spec": {"namespaces": [team]}}
        submit(refold, "apply", {"apiVersion": "refold.io/v1", "kind": "Team"} | rules)
    save(refold, within("shop"), flags=("--team", "shop"))
    seen = []

    def meanwhile():
        submit(refold, "apply", within("bank"), flags=("--team", "bank"))
        seen.append(set(queues(cloud)))

    proxy.when("GetQueueUrl").hold_reply(meanwhile)
    refold.run(*APPLY, "--team", "shop")
    assert (seen, set(queues(cloud))) == ([{"bank"}], {"bank", "shop"})


def test_a_repeated_check_reads_nothing_again(refold, cloud, proxy):
    submit(refold, "apply", queue("a"))
    reads = []
    for delay, is_overtaken in ((5, False), (6, True)):
        save(refold, queue("a", delaySeconds=delay))
        proxy.calls.clear()
        if is_overtaken:
            other = yaml.safe_dump(queue("other", labels={}))
            proxy.when("GetQueueAttributes").hold_reply(
                lambda text=other: refold.run("apply", "-f", "-", "--no-wait", stdin=text)
            )
        refold.run(*APPLY, "--no-wait")
        reads.append(len(proxy.calls))
        refold.run("worker", "--once")
        assert queues(cloud)["a"]["delaySeconds"] == delay
    assert reads[0] == reads[1] > 0


@in_full
@pytest.mark.parametrize("call", ["GetQueueAttributes", "CreateQueue", "DeleteQueue"])
def test_a_crash_loses_neither_the_check_nor_the_approvals(refold, cloud, proxy, call):
    submit(refold, "apply", queue("a"), queue("old"))
    save(refold, queue("a", name="a2"), flags=PRUNE)
    proxy.when(call).hold_reply(lambda: refold.processes[-1].kill())
    assert refold.run(*APPLY, status=None).killed
    refold.run("worker", "--once")
    assert set(queues(cloud)) == {"a2"}
    assert [each["kind"] for each in refold.resources()] == ["Queue"]


@in_full
def test_another_worker_checks_a_plan_again(fleet, refold, cloud, proxy):
    fleet.worker()
    submit(refold, "apply", queue("a"))
    save(refold, queue("a", delaySeconds=5))

    def crash():
        fleet.kill()
        drift(cloud, "a", "delaySeconds", 9)

    proxy.when("GetQueueAttributes").hold_reply(crash)
    refold.run(*APPLY, "--no-wait")
    wait_until(lambda: fleet.kills and queues(cloud)["a"]["delaySeconds"] == 9, "the crash")
    fleet.worker_flags += ("--observe-only",)
    fleet.worker()
    wait_until(lambda: refold.history("--type", "Rejected"), "the refusal")
    assert refold.get("Queue", "a")["spec"]["forProvider"]["delaySeconds"] == 0


def test_the_workers_refuse_a_rewritten_file(refold, cloud, proxy):
    submit(refold, "apply", queue("a"), queue("b"))
    fields = lambda saved: saved["manifests"][0]["manifest"]["spec"]["forProvider"]  # noqa: E731
    for change in (
        lambda saved: fields(saved).update(delaySeconds=6),
        lambda saved: saved["plan"]["spec"].update(prune=["queue.sqs.aws.upbound.io/b"]),
        lambda saved: saved["plan"]["spec"].update(prune=["queue.sqs.aws.upbound.io/future"]),
        lambda saved: saved["plan"]["spec"].update(log="another"),
        lambda saved: saved["manifests"].clear(),
    ):
        save(refold, queue("a", delaySeconds=5))
        rewrite(refold, change)
        proxy.calls.clear()
        assert "plan again" in refold.run(*APPLY, status=1).stderr
        assert proxy.writes == []


def test_mistakes_with_the_file(refold, cloud):
    path = refold.home / "saved.plan"
    path.write_text("kind: Queue\n")
    assert "isn't a plan" in save(refold, queue("a"), status=2).stderr
    assert "isn't a whole plan" in refold.run(*APPLY, status=2).stderr
    path.unlink()
    assert "cannot read" in refold.run(*APPLY, status=2).stderr
    submit(refold, "apply", queue("first"))
    save(refold, queue("a"))
    text = path.read_text()
    for damaged in (text[:-20], text.replace(": 30", ": 31"), ""):
        path.write_text(damaged)
        refold.run(*APPLY, status=2)
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    for flags in (("-f", "x.yaml"), ("--adopt",), PRUNE):
        assert "plan --out" in refold.run(*APPLY, *flags, status=2).stderr
    assert "another log" in refold.run(*APPLY, "--log", "elsewhere", status=1).stderr
    assert not (refold.home / "elsewhere").exists()
    refold.run(*APPLY)
    assert set(queues(cloud)) == {"first", "a"}
    save(refold, queue("a", delaySeconds="soon"), status=2)
    assert not path.exists()


def test_secrets_are_sealed_and_compared(refold, cloud):
    def secret(value):
        return {"apiVersion": "v1", "kind": "Secret", "stringData": {"v": value}} | {
            "metadata": {"name": "s", "namespace": "default"}
        }

    source = {"name": "s", "namespace": "default", "key": "v"}
    parameter = manifest("ssm.Parameter", "p", type="SecureString", valueSecretRef=source)
    save(refold, secret("hunter2"), parameter)
    text = (refold.home / "saved.plan").read_text()
    assert "${sealed:" in text
    assert "hunter2" not in text
    assert "aHVudGVyMg" not in text
    refold.run(*APPLY)
    ssm = cloud.client("ssm")
    assert ssm.get_parameter(Name="p", WithDecryption=True)["Parameter"]["Value"] == "hunter2"

    save(refold, manifest("ssm.Parameter", "q", type="SecureString", valueSecretRef=source))
    submit(refold, "apply", secret("hunter3"))
    said = refold.run(*APPLY, status=1).stderr
    assert "Parameter/q" in said
    assert "hunter" not in said

    refold.run("keys", "generate", "--key-file", "other.keys")
    save(
        refold, secret("hunter4") | {"metadata": {"name": "t"}}, flags=("--key-file", "other.keys")
    )
    assert "was sealed with the key" in refold.run(*APPLY, status=1).stderr


def test_a_teams_plan_approves_only_what_the_team_may(refold, cloud):
    def team(name, **spec):
        spec = {"namespaces": [name], **spec}
        return {"apiVersion": "refold.io/v1", "kind": "Team", "metadata": {"name": name}} | {
            "spec": spec
        }

    def within(namespace, name):
        made = queue("q", name=name) | {"apiVersion": "sqs.aws.m.upbound.io/v1beta1"}
        made["metadata"]["namespace"] = namespace
        return made

    submit(refold, "apply", team("shop", approvedBy=["bank"]), team("bank"))
    for name, status in (("bank", 0), ("shop", 1)):
        submit(refold, "apply", within(name, f"{name}1"), flags=("--team", name))
        save(refold, within(name, f"{name}2"), flags=("--team", name))
        refold.run(*APPLY, "--team", name, status=status)
    assert set(queues(cloud)) == {"bank2", "shop1"}
    save(refold, within("bank", "bank3"))
    assert "may not change" in refold.run(*APPLY, "--team", "shop", status=1).stderr
    refold.run("approve", "queue", "q", "-n", "shop", "--team", "bank")
    assert set(queues(cloud)) == {"bank2", "shop2"}


class Case:
    """A random plan for three queues, and something that happens behind its back."""

    def __init__(self, seed, refold, cloud):
        self.random, self.refold, self.cloud = random.Random(seed), refold, cloud
        self.prefix = f"s{seed}-"
        names = [self.prefix + letter for letter in "abc"]
        self.applied = {name: queue(name) for name in names}
        self.wanted = copy.deepcopy(self.applied)
        self.fields(names[0])["delaySeconds"] = 5
        for name in names[1:]:
            edit = self.random.choice(["none", "update", "replace", "prune"])
            if edit == "prune":
                del self.wanted[name]
            elif edit != "none":
                self.fields(name).update(
                    {"delaySeconds": 7} if edit == "update" else {"name": f"{name}2"}
                )
        if self.random.random() < 0.5:
            self.wanted[self.prefix + "d"] = queue(self.prefix + "d")

    def fields(self, name):
        return self.wanted[name]["spec"]["forProvider"]

    def disturb(self, how, victim, *flags):
        name = victim or self.random.choice(list(self.applied))
        if how == "drift":
            field = "visibilityTimeoutSeconds" if victim else self.random.choice(list(ATTRIBUTES))
            drift(self.cloud, name, field, 60)
        elif how == "vanish":
            sqs = self.cloud.client("sqs")
            sqs.delete_queue(QueueUrl=sqs.get_queue_url(QueueName=name)["QueueUrl"])
        elif how == "squat":
            self.cloud.client("sqs").create_queue(QueueName=self.prefix + "d")
        elif how == "edit":
            submit(self.refold, "apply", queue(name, visibilityTimeoutSeconds=90), flags=flags)
        else:
            submit(
                self.refold, "apply", queue("other-" + self.prefix + "x", labels={}), flags=flags
            )


def planned_calls(report):
    """The writes that a report stands for, as (operation, the queue's name)."""
    calls = []
    for change in report["changes"]:
        name, action = change["key"].rpartition("/")[2], change["action"]
        to = {each["path"]: each.get("to") for each in change["fields"]}
        if action == "update":
            calls.append(("SetQueueAttributes", name))
        if action in ("create", "replace"):
            calls.append(("CreateQueue", to["name"]))
        if action in ("delete", "replace"):
            calls.append(("DeleteQueue", name))
    return Counter(calls)


def planned_fields(report):
    """What its updates change, as (resource, field, from, to)."""
    updates = (change for change in report["changes"] if change["action"] == "update")
    return {(c["key"], f["path"], f["from"], f["to"]) for c in updates for f in c["fields"]}


def changed_fields(events):
    updates = (e for e in events if e["type"] == "Intended" and e["verb"] == "update")
    return {
        (e["resource"], field, change["from"], change["to"])
        for e in updates
        for field, change in e["changes"].items()
    }


def made_calls(proxy):
    calls = []
    for call in proxy.writes:
        sent = json.loads(call.body)
        name = sent.get("QueueName") or sent["QueueUrl"].rpartition("/")[2]
        calls.append((call.operation, name))
    return Counter(calls)


def seeds(default):
    first = 1000 * int(os.environ.get("REFOLD_SEED", "1"))
    return range(first, first + (50 if os.environ.get("REFOLD_FULL") else default))


def test_a_plan_runs_exactly_its_steps_or_writes_nothing(binary, tmp_path, cloud, proxy):
    branches = Counter()
    for number, seed in enumerate(seeds(3)):
        refold = Refold(binary, tmp_path / str(seed), proxy.url)
        case = Case(seed, refold, cloud)
        submit(refold, "apply", *case.applied.values())
        report = save(refold, *case.wanted.values(), flags=PRUNE)
        how = DISTURBANCES[number % len(DISTURBANCES)]
        # The first queue always has an update, so one case is stale whatever the seed.
        case.disturb(how, case.prefix + "a" if number == 1 else None)
        before, earlier = manifests_of(refold), changed_fields(refold.history())
        proxy.calls.clear()
        done = refold.run(*APPLY, status=None)
        made, planned = made_calls(proxy), planned_calls(report)
        if done.status == 0:
            # A delete may find its queue gone already.
            gone = [call for call in planned - made if how == "vanish" and call[0] == "DeleteQueue"]
            assert made + Counter(gone) == planned, f"seed {seed}: {done}"
            assert changed_fields(refold.history()) - earlier == planned_fields(report), seed
        else:
            assert (done.status, made) == (1, Counter()), f"seed {seed}: {done}"
            assert manifests_of(refold) == before, f"seed {seed}"
            assert how != "unrelated", f"seed {seed}: {done}"
        branches["ran" if done.status == 0 else "refused"] += 1
        refold.close()
    print(branches)
    assert branches["ran"]
    assert branches["refused"]


@in_full
def test_after_the_check_each_resource_takes_its_step_or_none(binary, tmp_path, cloud, proxy):
    branches = Counter()
    for number, seed in enumerate(seeds(2)):
        refold = Refold(binary, tmp_path / str(seed), proxy.url)
        case = Case(seed, refold, cloud)
        submit(refold, "apply", *case.applied.values())
        report = save(refold, *case.wanted.values(), flags=PRUNE)
        refold.run(*APPLY, "--no-wait")
        how = DISTURBANCES[number % len(DISTURBANCES)]
        case.disturb(how, case.prefix + "a" if number == 1 else None, "--no-wait")
        proxy.calls.clear()
        refold.run("worker", "--once", status=None)
        made, planned = made_calls(proxy), planned_calls(report)
        deletes = Counter({call: n for call, n in made.items() if call[0] == "DeleteQueue"})
        assert deletes <= planned, seed
        # An edited resource has left the plan, and one that has no update in it is repaired.
        updated = {key for key, *_ in planned_fields(report)}
        changed = {each for each in changed_fields(refold.history()) if each[0] in updated}
        reviewed = {(key, field, to) for key, field, _, to in planned_fields(report)}
        assert how == "edit" or {(key, f, to) for key, f, _, to in changed} <= reviewed, seed
        branches["ran" if planned <= made else "stopped"] += 1
        refold.close()
    print(branches)
    assert branches["ran"]
    assert branches["stopped"]


def test_a_delete_is_previewed(refold, cloud, proxy):
    kept = queue("b") | {"spec": queue("b")["spec"] | {"deletionPolicy": "Orphan"}}
    guarded = manifest("s3.Bucket", "c", {"refold.io/protect": "true", EXTERNAL_NAME: "ccc"})
    submit(refold, "apply", queue("a"), kept, guarded)
    before = refold.history()
    proxy.calls.clear()
    preview = ("--dry-run", "-o", "json")
    for done in (
        submit(refold, "delete", queue("a"), kept, queue("absent"), flags=preview),
        refold.run("delete", "queue", "a", "b", *preview, "--detailed-exitcode", status=3),
        refold.run("delete", "queue", "-l", "stack=shop", *preview),
    ):
        report = json.loads(done.stdout)
        assert report["summary"] == {"delete": 1, "orphan": 1}
    assert "protected" in refold.run("delete", "bucket", "c", "--dry-run", status=1).stderr
    assert "add --dry-run" in refold.run("delete", "queue", "a", "-o", "json", status=2).stderr
    assert (proxy.writes, refold.history()) == ([], before)
