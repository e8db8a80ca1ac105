"""An edit to an immutable field replaces the object, and its dependents follow."""

import json

import pytest

from harness.checks import assert_all_ready, assert_writes_were_intended, clear_line, only
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.refold import condition, external_name
from harness.scenarios import NETWORK, check_no_network, read_network

WIDER = {"100.64.0.0/16": "100.64.0.0/17"}
ELSEWHERE = {"eu-north-1a": "eu-north-1b"}
TRUST = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [
            {
                "Effect": "Allow",
                "Principal": {"Service": "ec2.amazonaws.com"},
                "Action": "sts:AssumeRole",
            }
        ],
    }
)
READ = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}],
    }
)


def operations(proxy):
    return [call.operation for call in proxy.writes]


def one_whole_network(cloud, refold):
    network = read_network(cloud)
    vpc, subnet, group, acl = (
        only(each) for each in (network.vpcs, network.subnets, network.groups, network.acls)
    )
    assert subnet["VpcId"] == group["VpcId"] == acl["VpcId"] == vpc["VpcId"]
    assert len(network.reservations) == len(network.rules) == len(network.entries) == 1
    assert_all_ready(refold, 7)
    assert external_name(refold.get("Subnet", "core-a")) == subnet["SubnetId"]
    return vpc, subnet


def test_removing_the_zone_changes_nothing(engine, proxy, edit):
    engine.apply(NETWORK)
    proxy.calls.clear()
    engine.apply(edit(NETWORK, {"    availabilityZone: eu-north-1a\n": ""}))
    engine.sweep()
    assert proxy.writes == []


@pytest.mark.parametrize("endpoint", ["proxy", "moto"], indirect=True)
def test_a_new_vpc_cidr_then_a_new_zone(engine, refold, cloud, edit):
    engine.apply(NETWORK)
    old_vpc, _ = one_whole_network(cloud, refold)
    engine.apply(edit(NETWORK, WIDER))
    vpc, _ = one_whole_network(cloud, refold)
    assert vpc["CidrBlock"] == "100.64.0.0/17"
    assert vpc["VpcId"] != old_vpc["VpcId"]

    engine.apply(edit(NETWORK, WIDER | ELSEWHERE), status=1)
    engine.run("approve", "Subnet", "core-a")
    same_vpc, subnet = one_whole_network(cloud, refold)
    assert (same_vpc["VpcId"], subnet["AvailabilityZone"]) == (vpc["VpcId"], "eu-north-1b")
    engine.delete(NETWORK)
    check_no_network(cloud, refold)


def test_what_can_exist_twice_is_created_first_and_the_rest_is_deleted_first(refold, proxy, edit):
    refold.run("apply", "-f", NETWORK)
    proxy.calls.clear()
    refold.run("apply", "-f", edit(NETWORK, WIDER))
    made = operations(proxy)
    assert (made[0], made[-1], len(made)) == ("CreateVpc", "DeleteVpc", 15)
    assert made.index("CreateSubnetCidrReservation") < made.index("DeleteSubnet")

    proxy.calls.clear()
    refold.run("apply", "-f", edit(NETWORK, WIDER | ELSEWHERE), status=1)
    assert proxy.writes == []
    refold.run("approve", "Subnet", "core-a")
    assert operations(proxy) == [
        "DeleteSubnetCidrReservation",
        "DeleteSubnet",
        "CreateSubnet",
        "CreateSubnetCidrReservation",
    ]


