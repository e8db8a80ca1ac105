"""`discover` prints manifests for what nobody manages, by listing and from a Terraform state."""

import base64
import gzip
import json
import os
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from harness.cloud import ACCOUNT
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.manual import DOCS, blocks, exchanges
from harness.permissions import Role, allowed_by
from harness.proxy.replies import Reply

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
READING = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}],
    }
)
NETWORK = [
    "vpc,subnet,internetgateway,routetable,route,routetableassociation,networkacl,networkaclrule",
    "securitygroup,securitygroupingressrule,securitygroupegressrule",
]


def discover(refold, *args, status=0, stdin=""):
    """The manifests by "KIND/NAME", and standard error."""
    done = refold.run("discover", *args, status=status, stdin=stdin)
    found = yaml.safe_load_all(done.stdout)
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in found}, done.stderr


def listed(refold, *kinds, status=0):
    return discover(refold, *kinds, "--region", REGION, status=status)


def stated(found, name):
    return {k: v for k, v in found[name]["spec"]["forProvider"].items() if k != "region"}


def check_only_adoptions(refold, found):
    done = submit(refold, "plan", *found.values(), flags=("--adopt", "-o", "json"))
    report = json.loads(done.stdout)
    assert report["problems"] == []
    steps = [(each["action"], each["fields"]) for each in report["changes"]]
    assert steps == [("adopt", [])] * len(found)


def named(type_, name):
    return {
        "TagSpecifications": [{"ResourceType": type_, "Tags": [{"Key": "Name", "Value": name}]}]
    }


def open_port(ec2, group, port):
    rule = {"IpProtocol": "tcp", "FromPort": port, "ToPort": port}
    ranges = {"IpRanges": [{"CidrIp": "10.0.0.0/8"}]}
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[rule | ranges])


def build_network(ec2):
    vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16", **named("vpc", "Shop (prod)"))["Vpc"]["VpcId"]
    subnet = ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.1.0/24", **named("subnet", "a"))
    gateway = ec2.create_internet_gateway(**named("internet-gateway", "out"))["InternetGateway"]
    ec2.attach_internet_gateway(VpcId=vpc, InternetGatewayId=gateway["InternetGatewayId"])
    table = ec2.create_route_table(VpcId=vpc, **named("route-table", "public"))["RouteTable"]
    in_table = {"RouteTableId": table["RouteTableId"]}
    ec2.create_route(
        **in_table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway["InternetGatewayId"]
    )
    ec2.associate_route_table(**in_table, SubnetId=subnet["Subnet"]["SubnetId"])
    group = ec2.create_security_group(VpcId=vpc, GroupName="web", Description="Web")["GroupId"]
    open_port(ec2, group, 443)
    return vpc, group


def test_a_network_is_discovered_and_adopted(refold, cloud, proxy):
    vpc, _ = build_network(cloud.client("ec2", REGION))
    role = Role(refold, proxy)
    role.allowed = allowed_by(refold.run("discover", *NETWORK, "--permissions").stdout)
    role.allowed.add("sts:GetCallerIdentity")
    found, _ = listed(refold, *NETWORK)
    assert not role.missing and not proxy.writes and not Path(refold.log).exists()
    assert sorted(found) == [
        "InternetGateway/out",
        "Route/public-0-0-0-0-0",
        "RouteTable/public",
        "RouteTableAssociation/public-a",
        "SecurityGroup/web",
        "SecurityGroupEgressRule/web-1-0-0-0-0-0",
        "SecurityGroupIngressRule/web-tcp-443-443-10-0-0-0-8",
        "Subnet/a",
        "VPC/shop-prod",
    ]
    assert found["VPC/shop-prod"]["metadata"]["annotations"] == {EXTERNAL_NAME: vpc}
    tags = {"Name": "Shop (prod)"}
    assert stated(found, "VPC/shop-prod") == {"cidrBlock": "10.0.0.0/16", "tags": tags}
    assert stated(found, "Route/public-0-0-0-0-0") == {
        "destinationCidrBlock": "0.0.0.0/0",
        "gatewayIdRef": {"name": "out"},
        "routeTableIdRef": {"name": "public"},
    }
    check_only_adoptions(refold, found)
    role.allowed |= {"ec2:CreateTags"}
    submit(refold, "apply", *found.values(), flags=("--adopt",))
    assert {call.operation for call in proxy.writes} == {"CreateTags"}
    found, said = listed(refold, *NETWORK)
    assert found == {} and "9 that this log manages already" in said


@pytest.mark.usefixtures("kafka_in_full")
def test_a_rule_added_by_hand_refers_to_its_managed_group(refold, cloud):
    rule = {"type": "ingress", "protocol": "tcp", "fromPort": 80, "toPort": 80}
    submit(
        refold,
        "apply",
        manifest("ec2.SecurityGroup", "front"),
        manifest(
            "ec2.SecurityGroupRule",
            "http",
            securityGroupIdRef={"name": "front"},
            cidrBlocks=["10.0.0.0/8", "192.168.0.0/16"],
            **rule,
        ),
    )
    group = refold.get("securitygroup", "front")["status"]["atProvider"]["id"]
    open_port(cloud.client("ec2", REGION), group, 22)
    found, _ = listed(refold, "securitygroupingressrule")
    (name,) = found
    assert stated(found, name)["securityGroupIdRef"] == {"name": "front"}
    assert stated(found, name)["fromPort"] == 22


