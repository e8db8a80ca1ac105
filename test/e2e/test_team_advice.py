"""What refold tells a team or an administrator to do next must work for them."""

import json
import re

import pytest

from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition
from harness.teams import network, secret, team

SHOP = ("--team", "shop")


def team_with(name, **spec):
    made = team(name)
    made["spec"] |= spec
    return made


def suggested(text):
    """The command in a message, without `refold`."""
    return re.search(r"`refold ([^`]*)`", text).group(1).split()


def logs(annotations=None):
    made = manifest("cloudwatchlogs.Group", "audit", annotations)
    made["apiVersion"] = made["apiVersion"].replace(".aws.", ".aws.m.")
    made["metadata"] |= {"namespace": "shop", "labels": {"stack": "shop"}}
    return made


@pytest.mark.parametrize("step", ["deletion", "adoption"])
def test_a_hold_names_only_those_who_may_approve_now(refold, cloud, step):
    submit(refold, "apply", team_with("shop", approvedBy=["platform"]))
    if step == "adoption":
        cloud.client("logs").create_log_group(logGroupName="audit")
        submit(refold, "apply", logs({EXTERNAL_NAME: "audit"}), flags=SHOP, status=1)
    else:
        submit(refold, "apply", logs(), flags=SHOP)
        submit(refold, "delete", logs(), flags=SHOP, status=1)

    def hold():
        held = json.loads(refold.run("get", "Group/shop/audit", "-o", "json").stdout)
        return condition(held, "Synced")["message"]

    assert "--team" not in hold()
    submit(refold, "apply", team("platform"))
    before = suggested(hold())
    assert before[-2:] == ["--team", "platform"]
    submit(refold, "apply", team_with("shop", approvedBy=["platform"], namespaces=["other"]))
    assert "may not approve it; ask an administrator" in refold.run(*before, status=1).stderr
    assert "platform" not in hold()
    refold.run(*suggested(hold()))


def test_a_team_that_approves_for_itself_is_given_its_flag(refold, cloud):
    submit(refold, "apply", team("shop"))
    submit(refold, "apply", logs(), flags=SHOP)
    audit = ("group.cloudwatchlogs", "audit", "-n", "shop", *SHOP)
    refold.run("annotate", *audit, "refold.io/protect=true")
    everything = ("delete", "all", "-l", "stack=shop", *SHOP)
    assert "give -n" in refold.run(*everything).stderr
    for verb in ("annotate", "approve"):
        command = suggested(refold.run(*everything, "-n", "shop", status=1).stderr)
        assert (command[0], *command[-2:]) == (verb, *SHOP)
        refold.run(*command)
    assert not cloud.client("logs").describe_log_groups()["logGroups"]


def test_a_reviewed_team_is_not_told_to_lift_a_protection(refold):
    submit(refold, "apply", team_with("shop", approvedBy=[]))
    guarded = secret("shop", "key")
    guarded["metadata"]["annotations"] = {"refold.io/protect": "true"}
    submit(refold, "apply", guarded, flags=SHOP)
    refusal = refold.run("delete", "secret", "key", "-n", "shop", *SHOP, status=1)
    assert "an administrator must apply it without" in refusal.stderr
    assert "side effect" not in refold.run("history", *SHOP).stdout


@pytest.mark.parametrize("command", ["plan", "apply"])
def test_mistakes_in_a_team_get_warnings(refold, command):
    def warnings(*teams):
        return re.findall("warning: (.*)", submit(refold, command, *teams).stderr)

    shop = team_with("shop", approvedBy=["platform"], providerConfigs=["default"])
    assert not warnings(shop, team("platform"))
    submit(refold, "apply", shop, team("platform"))
    assert not warnings(shop)
    for spec, words in (
        ({"approvedBy": ["platfrom"]}, "no Team named platfrom"),
        ({"providerConfigs": ["bnak"]}, "no cluster-wide config named bnak"),
        ({"kinds": ["secrets.v1"]}, "matches no namespaced kind"),
        ({"kinds": ["*.m.upbound.oi"]}, "matches no namespaced kind"),
        ({"namespaces": ["shop"], "kinds": ["Secret.v1"]}, "team bank has the namespace shop too"),
    ):
        [line] = warnings(team_with("bank", **spec))
        assert words in line


def test_a_forgotten_namespace_or_a_mistaken_team_is_named(refold):
    submit(refold, "apply", team("shop"), team_with("platform", namespaces=[]))
    lost = network("default", "main")
    assert "give -n" in submit(refold, "apply", lost, flags=SHOP, status=1).stderr
    approver = submit(refold, "apply", lost, flags=("--team", "platform"), status=1)
    assert "can only approve" in approver.stderr
    for command in (("rollback", "--to", "now", "--dry-run"), ("delete", "all", "-l", "a=b")):
        assert "no Team named shpo" in refold.run(*command, "--team", "shpo", status=2).stderr
    assert "REFOLD_TEAM" in refold.run("get", "teams", *SHOP, status=2).stderr


def test_a_team_is_not_told_to_get_the_key_file(refold):
    refold.env["REFOLD_LOG"] = "kafka://127.0.0.1:9/unread"
    refold.env.pop("REFOLD_KEY_FILE", None)
    refusal = submit(refold, "plan", secret("shop", "key"), flags=SHOP, status=2)
    assert "Secret/shop/key has a secret" in refusal.stderr
