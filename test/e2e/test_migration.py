"""Taking over what Crossplane made."""

import json
import re

import pytest

from harness.checks import assert_all_ready, clear_line
from harness.compositions import VERSION, composition, instance, template, xrd
from harness.crossplane import Estate, assert_only_tagged, exported, tag_list, tags
from harness.manifests import manifest, submit


@pytest.mark.sampled(1)
@pytest.mark.parametrize("lost", range(3))
def test_an_estate_is_adopted_with_no_write_but_tags(refold, cloud, proxy, lost):
    estate = Estate(cloud, lost)
    export = estate.as_list()
    plan = json.loads(refold.run("plan", "-f", "-", "--adopt", "-o", "json", stdin=export).stdout)
    assert (plan["summary"], plan["problems"]) == ({"adopt": len(estate.export)}, [])
    assert not proxy.writes

    refold.run("apply", "-f", "-", "--adopt", stdin=export)
    assert_all_ready(refold, len(estate.export))
    assert_only_tagged(proxy)
    for event in refold.history("--type", "Intended"):
        assert not event["changes"], event

    proxy.calls.clear()
    submit(refold, "apply", *estate.lean)
    refold.run("worker", "--once")
    assert proxy.writes == []


def test_a_trial_writes_nothing_and_the_way_back_leaves_no_trace(refold, cloud, proxy):
    estate = Estate(cloud, lost=0)
    refold.run("apply", "-f", "-", "--adopt", "--no-wait", stdin=estate.as_list())
    refold.run("worker", "--once", "--observe-only")
    assert not proxy.writes

    orphans = [
        each | {"spec": each["spec"] | {"deletionPolicy": "Orphan"}} for each in estate.export
    ]
    submit(refold, "apply", *orphans, flags=("--adopt",))
    submit(refold, "delete", *orphans)
    assert [call for call in proxy.writes if not re.search("[Tt]ag", call.operation)] == []
    assert "refold" not in json.dumps(cloud.client("ec2").describe_tags()["Tags"])


def lost_vpc(cloud):
    specification = {"ResourceType": "vpc", "Tags": tag_list("ec2.VPC", "main")}
    reply = cloud.client("ec2").create_vpc(
        CidrBlock="10.4.0.0/16", TagSpecifications=[specification]
    )
    return reply["Vpc"]["VpcId"]


def test_without_adopt_a_lost_object_is_a_conflict_and_not_made_again(refold, cloud, proxy):
    vpc = manifest("ec2.VPC", "main", cidrBlock="10.4.0.0/16", tags=tags("ec2.VPC", "main"))
    made = lost_vpc(cloud)
    clear_line(submit(refold, "apply", vpc, status=1), f"{made} exists already")
    assert not proxy.writes


def test_two_objects_with_the_same_tags_need_a_choice(refold, cloud, proxy):
    made = lost_vpc(cloud), lost_vpc(cloud)
    vpc = manifest("ec2.VPC", "main", cidrBlock="10.4.0.0/16")
    line = clear_line(submit(refold, "apply", vpc, flags=("--adopt",), status=1), "2 objects have")
    assert all(each in line for each in made)
    assert not proxy.writes


def test_a_claim_moves_in_with_its_composite_and_its_resources(refold, cloud, proxy):
    lost_vpc(cloud)
    lean = manifest(
        "ec2.VPC",
        "main",
        {"crossplane.io/composition-resource-name": "vpc"},
        cidrBlock="10.4.0.0/16",
    )
    owner = {
        "apiVersion": VERSION,
        "kind": "XNet",
        "name": "shop-x1y2z",
        "uid": "u-1",
        "controller": True,
    }
    vpc = exported(lean, None, {"tags": tags("ec2.VPC", "main")})
    vpc["metadata"]["ownerReferences"] = [owner]
    composite = instance(
        "XNet",
        "shop-x1y2z",
        claimRef={"apiVersion": VERSION, "kind": "Net", "name": "shop", "namespace": "default"},
        compositionRef={"name": "xnet"},
        compositionRevisionRef={"name": "xnet-1a2b"},
        compositionUpdatePolicy="Automatic",
        resourceRefs=[{"apiVersion": vpc["apiVersion"], "kind": "VPC", "name": "main"}],
    )
    claim = instance(
        "Net", "shop", resourceRef={"apiVersion": VERSION, "kind": "XNet", "name": "shop-x1y2z"}
    )
    definitions = xrd("XNet", "Net"), composition("XNet", template("vpc", lean))

    clear_line(
        submit(refold, "apply", *definitions, claim, status=1),
        "names XNet/shop-x1y2z, which doesn't",
    )
    clear_line(
        submit(refold, "apply", composite, status=1), "^XNet/.*names VPC/main, which doesn't"
    )
    submit(refold, "apply", claim, composite, vpc, flags=("--adopt",))
    submit(refold, "apply", instance("Net", "shop"))
    assert_all_ready(refold, 5)
    assert_only_tagged(proxy)
