"""The adapters say what would make the cloud refuse a delete, and the cloud then does refuse it."""

import json

import pytest

from harness.gcp import PROJECT
from harness.kind_cases import CASES
from harness.kind_cases.common import in_subnet, in_vpc, policy, trust
from harness.tasks import KIND_PATHS, REGION, Managed


def users(it):
    """Each user's id, else its service, else its words."""
    found = it.attempt("users")
    assert found["outcome"] == "done", found
    return sorted(each.get("id") or each.get("service") or each["what"] for each in found["result"])


def assert_kept_by(it, *expected):
    assert users(it) == sorted(expected)
    assert it.attempt("delete")["outcome"] == "refused"


def assert_cleared_by(it, force):
    it.inputs[force] = True
    assert users(it) == []
    it.do("delete")
    del it.inputs[force]
    assert users(it) == []


def made(tasks, kind):
    return tasks.make(kind, **CASES[kind].parents(tasks), **CASES[kind].inputs(0))


def launch(ec2, **members):
    launched = ec2.run_instances(ImageId="ami-12345678", MinCount=1, MaxCount=1, **members)
    return launched["Instances"][0]["InstanceId"]


@pytest.fixture
def ec2(cloud):
    return cloud.client("ec2", REGION)


def test_a_network_is_kept_by_what_is_in_it(tasks, ec2):
    vpc = tasks.make("ec2.VPC", cidrBlock="10.0.0.0/16")
    assert users(vpc) == []
    subnet = tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/24", vpcId=vpc.id)
    group = tasks.make("ec2.SecurityGroup", name="web", description="web", vpcId=vpc.id)
    others = [tasks.make(f"ec2.{kind}", vpcId=vpc.id) for kind in ("RouteTable", "NetworkACL")]
    others.append(tasks.make("ec2.InternetGateway", vpcId=vpc.id))
    inside = {"SubnetId": subnet.id, "SecurityGroupIds": [group.id]}
    instance = launch(ec2, **inside)
    ec2.terminate_instances(InstanceIds=[launch(ec2, **inside)])
    node = [{"ResourceType": "instance", "Tags": [{"Key": "eks:cluster-name", "Value": "c"}]}]
    launch(ec2, TagSpecifications=node, **inside)
    ec2.create_network_interface(
        SubnetId=subnet.id, Groups=[group.id], Description="RDSNetworkInterface"
    )
    nat = tasks.make("ec2.NATGateway", subnetId=subnet.id, connectivityType="private")
    assert_kept_by(group, instance, "eks", "rds")
    assert_kept_by(subnet, instance, "eks", "rds", nat.id)
    parts = [each.id for each in (subnet, group, nat, *others)]
    assert_kept_by(vpc, instance, "eks", "rds", *parts)


def test_an_interface_is_traced_to_the_kind_that_made_it(tasks, ec2):
    """Or a stack's deletion would be held for its own load balancer."""
    subnet = tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/24", **in_vpc(tasks))
    owners = {
        "ELB app/shop/c9a77d535b7ba418": "elbv2",
        "Network interface for DBProxy shop": "rds",
        "DO NOT DELETE - Amazon MSK network interface for cluster arn:aws:kafka:x": "kafka",
        "arn:aws:ecs:eu-north-1:123456789012:attachment/1": "ecs",
        "VPC Endpoint Interface vpce-1": "vpce-1",
        "Network Interface for Transit Gateway Attachment tgw-attach-1": "tgw-attach-1",
    }
    for description in owners:
        ec2.create_network_interface(SubnetId=subnet.id, Description=description)
    scaled = {"Key": "aws:autoscaling:groupName", "Value": "web"}
    ec2.create_tags(Resources=[launch(ec2, SubnetId=subnet.id)], Tags=[scaled])
    assert users(subnet) == sorted([*owners.values(), "autoscaling"])
    services = {kind.partition(".")[0] for kind in KIND_PATHS}
    assert {each for each in users(subnet) if "-" not in each} <= services


@pytest.mark.parametrize("direction", ["ingress", "egress"])
def test_a_group_is_kept_by_the_rules_of_other_groups_only(tasks, ec2, direction):
    vpc = in_vpc(tasks)
    group, other, _ = (
        tasks.make("ec2.SecurityGroup", name=name, description=name, **vpc) for name in "abc"
    )
    for holder in (group, other):
        getattr(ec2, f"authorize_security_group_{direction}")(
            GroupId=holder.id,
            IpPermissions=[{"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": group.id}]}],
        )
    assert_kept_by(group, other.id)


def test_routing_is_kept_by_associations_and_public_addresses(tasks, ec2):
    vpc = in_vpc(tasks)
    subnet = tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/24", **vpc).id
    table, gateway = tasks.make("ec2.RouteTable", **vpc), tasks.make("ec2.InternetGateway", **vpc)
    address, instance = tasks.make("ec2.EIP"), launch(ec2, SubnetId=subnet)
    link = ec2.associate_route_table(RouteTableId=table.id, SubnetId=subnet)["AssociationId"]
    assert_kept_by(table, link)
    assert users(address) == users(gateway) == []
    ec2.associate_address(AllocationId=address.id, InstanceId=instance)
    assert_kept_by(address, instance)
    assert users(gateway) == [instance]  # moto would let it go


