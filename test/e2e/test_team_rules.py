"""What a team may do, on the embedded log, where --team stands for the team's topic."""

import base64
import json
import re
from pathlib import Path

import pytest

from harness.compositions import composition, down, instance, template, xrd
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition, external_name

SHOP, BANK, PLATFORM = (("--team", name) for name in ("shop", "bank", "platform"))


def team(name, **spec):
    spec = {"namespaces": [name], **spec}
    return {"apiVersion": "refold.io/v1", "kind": "Team", "metadata": {"name": name}, "spec": spec}


def within(namespace, kind, name, annotations=None, spec=None, /, **fields):
    made = manifest(kind, name, annotations, spec=spec)
    made["spec"]["forProvider"] |= fields
    made["apiVersion"] = made["apiVersion"].replace(".aws.", ".aws.m.")
    made["metadata"]["namespace"] = namespace
    return made


def logs(annotations=None, spec=None, days=30):
    return within("shop", "cloudwatchlogs.Group", "audit", annotations, spec, retentionInDays=days)


def source(days):
    metadata = {"name": "days", "namespace": "shop", "labels": {"days": days}}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}


def flow_of_days(field):
    named = {"apiVersion": "v1", "kind": "Secret", "name": "days"}
    return {"from": named, "fieldPath": "metadata.labels.days", "toField": field}


def flowing_logs():
    flows = [flow_of_days("retentionInDays")]
    return within("shop", "cloudwatchlogs.Group", "audit", None, {"fieldsFrom": flows})


def retention(cloud):
    groups = cloud.client("logs").describe_log_groups()["logGroups"]
    return [each.get("retentionInDays") for each in groups]


def approval(said):
    """The command that a hold suggests, without `refold`."""
    return re.search(r"`refold (approve [^`]*)`", said.stderr).group(1).split()


@pytest.fixture
def reviewed(refold):
    submit(refold, "apply", team("shop", approvedBy=["platform"]), team("platform"), team("bank"))


@pytest.mark.usefixtures("reviewed")
def test_harm_waits_for_the_approver(refold, cloud):
    submit(refold, "apply", logs(), flags=SHOP)
    submit(refold, "apply", logs(days=60), flags=SHOP)
    assert "--team platform" in submit(refold, "plan", logs(days=7), flags=SHOP, status=None).stdout
    first = submit(refold, "apply", logs(days=7), flags=SHOP, status=1)
    assert "team platform or an administrator must approve" in first.stderr
    for other in (SHOP, BANK):
        assert "may not approve" in refold.run(*approval(first), *other, status=1).stderr
    second = submit(refold, "apply", logs(days=1), flags=SHOP, status=1)
    assert "changed meanwhile" in refold.run(*approval(first), status=1).stderr
    assert retention(cloud) == [60]
    refold.run(*approval(second))
    assert retention(cloud) == [1]

    held = submit(refold, "delete", logs(), flags=SHOP, status=1)
    assert "team shop deletes it" in held.stderr
    assert retention(cloud) == [1]
    refold.run(*approval(held))
    assert retention(cloud) == []


@pytest.mark.usefixtures("reviewed")
def test_a_patch_is_no_way_round(refold, cloud):
    audit = ("group.cloudwatchlogs", "audit", "-n", "shop")
    submit(refold, "apply", logs(), flags=SHOP)
    refold.run("annotate", *audit, "refold.io/protect=true", *SHOP)
    for change in ("refold.io/protect-", "refold.io/replace=allow"):
        assert "its own changes" in refold.run("annotate", *audit, change, *SHOP, status=1).stderr
    assert "rejected" in refold.run("pause", *audit, *BANK, status=1).stdout
    submit(refold, "apply", logs(days=7), flags=SHOP, status=1)
    held = refold.run("label", *audit, "seen=yes", status=1)
    assert "may not approve" in refold.run(*approval(held), *SHOP, status=1).stderr
    assert retention(cloud) == [30]


