"""Drift is what changed outside refold, and not what refold's writes did to a neighbour."""

import json
import re

from harness.checks import only
from harness.kind_cases.common import trust
from harness.manifests import manifest, submit
from harness.refold import external_name


def ref(name):
    return {"name": name}


def route(name, destination):
    target = {"routeTableIdRef": ref("public"), "gatewayIdRef": ref("out")}
    return manifest("ec2.Route", name, destinationCidrBlock=destination, **target)


IN_VPC = {"vpcIdRef": ref("main")}
IN_SUBNET = {"subnetIdRef": ref("a")}
NETWORK = [
    manifest("ec2.VPC", "main", cidrBlock="10.0.0.0/16"),
    manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", **IN_VPC),
    manifest("ec2.InternetGateway", "out", **IN_VPC),
    manifest("ec2.RouteTable", "public", **IN_VPC),
    manifest("ec2.EIP", "nat"),
]
POLICY = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Action": "s3:Get*", "Resource": "*"}],
}
HOSTS = [
    manifest("ec2.SecurityGroup", "web", **IN_VPC),
    manifest("ec2.NetworkACL", "open", **IN_VPC),
    manifest("s3.Bucket", "files"),
    manifest("iam.Role", "web", assumeRolePolicy=trust("ec2")),
    manifest("iam.Policy", "reads", policy=json.dumps(POLICY)),
    manifest("ec2.Instance", "web", ami="ami-12c6146b", instanceType="t3.micro", **IN_SUBNET),
]
NAT = manifest("ec2.NATGateway", "out", allocationIdRef=ref("nat"), **IN_SUBNET)
HTTPS = {"protocol": "tcp", "fromPort": 443, "toPort": 443}
NEIGHBOURS = [
    route("out", "0.0.0.0/0"),
    NAT,
    manifest("s3.BucketPublicAccessBlock", "files", bucketRef=ref("files"), blockPublicAcls=True),
    manifest("iam.RolePolicyAttachment", "reads", roleRef=ref("web"), policyArnRef=ref("reads")),
    manifest("ec2.RouteTableAssociation", "a", routeTableIdRef=ref("public"), **IN_SUBNET),
    manifest("ec2.MainRouteTableAssociation", "main", routeTableIdRef=ref("public"), **IN_VPC),
    manifest("ec2.EIP", "web", instanceRef=ref("web")),
    manifest(
        "ec2.SecurityGroupRule",
        "https",
        securityGroupIdRef=ref("web"),
        type="ingress",
        cidrBlocks=["10.0.0.0/8"],
        **HTTPS,
    ),
    manifest(
        "ec2.NetworkACLRule",
        "https",
        networkAclIdRef=ref("open"),
        ruleNumber=1,
        ruleAction="allow",
        cidrBlock="10.0.0.0/8",
        **HTTPS,
    ),
]


def drifted(refold):
    """The kinds in which one more sweep finds drift. Every account of it must agree."""
    before = len(refold.history("--type", "drift"))
    refold.run("worker", "--once")
    events = refold.history("--type", "drift")
    assert refold.history("--type", "Swept")[-1]["drifted"] == len(events) - before

    refold.run("replay", "--html", "page.html")
    page = (refold.home / "page.html").read_text()
    records = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page, re.S)[1])["records"]
    texts = [each for each in records if isinstance(each, str)]
    marks = [texts[each[8]] for each in records if isinstance(each, list)]
    assert marks.count("drift") == len(events)
    return sorted(event["resource"].split(".")[0] for event in events[before:])


def planned_drift(refold, *manifests):
    return json.loads(submit(refold, "plan", *manifests, flags=("-o", "json")).stdout)["drift"]


def test_neighbours_come_and_go_without_drift(refold):
    submit(refold, "apply", *NETWORK, *HOSTS, *NEIGHBOURS)
    assert planned_drift(refold, *NETWORK, *HOSTS, *NEIGHBOURS) == []
    assert drifted(refold) == []
    assert only(refold.get("routetable", "public")["status"]["atProvider"]["route"])

    submit(refold, "apply", route("out", "10.9.0.0/16"))
    assert drifted(refold) == []
    submit(refold, "delete", *NEIGHBOURS)
    assert planned_drift(refold, *NETWORK, *HOSTS) == []
    assert drifted(refold) == []
    assert "a resource that uses it" in refold.run("history", "routetable", "public").stdout


def test_a_change_by_hand_beside_a_neighbours_is_drift(refold, cloud):
    ec2 = cloud.client("ec2")
    submit(refold, "apply", *NETWORK, route("out", "0.0.0.0/0"), NAT)
    table, gateway, address = (
        external_name(refold.get(*names))
        for names in (("routetable", "public"), ("internetgateway", "out"), ("eip", "nat"))
    )
    by_hand = {"RouteTableId": table, "DestinationCidrBlock": "10.8.0.0/16"}
    ec2.create_route(GatewayId=gateway, **by_hand)
    ec2.create_tags(Resources=[address], Tags=[{"Key": "by", "Value": "hand"}])
    changed = only(planned_drift(refold, *NETWORK))
    assert [field["path"] for field in changed["fields"]] == ["tags.by"]
    assert drifted(refold) == ["eip", "routetable"]
    assert [each["field"] for each in only(refold.history("eip", "--type", "drift"))["diff"]] == [
        "tags.by"
    ]

    submit(refold, "delete", route("out", "0.0.0.0/0"))
    ec2.delete_route(**by_hand)
    assert drifted(refold) == ["routetable"]

    submit(refold, "apply", route("out", "0.0.0.0/0"))
    assert drifted(refold) == []
    ec2.delete_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0")
    assert "route" in drifted(refold)
    assert drifted(refold) == []  # after the repair