def test_what_a_managed_parent_states_is_not_stated_again(refold, cloud):
    inline = [{"name": "own", "policy": READING}]
    submit(
        refold,
        "apply",
        manifest("iam.Role", "app", assumeRolePolicy=TRUST, inlinePolicy=inline),
        manifest("sqs.Queue", "own", policy=READING),
    )
    iam = cloud.client("iam")
    iam.put_role_policy(RoleName="app", PolicyName="extra", PolicyDocument=READING)
    iam.create_service_linked_role(AWSServiceName="autoscaling.amazonaws.com")
    cloud.client("sqs", REGION).create_queue(QueueName="jobs", Attributes={"Policy": READING})
    found, _ = listed(refold, "role", "rolepolicy", "queue", "queuepolicy")
    assert sorted(found) == ["Queue/jobs", "QueuePolicy/jobs", "RolePolicy/app-extra"]
    assert "policy" not in stated(found, "Queue/jobs")


def test_another_logs_objects_are_left_out_with_their_settings(refold, cloud):
    s3 = cloud.client("s3", REGION)
    for name in ("theirs", "free"):
        s3.create_bucket(Bucket=name)
        s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    s3.put_bucket_tagging(
        Bucket="theirs", Tagging={"TagSet": [{"Key": "refold-log", "Value": "abc"}]}
    )
    cloud.client("s3", "eu-north-1").create_bucket(
        Bucket="far", CreateBucketConfiguration={"LocationConstraint": "eu-north-1"}
    )
    found, said = listed(refold, "bucket", "bucketversioning")
    assert sorted(found) == ["Bucket/free", "BucketVersioning/free"]
    assert "another refold log, abc: Bucket theirs, BucketVersioning theirs" in said


def test_another_managers_tags_are_mentioned_and_not_copied(refold, cloud):
    tags = [{"Key": key, "Value": "x"} for key in ("crossplane-kind", "team")]
    cloud.client("iam").create_user(UserName="ann", Tags=tags)
    found, said = discover(refold, "user.iam")
    assert stated(found, "User/ann") == {"tags": {"team": "x"}}
    assert "tagged by Crossplane, so have it let go before you adopt: User ann" in said


def test_names_are_valid_and_unique(refold, cloud):
    submit(refold, "apply", manifest("iam.User", "ann", {EXTERNAL_NAME: "someone"}))
    for name in ("ann", "b.b", "b_b", "=", "x" * 64):
        cloud.client("iam").create_user(UserName=name)
    found, _ = discover(refold, "user.iam", "-n", "shop")
    assert "User/ann" in found  # the log's is in no namespace
    check_only_adoptions(refold, found)
    found, _ = discover(refold, "user.iam")
    assert len(found) == 5 and not {"User/ann", "User/b-b"} & set(found)
    assert max(len(each["metadata"]["name"]) for each in found.values()) == 63
    check_only_adoptions(refold, found)


def test_no_secret_is_printed(refold, cloud):
    for type_ in ("String", "SecureString"):
        cloud.client("ssm", REGION).put_parameter(Name=type_, Type=type_, Value="hunter2-hunter2")
    script = base64.b64encode(b"PASSWORD=hunter2").decode()
    cloud.client("ec2", REGION).create_launch_template(
        LaunchTemplateName="web", LaunchTemplateData={"UserData": script}
    )
    found, said = listed(refold, "parameter", "launchtemplate")
    assert len(found) == 3 and "userData may hold a secret" in said
    assert not [text for text in ("hunter2", script, "sealed") if text in json.dumps(found) + said]
    assert not Path(refold.log).exists()
    check_only_adoptions(refold, found)


def test_a_denied_listing_fails_the_command_and_spares_the_rest(refold, cloud, proxy):
    cloud.client("iam").create_user(UserName="ann")
    proxy.when("ListGroups").fail("AccessDenied", "Access Denied", 403)
    found, said = discover(refold, "user.iam", "group.iam", "servicelinkedrole", status=1)
    assert list(found) == ["User/ann"]
    assert "error: can't list iam.Group: ListGroups" in said
    assert "error: not listed, since the cloud makes them: iam.ServiceLinkedRole" in said
    assert "run discover again" in said


