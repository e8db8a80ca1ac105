"""What the generic tests can't see in EC2's templates, volumes, default groups and links."""

import json

import pytest

from harness.field_cases.ec2_links import to_own_service, with_address
from harness.kind_cases import CASES
from harness.kind_cases.common import in_vpc, where
from harness.kind_cases.ec2_links import beside_gateway, two_vpcs
from harness.kind_cases.ec2_vpc_parts import WEB, to_bucket
from harness.manifests import manifest, submit
from harness.proxy.ec2_shapes import answer, editing_items
from harness.tasks import REGION, Managed

ZONE = {"availabilityZone": f"{REGION}a", "size": 1}
LIST = {"name": "n", "addressFamily": "IPv4", "maxEntries": 1}


@pytest.fixture
def ec2(cloud):
    return cloud.client("ec2", REGION)


def written(proxy):
    return [call.operation for call in proxy.writes]


def test_a_new_version_keeps_what_the_manifest_does_not_manage(tasks, ec2):
    template = tasks.make("ec2.LaunchTemplate", name="web", instanceType="t3.micro", keyName="a")
    by_hand = {
        "InstanceType": "t3.micro",
        "KeyName": "a",
        "NetworkInterfaces": [
            {"DeviceIndex": 0, "Ipv6Addresses": [{"Ipv6Address": "2001:db8::1"}]}
        ],
        "TagSpecifications": [{"ResourceType": "volume", "Tags": [{"Key": "k", "Value": "v"}]}],
        "EbsOptimized": False,
    }
    ec2.create_launch_template_version(LaunchTemplateId=template.id, LaunchTemplateData=by_hand)
    template.converge(instanceType="t3.large", keyName="")
    versions = ec2.describe_launch_template_versions(LaunchTemplateId=template.id)
    *_, latest = versions["LaunchTemplateVersions"]
    del by_hand["KeyName"]
    assert latest["LaunchTemplateData"] == by_hand | {"InstanceType": "t3.large"}
    assert latest["VersionNumber"] == 3


def test_the_default_version_follows_an_edit_at_once(refold):
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "1h"  # a wait for lag would outlast the command
    for size in ("t3.micro", "t3.large"):
        template = manifest(
            "ec2.LaunchTemplate", "it", instanceType=size, updateDefaultVersion=True
        )
        submit(refold, "apply", template, flags=("--timeout", "10s"))
    assert refold.get("LaunchTemplate", "it")["status"]["atProvider"]["defaultVersion"] == 2


def test_a_limit_of_zero_is_not_taken_for_no_limit(tasks):
    needs = {"vcpuCount": {"min": 2}, "memoryMib": {"min": 512}}
    template = tasks.make("ec2.LaunchTemplate", name="web", instanceRequirements=needs)
    template.converge(instanceRequirements=needs | {"acceleratorCount": {"max": 0}})
    assert template.fields["instanceRequirements"]["acceleratorCount"] == {"max": 0}


def test_a_volume_goes_only_after_a_complete_and_recent_snapshot(tasks, proxy, ec2):
    def unfinished(call, act):
        reply = act()
        with editing_items(call, reply, "Snapshots") as snapshots:
            snapshots[0]["State"] = "pending"
        return reply

    place = {"availabilityZone": f"{REGION}a", "size": 1, "tags": {"team": "a"}}
    volume = tasks.make("ec2.EBSVolume", finalSnapshot=True, **place)
    volume.result = volume.attempt("delete")["result"]
    proxy.when("DescribeSnapshots").do(unfinished)
    assert "is pending" in volume.attempt("delete")["message"]
    volume.result["finalSnapshotAt"] -= 3_600_000  # as if the deletion had been called off
    volume.do("delete")
    assert written(proxy)[1:] == ["CreateSnapshot", "CreateSnapshot", "DeleteVolume"]
    snapshots = ec2.describe_snapshots(**where("volume-id", volume.id))["Snapshots"]
    assert [each["Tags"] for each in snapshots] == [[{"Key": "team", "Value": "a"}]] * 2


def test_a_default_group_with_rules_of_its_own_is_not_taken(tasks, proxy, ec2):
    vpc = in_vpc(tasks)
    [group] = ec2.describe_security_groups(**where("vpc-id", vpc["vpcId"]))["SecurityGroups"]
    ssh = {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "10.0.0.0/8"}
    ec2.authorize_security_group_ingress(GroupId=group["GroupId"], **ssh)
    proxy.calls.clear()
    assert Managed(tasks, "ec2.DefaultSecurityGroup", vpc).attempt("create")["fault"] == "conflict"
    assert written(proxy) == []


def test_a_default_group_leaves_the_rules_of_other_resources(tasks, cloud):
    rules = [WEB | {"cidrBlocks": ["10.1.0.0/16"]}]
    group = tasks.make("ec2.DefaultSecurityGroup", ingress=rules, **in_vpc(tasks))
    traffic = {"ipProtocol": "tcp", "fromPort": 22, "toPort": 22, "cidrIpv4": "10.7.0.0/16"}
    tasks.make("ec2.SecurityGroupIngressRule", securityGroupId=group.id, **traffic)
    assert group.converge() == []
    group.converge(ingress=[])
    group.do("update", call="stockRules")
    [shown] = CASES[group.kind].shown(cloud, group)
    assert (shown["in"], shown["out"]) == (["10.7.0.0/16"], [])


