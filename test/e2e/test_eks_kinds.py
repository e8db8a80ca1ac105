"""What the generic tests can't see of the kinds that live in an EKS cluster."""

import json
import time

import pytest

from harness.kind_cases import CASES
from harness.kind_cases.eks import ROLE
from harness.kind_cases.eks_parts import in_cluster
from harness.manifests import submit
from harness.tasks import REGION, Managed


def made(tasks, kind, **inputs):
    return tasks.make(kind, **CASES[kind].parents(tasks) | CASES[kind].inputs(0) | inputs)


@pytest.mark.parametrize(("age", "failure"), [(60, ""), (3600, "its status is DEGRADED: no nodes")])
def test_a_degraded_addon_has_failed_only_once_it_has_had_time(tasks, proxy, age, failure):
    addon = made(tasks, "eks.Addon")

    def degraded(_, act):
        reply = act()
        changes = {"status": "DEGRADED", "health": {"issues": [{"message": "no nodes"}]}}
        shown = json.loads(reply.body)["addon"] | changes | {"createdAt": time.time() - age}
        reply.body = json.dumps({"addon": shown}).encode()
        return reply

    proxy.when("DescribeAddon").do(degraded)
    found = addon.read()["found"]
    assert (found["presence"], found["fields"].get("failedState", "")) == ("pending", failure)


def test_an_addon_keeps_a_role_that_its_manifest_does_not_manage(tasks, cloud):
    addon = made(tasks, "eks.Addon", serviceAccountRoleArn=ROLE)
    addon.converge(serviceAccountRoleArn=None, addonVersion="v2.0.0-eksbuild.1")
    assert CASES[addon.kind].shown(cloud, addon)[0]["serviceAccountRoleArn"] == ROLE


def test_a_fargate_profile_waits_for_its_turn(tasks, proxy):
    case = CASES["eks.FargateProfile"]
    profile = Managed(tasks, "eks.FargateProfile", case.parents(tasks) | case.inputs(0))
    said = "Cannot create Fargate Profile f0 because cluster parent currently has Fargate profile"
    proxy.when("CreateFargateProfile").fail("ResourceInUseException", said, 409)
    assert profile.attempt("create")["fault"] == "not_yet"


def test_a_new_type_of_entry_gets_its_policy_back(refold, tasks, proxy):
    def eks(kind, **fields):
        return {
            "apiVersion": "eks.aws.upbound.io/v1beta1",
            "kind": kind,
            "metadata": {"name": "it", "annotations": {"refold.io/replace": "allow"}},
            "spec": {"forProvider": {"region": REGION} | parent | fields},
        }

    parent, inputs = in_cluster(tasks), CASES["eks.AccessPolicyAssociation"].inputs(0)
    policy = eks("AccessPolicyAssociation", principalArnRef={"name": "it"}, **inputs)
    submit(refold, "apply", eks("AccessEntry", principalArn=ROLE, type="STANDARD"), policy)
    proxy.calls.clear()
    submit(refold, "apply", eks("AccessEntry", principalArn=ROLE, type="EC2"), policy)
    assert [call.operation for call in proxy.writes] == [
        "DisassociateAccessPolicy",
        "DeleteAccessEntry",
        "CreateAccessEntry",
        "AssociateAccessPolicy",
    ]
