"""kubectl's ways to change and wait: label, annotate, pause, `delete -l` and wait."""

import json
import os

import pytest
from confluent_kafka import Producer

from harness.checks import only
from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import manifest, submit
from harness.refold import condition
from harness.waiting import wait_until

PROTECT = "refold.io/protect"


def user(name, tags=None, **labels):
    return manifest("iam.User", name, labels=labels, tags=tags or {})


def labels(refold, name):
    return refold.get("user", name)["metadata"].get("labels", {})


def names(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def tags(cloud, name):
    listed = cloud.client("iam").list_user_tags(UserName=name)["Tags"]
    return {tag["Key"]: tag["Value"] for tag in listed if len(tag["Key"]) == 1}


def team(refold, size="s"):
    """Applies a claim, and gives the name of the User that it is made of."""
    member = template("member", user(""), down("spec.size", "spec.forProvider.tags.s"))
    claim = instance("Team", "shop", {"labels": {"env": "dev"}}, size=size)
    manifests = xrd("XTeam", "Team"), composition("XTeam", member), claim
    submit(refold, "apply", *manifests, status=None)
    return refold.run("get", "user", "-o", "jsonpath={.items[0].metadata.name}").stdout


def test_label_and_annotate(served):
    refold = served
    submit(refold, "apply", user("ada", env="dev"), user("bob"))
    done = refold.run("label", "user/ada", "team=shop", "env=dev")
    assert done.stdout == "user.iam.aws.upbound.io/ada labeled\n"
    assert "--overwrite" in refold.run("label", "user", "--all", "env=prod", status=1).stderr
    assert (labels(refold, "ada"), labels(refold, "bob")) == ({"env": "dev", "team": "shop"}, {})
    refold.run("label", "user", "-l", "team", "env=prod", "team-", "--overwrite")
    assert (labels(refold, "ada"), labels(refold, "bob")) == ({"env": "prod"}, {})
    assert refold.run("label", "user", "ada", "team-").stdout.endswith(" unchanged\n")
    refold.run("annotate", "user", "bob", "example.org/note=a = b-")
    assert refold.get("user", "bob")["metadata"]["annotations"]["example.org/note"] == "a = b-"
    slip = refold.run("annotate", "user", "bob", "refold.io/protcet=true", status=1)
    assert f"did you mean {PROTECT}" in slip.stderr
    assert "User/bob: metadata.annotations" in slip.stderr
    renamed = refold.run("annotate", "user", "bob", "crossplane.io/external-name=x", status=1)
    assert "--overwrite" in renamed.stderr


def test_a_slip_appends_nothing(refold):
    assert "there is no log" in refold.run("pause", "user", "ada", status=1).stderr
    assert not os.path.exists(refold.log)
    submit(refold, "apply", user("ada", env="dev"))
    before = refold.history()
    for words in (
        "label user a=b",
        "label -l env a=b",
        "label user ada team",
        "label user ada a=b bob",
        "label user ada a=b a-",
        "label user ada =b",
        "label user ada a=b,c=d",
        "label user ada --all a=b",
        "pause user",
        "pause usr ada",
        "pause ada",
        "pause -n shop",
        "pause -l env=dev",
        "pause --all",
        "resume -A",
        "delete -l env=dev",
        "delete user --all",
        "delete user -l env=dev -f -",
        "delete user -l env!=prod",
        "delete user -l !keep",
        "delete user -l env,env!=dve",
        "delete user -l env,!kep",
        "wait user ada",
        "wait user --for delete",
        "wait user ada --for Ready",
        "wait user ada --for condition=Redy",
        "wait user ada --for condition=Ready=Ture",
        "wait user ada --for jsonpath={.a}=",
        "wait user ada --for delete --for create",
    ):
        refold.run(*words.split(), status=2)
    for words in (("pause", ""), ("pause", "user", "-l", ""), ("delete", "user", "-l", "")):
        refold.run(*words, status=2)
    refold.run("pause", "user", "eve", status=1)
    refold.run("pause", "user", "-l", "env=dve", status=1)
    assert refold.history() == before


def test_a_patch_meets_the_newest_manifest(fleet, topics, cloud):
    """With no worker yet, the records are admitted in one go, and each sender's view is old."""
    refold, patch = fleet.refold, {"op": "patch"}

    def named(name, **metadata):
        return {"apiVersion": user("")["apiVersion"], "kind": "User"} | {
            "metadata": {"name": name, **metadata}
        }

    topics.send(user("ada", {"a": "1"}))
    topics.send(user("ada", {"a": "2"}, env="dev"))
    topics.send(named("ada", labels={"team": "shop"}), patch)
    clash = topics.send(named("ada", labels={"team": "ops"}), patch)
    topics.send(named("ada", labels={"env": None, "tier": "1"}), patch | {"overwrite": "true"})
    wider = topics.send(user("ada", {"a": "3"}, x="y"), patch)
    topics.send(user("bob"))
    topics.send(named("bob"), {"op": "delete"})
    topics.send(named("bob", labels={"a": "b"}), patch)
    absent = topics.send(named("eve", labels={"a": "b"}), patch)
    topics.send(user("cat"))
    topics.send(named("cat", annotations={PROTECT: "true"}), patch)
    topics.send(user("cat", {"a": "1"}))
    protected = topics.send(named("cat"), {"op": "delete"})
    waits = [
        refold.start("wait", "user", "ada", "cat", "--for", "condition=Ready"),
        refold.start("wait", "user", "bob", "--for", "delete"),
    ]
    fleet.worker()
    for wait in waits:
        wait.wait()
    assert labels(refold, "ada") == {"team": "shop", "tier": "1"}
    assert (names(cloud), tags(cloud, "ada")) == (["ada", "cat"], {"a": "2"})
    assert "has another value" in topics.rejection_of(clash)["reason"]
    assert "only labels and annotations" in topics.rejection_of(wider)["reason"]
    assert "no such resource" in topics.rejection_of(absent)["reason"]
    assert f"annotate User/cat {PROTECT}-" in topics.rejection_of(protected)["reason"]


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="it takes 10 s")
def test_wait_is_not_held_up_by_a_transactions_marker(fleet, topics):
    fleet.worker()
    address = fleet.refold.log.split("/")[2]
    producer = Producer({"bootstrap.servers": address, "transactional.id": topics.prefix})
    producer.init_transactions()
    producer.begin_transaction()
    producer.produce(f"{topics.prefix}.desired", json.dumps(user("ada")))
    producer.commit_transaction()
    fleet.refold.run("wait", "user/ada", "--for=condition=Ready", "--timeout=60s")


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="it takes 10 s")
def test_a_team_labels_and_waits_through_its_topic(fleet):
    refold, shop = fleet.refold, ("--team", "shop", "-n", "shop")
    rules = {"apiVersion": "refold.io/v1", "kind": "Team", "metadata": {"name": "shop"}}
    ada = user("ada", env="dev") | {"apiVersion": "iam.aws.m.upbound.io/v1beta1"}
    refold.run("init", "--team", "shop")
    fleet.worker()
    submit(
        refold, "apply", rules | {"spec": {"namespaces": ["shop"], "providerConfigs": ["default"]}}
    )
    submit(refold, "apply", ada, flags=(*shop, "--no-wait"))
    refold.run("wait", "user/ada", "--for=condition=Ready", "--timeout=60s", *shop)
    assert "labeled" in refold.run("label", "user/ada", "env=prod", "--overwrite", *shop).stdout