def test_an_attachment_leaves_the_default_table_for_another(tasks, ec2):
    place = beside_gateway(tasks)
    attachment = tasks.make("ec2.TransitGatewayVPCAttachment", **place)
    table = tasks.make("ec2.TransitGatewayRouteTable", transitGatewayId=place["transitGatewayId"])
    link = {"transitGatewayAttachmentId": attachment.id, "transitGatewayRouteTableId": table.id}
    association = Managed(tasks, "ec2.TransitGatewayRouteTableAssociation", link)
    assert "DefaultRouteTableAssociation: false" in association.attempt("create")["message"]
    attachment.converge(transitGatewayDefaultRouteTableAssociation=False)
    association.create()
    assert attachment.converge() == []

    other = tasks.make("ec2.Subnet", cidrBlock="10.0.1.0/24", vpcId=place["vpcId"]).id
    attachment.converge(subnetIds=[other])
    [shown] = ec2.describe_transit_gateway_vpc_attachments()["TransitGatewayVpcAttachments"]
    assert shown["SubnetIds"] == [other]


@pytest.mark.parametrize("link", ["Association", "Propagation"])
def test_an_attachment_does_not_undo_another_resources_link(refold, tasks, proxy, ec2, link):
    place = beside_gateway(tasks) | {
        "region": REGION,
        f"transitGatewayDefaultRouteTable{link}": False,
    }
    submit(refold, "apply", manifest("ec2.TransitGatewayVPCAttachment", "it", **place))
    [gateway] = ec2.describe_transit_gateways()["TransitGateways"]
    fields = {"region": REGION, "transitGatewayAttachmentIdRef": {"name": "it"}}
    fields["transitGatewayRouteTableId"] = gateway["Options"][f"{link}DefaultRouteTableId"]
    explicit = manifest(f"ec2.TransitGatewayRouteTable{link}", "it", **fields)
    submit(refold, "apply", explicit)
    proxy.calls.clear()
    refold.run("worker", "--once", status=1)
    assert "would undo" in str(refold.get("TransitGatewayVPCAttachment", "it")["status"])
    assert not proxy.writes
    submit(refold, "delete", explicit)
    refold.run("worker", "--once")


def test_an_object_does_not_undo_a_tag_of_another_resource(refold, proxy):
    def vpc(**tags):
        return manifest("ec2.VPC", "it", cidrBlock="10.0.0.0/16", tags=tags)

    submit(refold, "apply", vpc())
    subject = refold.get("VPC", "it")["status"]["atProvider"]["id"]
    tag = manifest("ec2.Tag", "team", resourceId=subject, key="team", value="a")
    submit(refold, "apply", tag)
    submit(refold, "apply", vpc(team="a", other="x"))
    proxy.calls.clear()
    submit(refold, "apply", vpc(team="b", other="x"), status=1)
    assert "the tag team would undo" in str(refold.get("VPC", "it")["status"])
    assert not proxy.writes
    submit(refold, "delete", tag)
    refold.run("worker", "--once")
    assert refold.get("VPC", "it")["status"]["atProvider"]["tags"]["team"] == "b"


def test_a_new_attachments_link_is_cut_though_reads_miss_it(tasks, proxy, ec2):
    place = beside_gateway(tasks)
    attachment = tasks.make("ec2.TransitGatewayVPCAttachment", **place)
    [table] = ec2.describe_transit_gateway_route_tables()["TransitGatewayRouteTables"]
    table = {"TransitGatewayRouteTableId": table["TransitGatewayRouteTableId"]}
    proxy.when("GetTransitGatewayRouteTablePropagations", times=None).do(
        lambda call, _: answer(call, TransitGatewayRouteTablePropagations=[])
    )
    assert attachment.converge(transitGatewayDefaultRouteTablePropagation=False) == ["propagation"]
    left = ec2.get_transit_gateway_route_table_propagations(**table)
    assert not left.get("TransitGatewayRouteTablePropagations")


def test_an_endpoint_moves_to_another_subnet_and_address(tasks, ec2):
    inputs = with_address(tasks, {}) | {"serviceName": f"com.amazonaws.{REGION}.ssm"}
    endpoint = tasks.make("ec2.VPCEndpoint", **inputs)
    other = tasks.make("ec2.Subnet", cidrBlock="10.0.1.0/24", vpcId=inputs["vpcId"]).id
    endpoint.converge(subnetConfiguration=[{"subnetId": other, "ipv4": "10.0.1.9"}])
    interfaces = ec2.describe_network_interfaces(**where("vpc-id", inputs["vpcId"]))
    assert [each["PrivateIpAddress"] for each in interfaces["NetworkInterfaces"]] == ["10.0.1.9"]


