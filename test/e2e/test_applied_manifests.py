"""`get -o manifest` prints what users applied, and applying that again restores it."""

from datetime import UTC, datetime
from pathlib import Path

import yaml

from harness.manifests import manifest, submit
from harness.secrets import secret

INBOX = Path(__file__).resolve().parents[2] / "docs" / "examples" / "inbox"


def printed(refold, *words, status=0):
    return refold.run("get", "-o", "manifest", *words, status=status)


def outcomes(refold, text):
    lines = refold.run("apply", "-f", "-", stdin=text).stdout.splitlines()
    return {line.split(".")[0]: line.split(" ", 1)[1] for line in lines}


def test_only_what_users_applied_is_printed_and_it_changes_nothing(refold):
    refold.run("apply", "-f", INBOX)
    submit(refold, "apply", secret("db", word="hunter2-hunter2"))
    text = printed(refold).stdout
    assert "hunter2" not in text and "${sealed:" in text
    kinds = ["composition", "compositeresourcedefinition", "inbox", "secret"]
    assert outcomes(refold, text) == dict.fromkeys(kinds, "unchanged")
    child = refold.run("get", "queues", "-o", "name").stdout.split()[0]
    assert "is part of XInbox/orders-" in printed(refold, child, status=1).stderr


def test_a_past_manifest_has_no_old_id_and_so_applies_again(refold, cloud):
    vpc = manifest("ec2.VPC", "core", cidrBlock="10.7.0.0/16")
    submit(refold, "apply", vpc)
    then = datetime.now(UTC).isoformat()
    refold.run("delete", "vpc", "core")
    assert outcomes(refold, printed(refold, "--at", then).stdout) == {"vpc": "created"}
    assert "10.7.0.0/16" in [
        each["CidrBlock"] for each in cloud.client("ec2").describe_vpcs()["Vpcs"]
    ]


def test_a_deletion_and_other_namespaces_are_left_out(refold):
    elsewhere = secret("far", word="w")
    elsewhere["metadata"]["namespace"] = "shop"
    submit(refold, "apply", manifest("iam.User", "ann"), manifest("iam.User", "bob"), elsewhere)
    refold.run("delete", "user.iam", "bob", "--no-wait")
    listed = printed(refold)
    assert [each["metadata"]["name"] for each in yaml.safe_load_all(listed.stdout)] == ["ann"]
    assert "leaves out 1 manifest of other namespaces" in listed.stderr
    assert "is being deleted" in printed(refold, "user.iam", "bob", status=1).stderr
