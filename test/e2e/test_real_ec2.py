"""What real EC2 needs of instances, addresses, routes and VPCs, where moto would take anything."""

from base64 import b64encode, encodebytes

import pytest

from harness.checks import only
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.manifests import REGION as MANIFEST_REGION
from harness.proxy.replies import Reply
from harness.tasks import REGION, Managed

SCRIPT = b"#!/bin/sh\n" + b"echo hello\n" * 10
ENCODED = b64encode(SCRIPT).decode()
ZONE = f"{REGION}-cph-1"


@pytest.fixture
def ec2(cloud):
    return cloud.client("ec2", REGION)


@pytest.fixture
def server(ec2):
    """An instance's inputs."""
    return {"ami": ec2.register_image(Name="web")["ImageId"], "instanceType": "t3.micro"}


def sent(proxy, operation):
    return only([call for call in proxy.writes if call.operation == operation]).params


def adding(after, xml):
    """An action that puts a member that moto lacks in the reply."""

    def action(_, act):
        return Reply(200, [], act().body.replace(after, after + xml.encode()))

    return action


@pytest.mark.parametrize(
    ("given", "data"),
    [
        (ENCODED, SCRIPT),
        (encodebytes(SCRIPT).decode(), SCRIPT),
        (SCRIPT.decode(), SCRIPT),
        ("echo done", b"echo done"),
        ("a=bc", b"a=bc"),
    ],
    ids=["base64", "wrapped", "script", "words", "setting"],
)
def test_user_data_is_encoded_once(tasks, proxy, server, given, data):
    tasks.make("ec2.Instance", **server, userData=given)
    assert sent(proxy, "RunInstances")["UserData"] == b64encode(data).decode()
    assert [call.operation for call in proxy.writes] == ["RunInstances"]


@pytest.mark.parametrize("held", [SCRIPT.decode(), ENCODED], ids=["once", "twice"])
def test_base64_user_data_stops_no_adopted_instance(refold, cloud, proxy, held):
    ec2 = cloud.client("ec2", MANIFEST_REGION)
    image = ec2.register_image(Name="web")["ImageId"]
    made = ec2.run_instances(ImageId=image, MinCount=1, MaxCount=1, UserData=held)
    named = {EXTERNAL_NAME: only(made["Instances"])["InstanceId"]}
    submit(refold, "apply", manifest("ec2.Instance", "web", named, ami=image, userData=ENCODED))
    assert {call.operation for call in proxy.writes} <= {"CreateTags"}


def spot_instance(tasks, proxy, server, request_type):
    """moto makes no Spot request for RunInstances, so the proxy plays that request."""
    it = tasks.make("ec2.Instance", **server)
    request = "<spotInstanceRequestId>sir-1</spotInstanceRequestId>"
    after = f"<instanceId>{it.id}</instanceId>".encode()
    proxy.when("DescribeInstances", times=None).do(adding(after, request))
    cancel = proxy.when("CancelSpotInstanceRequests")

    def answer(call, _):
        state = "cancelled" if cancel.hits else "active"
        item = f"<item>{request}<type>{request_type}</type><state>{state}</state></item>"
        root = f"{call.operation}Response"
        body = f"<{root}><spotInstanceRequestSet>{item}</spotInstanceRequestSet></{root}>"
        return Reply(200, [], body.encode())

    cancel.do(answer)
    return it, lambda: proxy.when("DescribeSpotInstanceRequests", times=None).do(answer)


@pytest.mark.parametrize(
    ("request_type", "first"), [("persistent", ["CancelSpotInstanceRequests"]), ("one-time", [])]
)
def test_a_spot_request_does_not_outlive_its_instance(tasks, proxy, server, request_type, first):
    it, show_request = spot_instance(tasks, proxy, server, request_type)
    show_request()
    it.do("delete")
    assert [call.operation for call in proxy.writes[1:]] == [*first, "TerminateInstances"]


def test_a_missing_spot_request_is_not_a_missing_instance(tasks, proxy, server):
    it, _ = spot_instance(tasks, proxy, server, "persistent")
    proxy.when("DescribeSpotInstanceRequests").fail("InvalidSpotInstanceRequestID.NotFound", "No")
    it.do("delete")
    assert proxy.writes[-1].operation == "TerminateInstances"