def test_iam_entities_are_kept_by_what_is_attached(tasks, cloud):
    iam, document = cloud.client("iam"), policy("s3:GetObject")
    shared = tasks.make("iam.Policy", _name="shared", path="/", policy=document)
    arn = shared.fields["arn"]
    role = tasks.make("iam.Role", _name="app", assumeRolePolicy=trust("ec2"))
    user, group = tasks.make("iam.User", _name="ann"), tasks.make("iam.Group", _name="staff")
    assert users(shared) == users(role) == users(user) == users(group) == []
    iam.attach_role_policy(RoleName="app", PolicyArn=arn)
    iam.attach_user_policy(UserName="ann", PolicyArn=arn)
    iam.attach_group_policy(GroupName="staff", PolicyArn=arn)
    iam.put_role_policy(RoleName="app", PolicyName="own", PolicyDocument=document)
    tasks.make("iam.InstanceProfile", _name="web", role="app")
    key = iam.create_access_key(UserName="ann")["AccessKey"]["AccessKeyId"]
    iam.create_login_profile(UserName="ann", Password="long-enough-1")
    assert_kept_by(shared, "app", "ann", "staff")
    assert_kept_by(role, arn, "own", "web")
    assert_kept_by(user, arn, key, "its console password")
    assert_kept_by(group, arn)
    role.inputs["managedPolicyArns"] = [arn]
    assert users(role) == ["own", "web"]
    assert_cleared_by(role, "forceDetachPolicies")
    assert_cleared_by(user, "forceDestroy")


def test_a_bucket_is_kept_by_objects_and_old_versions(tasks, cloud):
    s3, bucket = cloud.client("s3", REGION), tasks.make("s3.Bucket", _name="files")
    s3.put_bucket_versioning(Bucket="files", VersioningConfiguration={"Status": "Enabled"})
    for key in ("live", "live", "old"):
        s3.put_object(Bucket="files", Key=key)
    s3.delete_object(Bucket="files", Key="old")
    assert_kept_by(bucket, "live", "old")
    assert_cleared_by(bucket, "forceDestroy")


def test_a_bucket_on_gcp_is_kept_by_objects(gcp_tasks, gcp):
    bucket = gcp_tasks.make("storage.Bucket", _name="files", location="EU", project=PROJECT)
    assert users(bucket) == []
    gcp.services["storage"].contents["files"] += [{"name": "a", "generation": n} for n in "12"]
    assert_kept_by(bucket, "a")
    assert_cleared_by(bucket, "forceDestroy")


def test_a_repository_is_kept_by_images(tasks, cloud):
    repository = tasks.make("ecr.Repository", _name="app")
    manifest = {
        "schemaVersion": 2,
        "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
        "layers": [],
    }
    image = cloud.client("ecr", REGION).put_image(
        repositoryName="app", imageTag="v1", imageManifest=json.dumps(manifest)
    )
    assert_kept_by(repository, image["image"]["imageId"]["imageDigest"])
    assert_cleared_by(repository, "forceDelete")


def test_a_zone_is_kept_by_its_records_but_not_by_its_apex(tasks):
    zone = tasks.make("route53.Zone", name="example.com")
    assert users(zone) == []
    inputs = {"name": "www.example.com", "type": "A", "ttl": 60, "records": ["192.0.2.1"]}
    assert_kept_by(zone, tasks.make("route53.Record", zoneId=zone.id, **inputs).id)
    assert zone.attempt("users")["result"][0]["alias"] == f"{zone.id}_www_A"
    assert_cleared_by(zone, "forceDestroy")


def test_a_subnet_group_is_kept_by_its_own_databases(tasks):
    group, inputs = made(tasks, "rds.SubnetGroup"), CASES["rds.Instance"].inputs
    tasks.make("rds.Instance", **inputs(0))
    assert_kept_by(group, tasks.make("rds.Instance", dbSubnetGroupName=group.id, **inputs(1)).id)


def test_a_cluster_is_kept_by_its_node_groups(tasks):
    cluster = made(tasks, "eks.Cluster")
    nodes = tasks.make("eks.NodeGroup", clusterName=cluster.id, **CASES["eks.NodeGroup"].inputs(0))
    assert_kept_by(cluster, nodes.id)


def test_a_listing_that_fails_is_not_taken_for_no_users(tasks, proxy):
    subnet = Managed(tasks, "ec2.Subnet", {})
    subnet.identity["id"] = in_subnet(tasks)["subnetId"]
    proxy.when("DescribeNetworkInterfaces").fail("UnauthorizedOperation", "No.", 403)
    assert subnet.attempt("users")["fault"] == "denied"