def test_every_page_counts_where_the_list_is_inside_a_member(refold, proxy):
    def page(call, _):
        more = "" if "Marker" in call.params else "<NextMarker>next</NextMarker>"
        body = f"""<DistributionList>{more}<IsTruncated>{str(bool(more)).lower()}</IsTruncated><Items>
            <DistributionSummary><Id>{"E1" if more else "E2"}</Id></DistributionSummary>
            </Items></DistributionList>"""
        return Reply(200, [("x-amzn-RequestId", "1")], body.encode())

    proxy.when("ListDistributions", times=None).do(page)
    discover(refold, "distribution")
    assert sorted(call.params["Id"] for call in proxy.calls_to("GetDistribution")) == ["E1", "E2"]


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("args", "problem"),
    [
        (["vpc"], "give --region"),
        (["subnte", "--region", REGION], "did you mean"),
        (["vpc/core", "--region", REGION], "no names"),
        (["providerconfig"], "not a kind of AWS or Google Cloud"),
        (["--region", "eu/north"], "a region's name"),
        (["--from-state", "missing"], "missing: No such file"),
        (["--from-state", "-"], "not valid JSON"),
    ],
)
def test_a_typo_is_refused(refold, proxy, args, problem):
    _, said = discover(refold, *args, status=2, stdin='{"password": hunter2}')
    assert problem in said and "hunter2" not in said


def test_a_state_that_is_no_json_says_how_it_was_saved(refold):
    state = '{"version": 4, "resources": []}'
    cases = {"empty": b"", "iconv": state.encode("utf-16"), "gunzip": gzip.compress(state.encode())}
    for word, content in cases.items():
        (refold.home / "saved").write_bytes(content)
        assert word in refold.run("discover", "--from-state", "saved", status=2).stderr


def resource(type_, name, *instances, mode="managed", **more):
    provider = 'provider["registry.terraform.io/hashicorp/aws"]'
    each = [one if "attributes" in one else {"attributes": one} for one in instances]
    return {
        "mode": mode,
        "type": type_,
        "name": name,
        "provider": provider,
        "instances": each,
    } | more


def from_state(refold, *resources, status=0):
    state = json.dumps({"version": 4, "resources": resources})
    return discover(refold, "--from-state", "-", stdin=state, status=status)


def test_a_states_objects_are_named_by_their_addresses(refold, cloud):
    vpc, group = build_network(cloud.client("ec2", "eu-north-1"))
    arn = f"arn:aws:ec2:eu-north-1:{ACCOUNT}:vpc/{vpc}"
    for name in ("ann", "bob", "unstated"):
        cloud.client("iam").create_user(UserName=name)
    users = [
        {"index_key": key, "attributes": {"name": key.lower()}} for key in ("Ann", "Bob", "Gone")
    ]
    found, said = from_state(
        refold,
        resource("aws_vpc", "this", {"id": vpc, "arn": arn}, module='module.net["eu"]'),
        resource("aws_security_group", "web", {"index_key": 0, "attributes": {"id": group}}),
        resource("aws_iam_user", "staff", *users),
        resource("aws_iam_user", "looked_up", {"name": "unstated"}, mode="data"),
        resource("random_password", "db", {"result": "hunter2"}),
    )
    assert sorted(found) == [
        "SecurityGroup/web-0",
        "SecurityGroupEgressRule/web-0-1-0-0-0-0-0",  # Terraform's group holds its rules inline
        "SecurityGroupIngressRule/web-0-tcp-443-443-10-0-0-0-8",
        "User/staff-ann",
        "User/staff-bob",
        "VPC/net-eu",
    ]
    assert stated(found, "SecurityGroup/web-0")["vpcIdRef"] == {"name": "net-eu"}
    assert "no kind for these types: random_password" in said and "hunter2" not in said
    assert f'not in the account {ACCOUNT}: aws_iam_user.staff["Gone"]' in said
    check_only_adoptions(refold, found)


def test_a_state_of_another_account_names_no_object_of_this_one(refold, cloud):
    cloud.client("iam").create_user(UserName="ann")
    theirs = {"name": "ann", "arn": "arn:aws:iam::999999999999:user/ann"}
    found, said = from_state(refold, resource("aws_iam_user", "ann", theirs), status=1)
    assert found == {} and "and not 999999999999: aws_iam_user.ann" in said


def test_what_terraform_shows_is_read_too(refold, cloud):
    cloud.client("iam").create_user(UserName="ann")
    user = {
        "mode": "managed",
        "type": "aws_iam_user",
        "name": "u",
        "index": 1,
        "values": {"name": "ann"},
    }
    modules = {"child_modules": [{"address": "module.staff", "resources": [user]}]}
    shown = json.dumps({"format_version": "1.0", "values": {"root_module": modules}})
    assert list(discover(refold, "--from-state", "-", stdin=shown)[0]) == ["User/staff-u-1"]


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="loads every service of moto")
def test_a_new_account_has_nothing_to_adopt_and_the_guide_adopts_the_rest(refold, cloud):
    refold.env["REFOLD_CALL_TIMEOUT"] = "2m"
    found, said = listed(refold)
    assert found == {} and "not listed, since they are data" in said
    build_network(cloud.client("ec2", "eu-north-1"))
    examples = blocks(DOCS / "how-to" / "adopt-an-account.md", "console")
    lines = [line for _, text in examples for line, _ in exchanges(dedent(text))]
    for command, _, file in (line.partition(" > ") for line in lines if line.startswith("refold ")):
        printed = refold.run(*command.split()[1:]).stdout
        (refold.home / (file or "output")).write_text(printed)
    assert len(refold.resources()) == 9