def test_an_address_is_released_in_its_border_group(tasks, proxy):
    it = tasks.make("ec2.EIP")
    after = f"<allocationId>{it.id}</allocationId>".encode()
    group = f"<networkBorderGroup>{ZONE}</networkBorderGroup>"
    proxy.when("DescribeAddresses").do(adding(after, group))
    it.do("delete")
    assert sent(proxy, "ReleaseAddress")["NetworkBorderGroup"] == ZONE


def test_a_wrong_border_group_is_not_a_released_address(tasks, proxy):
    it = tasks.make("ec2.EIP")
    proxy.when("ReleaseAddress").fail("InvalidAddress.NotFound", "Address not found.")
    assert it.attempt("delete")["fault"] == "not_yet"


def test_a_launch_waits_for_its_profiles_role(tasks, proxy, server):
    message = "Instance profile web has no associated IAM Roles"
    proxy.when("RunInstances").fail("InvalidParameterValue", message)
    assert Managed(tasks, "ec2.Instance", server).attempt("create")["fault"] == "not_yet"


def test_a_start_waits_for_the_new_instance_type(tasks, proxy, server):
    it = tasks.make("ec2.Instance", **server)
    it.inputs = server | {"instanceType": "t3.small"}
    it.do("update", call="type")
    message = "LaunchPlan instance type does not match attribute value t3.small"
    proxy.when("StartInstances").fail("InvalidParameterValue", message)
    assert it.attempt("update", call="resume")["fault"] == "not_yet"


def test_an_address_waits_for_a_pending_instance(tasks, proxy):
    it = tasks.make("ec2.EIP")
    it.inputs = {"instance": "i-1"}
    message = "The pending instance 'i-1' is not in a valid state for this operation."
    proxy.when("AssociateAddress").fail("InvalidInstanceID", message)
    assert it.attempt("update", call="association")["fault"] == "not_yet"


def test_a_route_waits_for_its_target(tasks, proxy):
    vpc = tasks.make("ec2.VPC", cidrBlock="10.0.0.0/16")
    table = tasks.make("ec2.RouteTable", vpcId=vpc.id)
    route = {"routeTableId": table.id, "destinationCidrBlock": "0.0.0.0/0", "gatewayId": "igw-1"}
    proxy.when("CreateRoute").fail("InvalidParameterException", "Not ready.")
    assert Managed(tasks, "ec2.Route", route).attempt("create")["fault"] == "not_yet"


@pytest.mark.parametrize("version", [{}, {"version": "1"}], ids=["default", "numbered"])
def test_a_root_disk_takes_its_name_from_the_templates_image(tasks, proxy, ec2, server, version):
    data = {"ImageId": server["ami"]}
    ec2.create_launch_template(LaunchTemplateName="web", LaunchTemplateData=data)
    template = {"name": "web"} | version
    tasks.make("ec2.Instance", launchTemplate=template, rootBlockDevice={"volumeSize": 20})
    launch = sent(proxy, "RunInstances")
    image = only(ec2.describe_images(ImageIds=[server["ami"]])["Images"])
    assert launch["BlockDeviceMapping.1.DeviceName"] == image["RootDeviceName"]
    assert "ImageId" not in launch


def test_a_root_disk_needs_some_image(tasks):
    it = Managed(tasks, "ec2.Instance", {"rootBlockDevice": {"volumeSize": 20}})
    assert "give ami, or a launchTemplate" in str(it.attempt("create"))


def test_disks_go_with_their_instance_unless_they_are_kept(tasks, proxy, server):
    disks = [
        {"deviceName": "/dev/sdf", "volumeSize": 5},
        {"deviceName": "/dev/sdg", "volumeSize": 5, "deleteOnTermination": False},
    ]
    tasks.make("ec2.Instance", **server, rootBlockDevice={"volumeSize": 20}, ebsBlockDevice=disks)
    launch = sent(proxy, "RunInstances")
    flags = [launch.get(f"BlockDeviceMapping.{n}.Ebs.DeleteOnTermination") for n in (1, 2, 3)]
    assert flags == ["true", "true", "false"]


def test_a_vpcs_tenancy_changes_only_to_default(refold, proxy):
    def vpc(tenancy):
        return manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/16", instanceTenancy=tenancy)

    submit(refold, "apply", vpc("dedicated"))
    submit(refold, "apply", vpc("default"))
    assert "only a new VPC" in submit(refold, "apply", vpc("dedicated"), status=1).stderr
    assert [call.operation for call in proxy.writes] == ["CreateVpc", "ModifyVpcTenancy"]