def test_an_endpoint_of_the_accounts_own_service_is_accepted(tasks):
    vpc = in_vpc(tasks)
    endpoint = tasks.make(
        "ec2.VPCEndpoint", **vpc | to_own_service(tasks, vpc) | {"autoAccept": False}
    )
    assert endpoint.fields["state"] == "pendingAcceptance"
    assert endpoint.converge(autoAccept=True) == ["accept"]
    assert endpoint.fields["state"] == "available"


def test_someone_elses_peering_is_not_taken(tasks, ec2):
    pair = two_vpcs(tasks)
    ec2.create_vpc_peering_connection(VpcId=pair["vpcId"], PeerVpcId=pair["peerVpcId"])
    assert Managed(tasks, "ec2.VPCPeeringConnection", pair).attempt("create")["fault"] == "conflict"


def test_a_long_prefix_list_is_filled_in_steps(tasks, ec2):
    entries = [{"cidr": f"10.0.{n}.0/24"} for n in range(250)]
    made = tasks.make(
        "ec2.ManagedPrefixList", name="many", addressFamily="IPv4", maxEntries=250, entry=entries
    )
    assert len(ec2.get_managed_prefix_list_entries(PrefixListId=made.id)["Entries"]) == 250


def test_a_failure_inside_a_successful_reply_is_an_error(tasks, proxy):
    inputs = to_bucket(tasks) | CASES["ec2.FlowLog"].inputs(0)
    log = tasks.make("ec2.FlowLog", **inputs)
    failed = [{"Error": {"Code": "UnauthorizedOperation", "Message": "No."}}]
    proxy.when("DeleteFlowLogs").do(lambda call, _: answer(call, Unsuccessful=failed))
    assert log.attempt("delete")["fault"] == "denied"

    nowhere = Managed(tasks, log.kind, inputs | {"logDestination": "arn:aws:s3:::missing"})
    result = nowhere.attempt("create")
    assert (result["outcome"], result["fault"]) == ("refused", "invalid")
    assert "missing does not exist" in result["message"]


def test_another_key_under_the_same_name_differs(tasks):
    first, second = (CASES["ec2.KeyPair"].inputs(n)["publicKey"] for n in range(2))
    pair = tasks.make("ec2.KeyPair", _name="ops", publicKey=first)
    pair.inputs["publicKey"] = first.replace(" ops", " another comment\n")
    assert pair.read()["differs"] == []
    pair.inputs["publicKey"] = second
    assert [name for name, _ in pair.read()["differs"]] == ["publicKey"]


def test_a_route_refers_to_a_gateway_and_a_list(refold, cloud):
    ec2 = cloud.client("ec2")  # in the manifests' region
    it = {"name": "it"}
    prefixes = manifest("ec2.ManagedPrefixList", "it")
    prefixes["spec"]["forProvider"] |= LIST | {"entry": [{"cidrRef": it}]}
    route = {"routeTableIdRef": it, "destinationPrefixListIdRef": it, "transitGatewayIdRef": it}
    stack = [
        manifest("ec2.VPC", "it", cidrBlock="10.0.0.0/16"),
        manifest("ec2.VPCIPv4CidrBlockAssociation", "it", vpcIdRef=it, cidrBlock="10.1.0.0/16"),
        prefixes,
        manifest("ec2.TransitGateway", "it"),
        manifest("ec2.RouteTable", "it", vpcIdRef=it),
        manifest("ec2.Route", "it", **route),
    ]
    submit(refold, "apply", *stack)
    [gateway] = ec2.describe_transit_gateways()["TransitGateways"]
    shown = refold.get("Route", "it")["status"]["atProvider"]
    assert shown["transitGatewayId"] == gateway["TransitGatewayId"]
    entries = ec2.get_managed_prefix_list_entries(PrefixListId=shown["destinationPrefixListId"])
    assert [each["Cidr"] for each in entries["Entries"]] == ["10.1.0.0/16"]
    submit(refold, "delete", *stack)
    assert refold.resources() == []


@pytest.mark.parametrize(
    ("kind", "fields", "said"),
    [
        (
            "DefaultSecurityGroup",
            {"ingress": [WEB | {"protocol": "-1", "self": True}]},
            "opens all",
        ),
        ("DefaultSecurityGroup", {"egress": [WEB]}, "lets nothing through"),
        ("EBSVolume", ZONE | {"iops": 4000}, "only with gp3, io1 or io2"),
        ("ManagedPrefixList", LIST | {"entry": [{"cidr": "10.0.0.0/8"}] * 2}, "10.0.0.0/8 twice"),
        ("ManagedPrefixList", LIST | {"entry": [{"cidr": f"{n}.0.0.0/8"} for n in "12"]}, "raise"),
    ],
)
def test_a_mistake_is_refused_before_any_call(refold, kind, fields, said):
    resource = manifest(f"ec2.{kind}", "it")
    resource["spec"]["forProvider"] |= fields
    text = json.dumps(resource)
    assert said in refold.run("validate", "-f", "-", stdin=text, status=2).stderr
