"""Corners in which an object could be lost, duplicated or wrongly deleted."""

import time

import pytest

from harness.checks import clear_line, only
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.refold import VISIBILITY_WINDOW

CIDR = "10.9.0.0/16"
VPC = manifest("ec2.VPC", "v", cidrBlock=CIDR)
PROTECTED = {"refold.io/protect": "true"}


@pytest.fixture
def ec2(cloud):
    return cloud.client("ec2", REGION)


def vpcs(ec2):
    return ec2.describe_vpcs(Filters=[{"Name": "cidr", "Values": [CIDR]}])["Vpcs"]


def test_a_sweep_removes_a_duplicate_and_only_reports_a_stray(refold, ec2, proxy):
    proxy.when("CreateVpc").server_error()
    submit(refold, "apply", VPC)
    ours = only(vpcs(ec2))
    unknown_token = [tag for tag in ours["Tags"] if tag["Key"] != "refold-token"]
    _, stray = (
        ec2.create_vpc(CidrBlock=CIDR, TagSpecifications=[{"ResourceType": "vpc", "Tags": tags}])
        for tags in (ours["Tags"], unknown_token)
    )
    swept = refold.run("worker", "--once", "--timeout", "60s")
    clear_line(swept, stray["Vpc"]["VpcId"])
    assert {vpc["VpcId"] for vpc in vpcs(ec2)} == {ours["VpcId"], stray["Vpc"]["VpcId"]}


def test_a_later_manifest_cannot_turn_an_orphaning_into_a_delete(refold, cloud, proxy):
    orphaned = manifest("s3.Bucket", "kept", spec={"deletionPolicy": "Orphan"}, forceDestroy=True)
    submit(refold, "apply", orphaned)
    cloud.client("s3").put_object(Bucket="kept", Key="data", Body=b"x")
    submit(refold, "delete", orphaned, flags=("--no-wait",))
    submit(
        refold, "apply", manifest("s3.Bucket", "kept", {EXTERNAL_NAME: "kept"}, forceDestroy=True)
    )
    assert cloud.client("s3").list_objects_v2(Bucket="kept")["KeyCount"] == 1
    assert proxy.calls_to("DeleteBucket") == []


def test_an_external_name_allows_adopting_only_the_object_it_names(refold, ec2):
    vpc = ec2.create_vpc(CidrBlock=CIDR)["Vpc"]["VpcId"]
    named = ec2.create_subnet(VpcId=vpc, CidrBlock="10.9.1.0/24")["Subnet"]["SubnetId"]
    subnet = manifest("ec2.Subnet", "s", {EXTERNAL_NAME: named}, vpcId=vpc, cidrBlock="10.9.1.0/24")
    submit(refold, "apply", subnet)
    ec2.delete_subnet(SubnetId=named)
    other = ec2.create_subnet(VpcId=vpc, CidrBlock="10.9.1.0/24")["Subnet"]["SubnetId"]
    clear_line(submit(refold, "apply", subnet, status=1), f"{other} exists already")
    submit(refold, "delete", subnet)
    assert not only(ec2.describe_subnets(SubnetIds=[other])["Subnets"]).get("Tags")


def test_one_wrong_not_found_duplicates_nothing(refold, ec2, proxy):
    submit(refold, "apply", VPC)
    time.sleep(VISIBILITY_WINDOW)
    wrong = proxy.when("DescribeVpcs").fail("InvalidVpcID.NotFound", "no")
    submit(refold, "apply", VPC)
    assert wrong.hits
    only(vpcs(ec2))


def test_an_object_that_shows_after_its_window_is_still_found(refold, ec2, proxy):
    proxy.hide_new_objects(VISIBILITY_WINDOW * 1.5)
    submit(refold, "apply", VPC)
    only(vpcs(ec2))


def test_a_denied_sweep_leaves_another_hold_alone(refold, proxy):
    submit(refold, "apply", manifest("ecr.Repository", "images"))
    submit(
        refold, "apply", manifest("ecr.Repository", "images", {EXTERNAL_NAME: "other"}), status=1
    )
    before = refold.history("Repository", "images")
    denied = proxy.when("DescribeRepositories").fail("AccessDeniedException", "no", 403)
    refold.run("worker", "--once", "--timeout", "60s", status=1)
    assert denied.hits
    assert refold.history("Repository", "images") == before


def test_a_refused_successor_is_reported_at_once(refold, ec2, proxy):
    submit(refold, "apply", VPC)
    proxy.when("CreateVpc", times=None).fail("UnauthorizedOperation", "no", 403)
    failed = submit(refold, "apply", manifest("ec2.VPC", "v", cidrBlock="10.7.0.0/16"), status=1)
    assert "timed out" not in failed.stderr
    only(vpcs(ec2))


def test_a_protected_dependent_stops_a_replacement_before_anything_goes(refold, proxy):
    def subnet(cidr):
        return manifest("ec2.Subnet", "s", vpcIdRef={"name": "v"}, cidrBlock=cidr)

    reservation = manifest(
        "ec2.SubnetCidrReservation",
        "r",
        PROTECTED,
        subnetIdRef={"name": "s"},
        cidrBlock="10.9.1.16/28",
        reservationType="prefix",
    )
    submit(refold, "apply", VPC, subnet("10.9.1.0/24"), reservation)
    proxy.calls.clear()
    held = submit(refold, "apply", subnet("10.9.1.0/25"), status=1)
    clear_line(held, "SubnetCidrReservation/r, which is protected")
    assert "timed out" not in held.stderr
    assert proxy.writes == []