@pytest.mark.usefixtures("reviewed")
def test_policies_and_adoption_are_no_way_round(refold, cloud):
    submit(refold, "apply", logs(), flags=SHOP)
    unwritten = logs(spec={"managementPolicies": ["Observe", "Create", "Delete"]}, days=1)
    submit(refold, "apply", unwritten, flags=SHOP)
    submit(refold, "apply", logs(days=1), flags=SHOP, status=1)

    kept = logs(spec={"managementPolicies": ["Observe", "Create", "Update"]})
    submit(refold, "apply", kept, flags=SHOP)
    submit(refold, "delete", kept, flags=SHOP)
    adoption = submit(refold, "apply", logs(days=1), flags=(*SHOP, "--adopt"), status=1)
    assert "must approve" in adoption.stderr
    assert "weakens" not in adoption.stderr
    assert "loses" in refold.run(*approval(adoption), status=1).stderr
    assert retention(cloud) == [30]

    vpc = cloud.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    by_id = within("shop", "ec2.VPC", "main", {EXTERNAL_NAME: vpc}, cidrBlock="10.0.0.0/16")
    assert "must approve" in submit(refold, "apply", by_id, flags=SHOP, status=1).stderr


@pytest.mark.usefixtures("reviewed")
def test_an_approval_covers_only_the_source_that_was_seen(refold, cloud):
    submit(refold, "apply", logs(), source("14"), flags=SHOP)
    held = submit(refold, "apply", flowing_logs(), flags=SHOP, status=1)
    submit(refold, "apply", source("1"), flags=SHOP, status=None)
    assert "sources changed meanwhile" in refold.run(*approval(held), status=1).stderr
    assert retention(cloud) == [30]
    refold.run(*approval(submit(refold, "apply", flowing_logs(), flags=SHOP, status=1)))
    assert retention(cloud) == [1]


@pytest.mark.usefixtures("reviewed")
def test_an_administrators_annotation_does_not_cover_a_teams_source(refold, cloud):
    def table(key):
        flows = [flow_of_days("hashKey"), flow_of_days("attribute[0].name")]
        fields = {"billingMode": "PAY_PER_REQUEST", "attribute": [{"name": key, "type": "S"}]}
        allowed = {"refold.io/replace": "allow"}
        return within("shop", "dynamodb.Table", "orders", allowed, {"fieldsFrom": flows}, **fields)

    def key():
        made = cloud.client("dynamodb").describe_table(TableName="orders")["Table"]
        return made["KeySchema"][0]["AttributeName"]

    submit(refold, "apply", source("first"), table("first"))
    submit(refold, "apply", source("second"), flags=SHOP, status=None)
    refold.run("worker", "--once", status=None)
    assert key() == "first"
    refold.run("approve", "table", "orders", "-n", "shop", *SHOP, status=1)
    refold.run("approve", "table", "orders", "-n", "shop", *PLATFORM)
    assert key() == "second"


@pytest.mark.usefixtures("reviewed")
def test_an_administrators_annotation_does_not_cover_a_teams_new_match(refold, cloud):
    def part(name):
        labels = {"role": "key", "days": name}
        return source(name) | {"metadata": {"name": name, "namespace": "shop", "labels": labels}}

    matching = {"from": {"apiVersion": "v1", "kind": "Secret", "matchLabels": {"role": "key"}}}
    flows = [flow_of_days(to) | matching | {"join": ""} for to in ("hashKey", "attribute[0].name")]
    fields = {"billingMode": "PAY_PER_REQUEST", "attribute": [{"name": "id", "type": "S"}]}
    allowed = {"refold.io/replace": "allow"}
    table = within("shop", "dynamodb.Table", "orders", allowed, {"fieldsFrom": flows}, **fields)
    submit(refold, "apply", part("id"), table)
    submit(refold, "apply", part("more"), flags=SHOP, status=None)
    refold.run("worker", "--once", status=None)
    made = cloud.client("dynamodb").describe_table(TableName="orders")["Table"]
    assert made["KeySchema"][0]["AttributeName"] == "id"