@pytest.mark.sampled(1)
@pytest.mark.parametrize("when", ["drop_request", "drop_reply"])
@pytest.mark.parametrize(
    ("change", "write"),
    [
        (WIDER, "CreateVpc"),
        (WIDER, "CreateSubnet"),
        (WIDER, "DeleteVpc"),
        (ELSEWHERE, "DeleteSubnetCidrReservation"),
        (ELSEWHERE, "DeleteSubnet"),
        (ELSEWHERE, "CreateSubnet"),
    ],
)
def test_a_crash_half_way_resumes(engine, refold, cloud, proxy, edit, change, write, when):
    engine.apply(NETWORK)
    getattr(proxy.when(write), when)(engine.kill)
    allowed = {"  name: core-a\n": "  name: core-a\n  annotations: {refold.io/replace: allow}\n"}
    engine.apply(edit(NETWORK, change | allowed))
    assert engine.kills == 1
    vpc, subnet = one_whole_network(cloud, refold)
    assert set(change.values()) < {vpc["CidrBlock"], subnet["AvailabilityZone"]}
    assert_writes_were_intended(refold, proxy)


def role(path, annotations=None):
    return manifest("iam.Role", "web", annotations, path=path, assumeRolePolicy=TRUST)


POLICY = manifest("iam.Policy", "read", policy=READ)
ATTACHMENT = manifest(
    "iam.RolePolicyAttachment", "reads", roleRef={"name": "web"}, policyArnRef={"name": "read"}
)


def role_path(cloud):
    return cloud.client("iam").get_role(RoleName="web")["Role"]["Path"]


def attached(cloud):
    return cloud.client("iam").list_attached_role_policies(RoleName="web")["AttachedPolicies"]


def test_a_role_waits_for_approval_of_each_replacement(refold, cloud, proxy):
    submit(refold, "apply", role("/a/"), POLICY, ATTACHMENT)
    proxy.calls.clear()
    line = clear_line(submit(refold, "apply", role("/b/"), status=1), "`refold approve Role web`")
    assert 'path ("/a/" to "/b/")' in line
    assert condition(refold.get("Role", "web"), "Synced")["reason"] == "NeedsApproval"
    assert proxy.writes == []

    refold.run("approve", "Role", "web")
    assert operations(proxy) == ["DetachRolePolicy", "DeleteRole", "CreateRole", "AttachRolePolicy"]
    assert (role_path(cloud), len(attached(cloud))) == ("/b/", 1)
    submit(refold, "apply", role("/c/"), status=1)
    submit(refold, "apply", role("/b/"))
    assert len(proxy.writes) == 4
    assert_all_ready(refold, 3)


def test_an_approval_does_not_outlive_the_edit_that_needed_it(refold, proxy):
    def vpc(cidr):
        return manifest("ec2.VPC", "v", cidrBlock=cidr)

    subnet = manifest("ec2.Subnet", "s", vpcIdRef={"name": "v"}, cidrBlock="10.9.1.0/24")
    node = manifest(
        "ec2.Instance", "node", subnetIdRef={"name": "s"}, ami="ami-1", instanceType="t3.micro"
    )
    submit(refold, "apply", vpc("10.9.0.0/16"), subnet, node)
    submit(refold, "apply", vpc("10.9.0.0/17"), status=1)
    refold.run("pause")
    refold.run("approve", "Instance", "node", "--no-wait")
    submit(refold, "apply", vpc("10.9.0.0/16"), flags=("--no-wait",))
    refold.run("resume")
    submit(refold, "apply", vpc("10.9.0.0/16"))

    clear_line(submit(refold, "apply", vpc("10.9.0.0/18"), status=1), "`refold approve Instance")
    assert "TerminateInstances" not in operations(proxy)
    refold.run("approve", "Instance", "node")
    assert_all_ready(refold, 3)


def test_annotations_allow_or_refuse_every_replacement(refold, cloud):
    allow, protect = {"refold.io/replace": "allow"}, {"refold.io/protect": "true"}
    submit(refold, "apply", role("/a/"))
    submit(refold, "apply", role("/b/", allow))
    clear_line(submit(refold, "apply", role("/c/", allow | protect), status=1), "protected")
    refold.run("approve", "Role", "web", status=1)
    assert role_path(cloud) == "/b/"