def test_a_pause_of_one_resource_lasts_until_resume(refold, cloud):
    submit(refold, "apply", user("ada"), user("bob"))
    assert refold.run("pause", "user", "ada").stdout == "user.iam.aws.upbound.io/ada paused\n"
    held = submit(refold, "apply", user("ada", {"a": "1"}), user("bob", {"a": "1"}), status=1)
    assert "`refold resume User/ada`" in held.stderr
    assert (tags(cloud, "ada"), tags(cloud, "bob")) == ({}, {"a": "1"})
    refold.run("pause")
    refold.run("resume")
    assert condition(refold.get("user", "ada"), "Synced")["reason"] == "ReconcilePaused"
    assert refold.run("resume", "User/ada").stdout.endswith(" resumed\n")
    assert tags(cloud, "ada") == {"a": "1"}
    assert submit(refold, "apply", user("ada", {"a": "1"})).stdout.endswith(" unchanged\n")


def test_a_patch_doesnt_call_off_a_deletion(refold, cloud):
    submit(refold, "apply", user("ada"))
    refold.run("delete", "user", "ada", "--no-wait")
    refold.run("pause", "user", "ada")
    refold.run("worker", "--once")
    assert names(cloud) == ["ada"]
    refold.run("resume", "user", "ada")
    assert names(cloud) == refold.resources() == []