@pytest.mark.usefixtures("reviewed")
def test_an_approval_lapses_when_a_new_source_is_edited(refold, cloud):
    submit(refold, "apply", logs(), source("14"), flags=SHOP)
    held = submit(refold, "apply", flowing_logs(), flags=SHOP, status=1)
    refold.run("pause")
    refold.run(*approval(held), "--no-wait")
    submit(refold, "apply", source("1"), flags=(*SHOP, "--no-wait"))
    refold.run("resume")
    refold.run("worker", "--once", status=None)
    assert retention(cloud) == [30]


@pytest.mark.usefixtures("reviewed")
def test_a_claims_resources_are_its_teams(refold, cloud):
    base = manifest("cloudwatchlogs.Group", "audit", {"refold.io/delete": "allow"})
    entry = template("logs", base, down("spec.days", "spec.forProvider.retentionInDays"))
    submit(refold, "apply", xrd("XAudit", "Audit"), composition("XAudit", entry))

    def claim(days):
        return instance("Audit", "main", {"namespace": "shop"}, days=days)

    submit(refold, "apply", claim(30), flags=SHOP)
    applied = refold.history("--type", "Applied")[-3:]
    assert [each["team"] for each in applied] == ["shop"] * 3
    assert applied[-1]["resource"].startswith("group.cloudwatchlogs.aws.upbound.io/")

    submit(refold, "apply", claim(7), flags=SHOP, status=1)
    assert retention(cloud) == [30]
    refold.run("approve", "audit", "main", "-n", "shop", *SHOP, status=1)
    refold.run("approve", "audit", "main", "-n", "shop", *PLATFORM)
    assert retention(cloud) == [7]
    held = submit(refold, "delete", claim(7), flags=SHOP, status=1)
    assert retention(cloud) == [7]
    refold.run(*approval(held), status=None)
    refold.run("worker", "--once")
    assert retention(cloud) == []


def test_shared_credentials_do_not_reach_anothers_object(refold, cloud):
    def policy(namespace):
        text = '{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "sqs:*"}]}'
        return within(namespace, "sqs.QueuePolicy", "open", queueUrl=url, policy=text)

    submit(refold, "apply", team("shop"), team("bank"))
    queue = within("bank", "sqs.Queue", "ledger", name="ledger")
    submit(refold, "apply", queue, flags=BANK)
    (url,) = cloud.client("sqs").list_queues()["QueueUrls"]
    cloud.client("sqs").send_message(QueueUrl=url, MessageBody="balance")

    observe = {"managementPolicies": ["Observe"]}
    watcher = within("shop", "sqs.Queue", "peek", {EXTERNAL_NAME: url}, observe, name="ledger")
    for each in (policy("shop"), watcher):
        assert "isn't team shop's" in submit(refold, "apply", each, flags=SHOP, status=1).stderr
        submit(refold, "delete", each, flags=SHOP)

    rival = within("shop", "sqs.Queue", "ledger", name="ledger")
    submit(refold, "apply", rival, flags=(*SHOP, "--adopt"), status=1)
    submit(refold, "delete", queue, flags=BANK)
    refold.run("worker", "--once")
    now = json.loads(refold.run("get", "queue", "ledger", "-n", "shop", "-o", "json").stdout)
    assert condition(now, "Ready")["status"] == "True"
    assert "Messages" not in cloud.client("sqs").receive_message(QueueUrl=external_name(now))
    submit(refold, "apply", policy("shop"), flags=SHOP)