def test_a_mutable_user_lets_go_for_a_delete_first_replacement(refold, cloud):
    user = role("/")
    user["spec"]["forProvider"]["managedPolicyArnsRefs"] = [{"name": "read"}]
    submit(refold, "apply", user, POLICY)
    role_id = cloud.client("iam").get_role(RoleName="web")["Role"]["RoleId"]
    submit(refold, "apply", manifest("iam.Policy", "read", policy=READ, path="/new/"), status=1)
    refold.run("approve", "Policy", "read")
    assert only(attached(cloud))["PolicyArn"].endswith("policy/new/read")
    assert cloud.client("iam").get_role(RoleName="web")["Role"]["RoleId"] == role_id


def test_undoing_the_edit_keeps_a_bucket_that_could_not_be_deleted(refold, cloud, proxy):
    allow = {"refold.io/replace": "allow"}
    submit(refold, "apply", manifest("s3.Bucket", "data"))
    proxy.when("DeleteBucket").hold_request(
        lambda: cloud.client("s3").put_object(Bucket="data", Key="k", Body=b"x")
    )
    moved = manifest("s3.Bucket", "data", allow, region="eu-west-1")
    clear_line(submit(refold, "apply", moved, status=1), "BucketNotEmpty")
    submit(refold, "apply", manifest("s3.Bucket", "data"))
    assert_all_ready(refold, 1)
    assert cloud.client("s3").list_objects_v2(Bucket="data")["KeyCount"] == 1


def vpc(name="v", cidr="10.1.0.0/16", annotations=None, labels=None, **fields):
    return manifest("ec2.VPC", name, annotations, labels, cidrBlock=cidr, **fields)


def test_a_disposable_kind_still_waits_after_a_move_or_an_adoption(refold, cloud, proxy):
    existing = cloud.client("ec2", REGION).create_vpc(CidrBlock="10.2.0.0/16")["Vpc"]["VpcId"]
    named = {EXTERNAL_NAME: existing}
    submit(refold, "apply", vpc(), vpc("old", "10.2.0.0/16", named))
    proxy.calls.clear()
    held = submit(
        refold, "apply", vpc(region="eu-west-1"), vpc("old", "10.3.0.0/16", named), status=1
    )
    clear_line(held, "VPC/v: .*another region")
    clear_line(held, "VPC/old: .*adopted")
    assert proxy.writes == []
    refold.run("approve", "VPC", "old")
    assert operations(proxy) == ["CreateVpc", "DeleteVpc"]
    submit(refold, "apply", vpc("old", "10.4.0.0/16", named))


def test_a_selector_keeps_its_match_and_a_new_match_needs_approval(refold, proxy):
    live = {"live": "yes"}
    group = manifest("ec2.SecurityGroup", "g", vpcIdSelector={"matchLabels": live})
    submit(refold, "apply", vpc("b", labels=live), group)
    submit(refold, "apply", vpc("a", labels=live))
    assert len(proxy.calls_to("CreateSecurityGroup")) == 1
    clear_line(submit(refold, "apply", vpc("b"), status=1), "selector now matches another")
    refold.run("approve", "SecurityGroup", "g")
    moved = refold.get("SecurityGroup", "g")["status"]["atProvider"]["vpcId"]
    assert moved == external_name(refold.get("VPC", "a"))


def test_an_update_that_changes_nothing_is_held_after_three(refold, cloud, proxy):
    submit(refold, "apply", manifest("iam.User", "u", tags={"k": "old"}))

    def undo():
        cloud.client("iam").tag_user(UserName="u", Tags=[{"Key": "k", "Value": "old"}])

    proxy.when("TagUser", times=None).hold_reply(undo)
    held = submit(refold, "apply", manifest("iam.User", "u", tags={"k": "new"}), status=1)
    assert '{"k":"old"} to {"k":"new"}' in held.stderr.splitlines()[-1]
    refold.run("worker", "--once", status=1)
    assert len(proxy.calls_to("TagUser")) == 3