def test_a_composed_resource_can_be_paused_but_not_labelled(refold, cloud):
    child = team(refold)
    assert "would undo this" in refold.run("label", "user", child, "a=b", status=1).stderr
    refold.run("pause", "user", child)
    team(refold, size="m")
    assert tags(cloud, child) == {"s": "s"}
    refold.run("resume", "user", child)
    assert tags(cloud, child) == {"s": "m"}
    assert "no cloud object" in refold.run("pause", "composition/xteam", status=1).stderr
    assert "xteam needs no pause" in refold.run("pause", "composition,team", "--all").stdout
    assert "paused with Team/default/shop" in refold.run("resume", "user", child, status=1).stderr
    refold.run("resume", "team", "shop")
    refold.run("label", "team", "shop", "a=b")
    assert only(refold.run("get", "xteam", "-l", "a=b", "-o", "name").stdout.split())
    assert "passes over 1 resource" in refold.run("delete", "all", "-l", "env=dev").stderr
    assert names(cloud) == []


def test_a_selector_deletes_and_harm_waits_for_approval(refold, cloud):
    queue = manifest("sqs.Queue", "jobs", labels={"env": "dev"})
    kept = user("cat", env="dev", keep="1")
    submit(refold, "apply", user("ada", env="dev"), user("bob", env="prod"), kept, queue)
    assert "No resources found" in refold.run("delete", "user", "-l", "env=dve").stderr
    preview = refold.run("delete", "all", "-l", "env=dev,!keep", "--dry-run", status=None)
    assert "refold approve" in preview.stdout
    assert names(cloud) == ["ada", "bob", "cat"]
    assert "refold approve" in refold.run("delete", "all", "-l", "env=dev,!keep", status=1).stderr
    assert names(cloud) == ["bob", "cat"]
    assert cloud.client("sqs").list_queues()["QueueUrls"]
    refold.run("approve", "queue/jobs")
    assert not cloud.client("sqs").list_queues().get("QueueUrls")


def test_wait_does_the_work_of_an_embedded_log(refold, cloud):
    refold.run("wait", "user", "ada", "--for", "delete", status=1)  # there is no log
    submit(refold, "apply", user("ada", env="dev"), flags=("--no-wait",))
    met = refold.run("wait", "user", "-l", "env=dev", "--for=condition=ready")
    assert met.stdout == "user.iam.aws.upbound.io/ada condition met\n"
    submit(refold, "apply", user("ada", {"a": "1"}), flags=("--no-wait",))
    refold.run("wait", "user/ada", "--for=condition=Ready")
    assert tags(cloud, "ada") == {"a": "1"}

    ready = '--for=jsonpath={.status.conditions[?(@.type=="Ready")].status}'
    refold.run("wait", "user/ada", f"{ready}=True", "--for=jsonpath=status.atProvider.arn")
    late = refold.run("wait", "user/ada", f"{ready}=False", "--timeout", "300ms", status=1)
    assert "User/ada: the path's value is True" in late.stderr
    for nothing in (("user", "eve"), ("user", "-l", "a=b")):
        refold.run("wait", *nothing, "--for=condition=Ready", status=1)
        refold.run("wait", *nothing, "--for=delete")

    created = refold.start("wait", "user/bob", "--for=create", "--for=condition=Ready")
    submit(refold, "apply", user("bob"), flags=("--no-wait",))
    created.wait()
    refold.run("delete", "user/bob", "--no-wait")
    refold.run("wait", "user/bob", "--for=delete")
    assert names(cloud) == ["ada"]


def test_wait_fails_if_its_resource_goes(refold):
    submit(refold, "apply", user("ada", a="b"), user("bob"))
    wait = refold.start("wait", "user", "--all", "--for=jsonpath={.metadata.labels.a}")
    wait_until(lambda: "ada condition met" in wait.stdout, "the wait to begin")
    refold.run("delete", "user", "bob")
    assert "User/bob was deleted meanwhile" in wait.wait(1).stderr


def test_a_pair_names_a_resource_in_every_command(refold):
    submit(refold, "apply", user("ada"), user("bob"))
    for command in ("get", "describe", "trace", "history", "why", "approve", "diff --from 1h"):
        shown = refold.run(*command.split(), "user/ada").stdout
        assert "ada" in shown
        assert "bob" not in shown
