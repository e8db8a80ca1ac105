"""`describe` and `plan` name what was added by hand to a managed parent, and nothing removes it."""

import json
from collections import Counter

import pytest

from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.permissions import Role, allowed_by
from harness.refold import external_name

HEADING = "Added outside refold"
TRUST = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [
            {
                "Effect": "Allow",
                "Action": "sts:AssumeRole",
                "Principal": {"Service": "ec2.amazonaws.com"},
            }
        ],
    }
)
EVERYTHING = json.dumps(
    {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
)
IN_VPC = {"vpcIdRef": {"name": "core"}}
VPC = manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/16")


def group(name):
    return manifest("ec2.SecurityGroup", name, **IN_VPC)


def https_in(name):
    return manifest(
        "ec2.SecurityGroupRule",
        name,
        securityGroupIdRef={"name": name},
        type="ingress",
        protocol="tcp",
        fromPort=443,
        toPort=443,
        cidrBlocks=["10.0.0.0/8", "192.168.0.0/16"],
    )


def role(name):
    return manifest("iam.Role", name, assumeRolePolicy=TRUST)


def open_database(ec2, group_id):
    """Gives the words for the new rule."""
    rule = {"IpProtocol": "tcp", "FromPort": 5432, "ToPort": 5432}
    reply = ec2.authorize_security_group_ingress(
        GroupId=group_id, IpPermissions=[rule | {"IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]
    )
    rule_id = reply["SecurityGroupRules"][0]["SecurityGroupRuleId"]
    return f"SecurityGroupIngressRule {rule_id} (tcp, 5432, 5432, 0.0.0.0/0)"


def attach_admin(iam, name):
    arn = iam.create_policy(PolicyName="Admin", PolicyDocument=EVERYTHING)["Policy"]["Arn"]
    iam.attach_role_policy(RoleName=name, PolicyArn=arn)
    return arn


def additions(refold, *manifests, flags=()):
    report = json.loads(submit(refold, "plan", *manifests, flags=("-o", "json", *flags)).stdout)
    assert report["notes"] == []
    return {each["resource"]: each["added"] for each in report["additions"]}


def test_a_rule_a_route_and_policies_are_named_and_stay(refold, cloud, proxy):
    ec2, iam = cloud.client("ec2", REGION), cloud.client("iam", REGION)
    estate = [
        VPC,
        group("web"),
        https_in("web"),
        manifest("ec2.InternetGateway", "out", **IN_VPC),
        manifest("ec2.RouteTable", "public", **IN_VPC),
        manifest("ec2.NetworkACL", "edge", **IN_VPC),
        manifest(
            "ec2.Route",
            "office",
            routeTableIdRef={"name": "public"},
            gatewayIdRef={"name": "out"},
            destinationCidrBlock="192.0.2.0/24",
        ),
        role("app"),
        manifest("iam.RolePolicy", "stated", roleRef={"name": "app"}, policy=EVERYTHING),
    ]
    submit(refold, "apply", *estate)
    ids = {each["metadata"]["name"] + each["kind"]: each for each in refold.resources()}
    rule = open_database(ec2, external_name(ids["webSecurityGroup"]))
    ec2.create_route(
        RouteTableId=external_name(ids["publicRouteTable"]),
        GatewayId=external_name(ids["outInternetGateway"]),
        DestinationCidrBlock="0.0.0.0/0",
    )
    admin = attach_admin(iam, "app")
    iam.put_role_policy(RoleName="app", PolicyName="backdoor", PolicyDocument=EVERYTHING)
    writes = len(proxy.writes)

    reader = Role(refold, proxy)
    reader.allowed = allowed_by(refold.run("permissions", "--read-only").stdout)
    assert additions(refold, *estate) == {
        "SecurityGroup/web": [rule],
        "RouteTable/public": ["Route 0.0.0.0/0"],
        "Role/app": ["RolePolicy backdoor", f"RolePolicyAttachment {admin}"],
    }
    text = submit(refold, "plan", group("web"), flags=("--detailed-exitcode",)).stdout
    assert text == f"{HEADING}:\n* SecurityGroup/web\n      {rule}\n\nNo changes.\n"
    assert f"{HEADING}:\n  {rule}\n" in refold.run("describe", "securitygroup", "web").stdout
    refold.run("worker", "--once")
    assert not reader.missing and len(proxy.writes) == writes


def test_a_plan_tells_additions_from_what_it_adopts_and_prunes(refold, cloud):
    iam = cloud.client("iam", REGION)
    labelled = [
        role("app"),
        manifest("iam.RolePolicy", "old", roleRef={"name": "app"}, policy=EVERYTHING),
    ]
    for each in labelled:
        each["metadata"]["labels"] = {"stack": "shop"}
    submit(refold, "apply", *labelled)
    admin = attach_admin(iam, "app")
    iam.create_role(RoleName="legacy", AssumeRolePolicyDocument=TRUST)
    iam.put_role_policy(RoleName="legacy", PolicyName="forgotten", PolicyDocument=EVERYTHING)
    legacy = role("legacy")
    legacy["metadata"]["annotations"] = {EXTERNAL_NAME: "legacy"}
    attachment = manifest("iam.RolePolicyAttachment", "admin", role="app", policyArn=admin)
    flags = ("--adopt", "--prune", "-l", "stack=shop")
    assert additions(refold, labelled[0], attachment, legacy, role("new"), flags=flags) == {
        "Role/legacy": ["RolePolicy forgotten"]
    }


def test_describe_needs_no_cloud(refold, proxy, tmp_path):
    submit(refold, "apply", role("app"), VPC)
    refold.run("export", tmp_path / "log.avro")
    calls = len(proxy.calls)
    refold.run("describe", "vpc", "core")
    refold.run("describe", "role", "app", "--at", "0s ago")
    refold.run("describe", "role", "app", "--log", tmp_path / "log.avro")
    assert len(proxy.calls) == calls
    refold.env["AWS_ENDPOINT_URL"] = "http://127.0.0.1:9"
    done = refold.run("describe", "role", "app")
    assert "Conditions" in done.stdout and HEADING not in done.stdout
    assert "what was added outside refold may be missing" in done.stderr


@pytest.mark.sampled(0)
def test_many_parents_share_their_calls(refold, cloud, proxy):
    names = [f"n{i}" for i in range(24)]
    parents = [make(name) for name in names for make in (group, role)]
    submit(refold, "apply", VPC, *parents, *map(https_in, names))
    ec2, iam = cloud.client("ec2", REGION), cloud.client("iam", REGION)
    rule = open_database(ec2, external_name(refold.get("securitygroup", "n7")))
    admin = attach_admin(iam, "n3")
    iam.put_role_policy(RoleName="n5", PolicyName="backdoor", PolicyDocument=EVERYTHING)
    calls = len(proxy.calls)
    assert additions(refold, *parents) == {
        "SecurityGroup/n7": [rule],
        "Role/n3": [f"RolePolicyAttachment {admin}"],
        "Role/n5": ["RolePolicy backdoor"],
    }
    made = Counter(call.operation for call in proxy.calls[calls:])
    listings = ("DescribeSecurityGroupRules", "ListAttachedRolePolicies", "ListRolePolicies")
    assert sum(made[each] for each in listings) <= 4, made