def test_only_what_is_composed_adds_to_an_administrators_object(refold, cloud):
    def has_policy(url):
        shown = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])
        return "Policy" in shown["Attributes"]

    sqs = cloud.client("sqs")
    submit(refold, "apply", manifest("sqs.Queue", "ledger"), manifest("sqs.Queue", "shared"))
    ledger, shared = (external_name(refold.get("queue", name)) for name in ("ledger", "shared"))
    text = '{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "sqs:*"}]}'
    offered = template("open", manifest("sqs.QueuePolicy", "open", queueUrl=shared, policy=text))
    submit(refold, "apply", team("shop"), xrd("XApp", "App"), composition("XApp", offered))
    app = instance("App", "main", {"namespace": "shop"})
    submit(refold, "apply", app, flags=SHOP)
    assert has_policy(shared)

    policy = within("shop", "sqs.QueuePolicy", "own", queueUrl=ledger, policy=text)
    owner = {"apiVersion": app["apiVersion"], "kind": "App", "name": "main", "uid": "1"}
    policy["metadata"]["ownerReferences"] = [owner | {"controller": True}]
    assert "isn't team shop's" in submit(refold, "apply", policy, flags=SHOP, status=1).stderr
    submit(refold, "apply", team("shop", kinds=["Secret.v1"]), status=None)  # now it couldn't
    refold.run("worker", "--once", status=None)
    assert not has_policy(ledger)


def test_a_token_is_not_opened_for_text_that_only_looks_like_it(refold, cloud):
    def parameter(source, **flow):
        flow = {"from": source, "toField": "description", **flow}
        return within("shop", "iam.Policy", "copy", None, {"fieldsFrom": [flow]}, policy=allow)

    allow = (
        '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}'
    )
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "bank"}}
    submit(refold, "apply", team("shop"), team("bank"))
    submit(refold, "apply", secret | {"stringData": {"pin": "bank-pin"}}, flags=BANK)
    (token,) = set(re.findall(rb"\$\{sealed:[\w:+/=]+\}", log_bytes(refold)))
    token = token.decode()

    source = within("shop", "sqs.Queue", "notes", name="notes", tags={"rest": token[2:]})
    submit(refold, "apply", source, flags=SHOP)
    named = {"apiVersion": source["apiVersion"], "kind": "Queue", "name": "notes"}
    pieces = parameter(named, fieldPath="spec.forProvider.tags.rest", format="${%s")
    assert "look like a sealed" in submit(refold, "apply", pieces, flags=SHOP, status=1).stderr

    (url,) = cloud.client("sqs").list_queues()["QueueUrls"]
    cloud.client("sqs").tag_queue(QueueUrl=url, Tags={"whole": token})
    refold.run("worker", "--once", status=None)
    submit(refold, "apply", parameter(named, fieldPath="status.atProvider.tags.whole"), flags=SHOP)
    iam = cloud.client("iam")
    (made,) = iam.list_policies(Scope="Local")["Policies"]
    assert iam.get_policy(PolicyArn=made["Arn"])["Policy"]["Description"] == "?" + token[1:]


def test_text_that_looks_like_a_token_is_not_taken_for_drift(refold, cloud):
    text = "write ${sealed:like:this}"
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "shop"}}
    secret["data"] = {"note": base64.b64encode(text.encode()).decode()}
    named = {"apiVersion": "v1", "kind": "Secret", "name": "s"}
    flow = {"from": named, "fieldPath": "data.note", "toField": "tags.note"}
    queue = within("shop", "sqs.Queue", "notes", None, {"fieldsFrom": [flow]}, name="notes")
    submit(refold, "apply", secret, queue)
    refold.run("worker", "--once")
    assert len(refold.history("--type", "Intended")) == 1

    sqs = cloud.client("sqs")
    (url,) = sqs.list_queues()["QueueUrls"]
    sqs.tag_queue(QueueUrl=url, Tags={"${sealed:as:key}": "x"})
    refold.run("worker", "--once")
    refold.run("worker", "--once")
    assert len(refold.history("--type", "Intended")) == 1
    assert sqs.list_queue_tags(QueueUrl=url)["Tags"]["note"] == text


def log_bytes(refold):
    return b"".join(each.read_bytes() for each in Path(refold.log).iterdir() if each.is_file())
