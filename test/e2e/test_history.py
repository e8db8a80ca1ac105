"""history, why, get --watch, explain and kinds."""

import json
import re

import pytest
import yaml

from harness.checks import only
from harness.manifests import REGION, manifest, submit
from harness.refold import external_name
from harness.tasks import KIND_PATHS, kind_file
from harness.waiting import wait_until


def vpc(cidr="10.0.0.0/16", **more):
    return manifest("ec2.VPC", "core", cidrBlock=cidr, **more)


def user(name, **more):
    return manifest("iam.User", name, **more)


def ask(refold, command, actor, *manifests, status=0):
    flags = ("--actor", actor, "--request-id", f"r-{actor}")
    submit(refold, command, *manifests, flags=flags, status=status)


def chain(refold, *words):
    """(depth, name, type, actor) of each event but the outcomes."""
    lines = map(json.loads, refold.run("why", *words, "-o", "json").stdout.splitlines())
    return [
        (each["depth"], each["resource"].split("/")[-1], each["type"], each.get("actor"))
        for each in lines
        if each["role"] != "outcome"
    ]


def test_history_tells_requests_and_drift_field_by_field(refold, cloud):
    ask(refold, "apply", "ann", vpc(tags={"a": "1", "b": "2"}, labels={"team": "net"}), user("u"))
    ask(refold, "apply", "bob", vpc(tags={"a": "3", "c": "4"}, labels={"team": "net"}))
    assert refold.history("--type", "drift") == []
    vpc_id = external_name(refold.get("vpc", "core"))
    cloud.client("ec2", REGION).create_tags(Resources=[vpc_id], Tags=[{"Key": "a", "Value": "x"}])
    refold.run("worker", "--once")
    assert chain(refold, "vpc", "core") == [
        (0, "core", "Intended", None),
        (1, "core", "Observed", None),
    ]
    ask(refold, "delete", "cy", vpc())

    refold.env["REFOLD_ACTOR"] = "nobody"
    lines = refold.run("history", "--actor", "bob").stdout.splitlines()
    assert re.search(r"applied by bob .*generation 2.*request r-bob", lines[0])
    assert [line.strip() for line in lines[1:]] == [
        '~ tags.a: "1" -> "3"',
        '+ tags.c: "4"',
        '- tags.b: "2"',
    ]
    drift = only(refold.history("--type", "drift"))
    assert drift["diff"] == [{"field": "tags.a", "from": "3", "to": "x"}]
    assert refold.history("-l", "team=net") == refold.history("vpc", "core")
    replies = refold.history("vpc", "--type", "responded")
    assert replies == [each for each in refold.history("vpc") if each["type"] == "Responded"]
    assert all(each["token"] and each["tookMillis"] >= 0 for each in replies)
    assert only(refold.history("--request-id", "r-cy"))["type"] == "DeleteRequested"
    assert "did you mean Applied?" in refold.run("history", "--type", "Aplied", status=2).stderr


def test_why_follows_a_wait_to_the_error_at_its_end(refold, proxy):
    proxy.when("CreateVpc", times=None).fail("UnauthorizedOperation", "not allowed", 403)
    chain = (
        manifest("ec2.VPC", "prod", cidrBlock="10.0.0.0/16"),
        manifest("ec2.RouteTable", "t", vpcIdRef={"name": "prod"}),
        manifest(
            "ec2.Route",
            "r",
            routeTableIdRef={"name": "t"},
            destinationCidrBlock="0.0.0.0/0",
            gatewayId="igw-1",
        ),
    )
    submit(refold, "apply", *chain, status=1)
    told = refold.run("why", "route.ec2", "r").stdout.splitlines()
    headings = [line for line in told if line[:1].isalpha()]
    assert [line.split()[0] for line in headings] == ["Route/r", "RouteTable/t", "VPC/prod"]
    assert "UnauthorizedOperation" in headings[-1]


def test_long_values_show_where_they_differ(refold):
    for end in ["old", "new"]:
        submit(refold, "apply", user("u", annotations={"n": "é" * 200 + end}), flags=("--no-wait",))
    assert re.search(r'n: \.\.\.é+old" -> \.\.\.é+new"', refold.run("history").stdout)


def test_void_events_show_on_request(refold):
    ask(refold, "apply", "ann", user("u"))
    ask(refold, "delete", "bob", user("nobody"))
    assert refold.history("--type", "DeleteRequested") == []
    assert "no such" in only(refold.history("--type", "DeleteRequested", "--void"))["void"]


def test_why_follows_values_across_resources(refold):
    def node(name):
        fields = {"ami": "ami-12c6146b", "instanceType": "t3.micro"}
        return manifest("ec2.Instance", name, labels={"role": "node"}, **fields)

    source = {"apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": "Instance"}
    flow = {
        "toField": "content",
        "from": source | {"matchLabels": {"role": "node"}},
        "fieldPath": "status.atProvider.privateIp",
        "join": ",",
    }
    listing = manifest(
        "s3.Object", "nodes", spec={"fieldsFrom": [flow]}, bucketRef={"name": "cluster"}, key="n"
    )
    ask(refold, "apply", "ops", manifest("s3.Bucket", "cluster"), listing, node("node-1"))
    ask(refold, "apply", "team-a", node("node-2"))
    assert chain(refold, "object/nodes") == [
        (0, "nodes", "Intended", None),
        (1, "node-2", "Settled", None),
        (2, "node-2", "Intended", None),
        (3, "node-2", "Applied", "team-a"),
    ]
    ask(refold, "delete", "team-b", node("node-1"))
    assert chain(refold, "object", "nodes") == [
        (0, "nodes", "Intended", None),
        (1, "node-1", "DeleteRequested", "team-b"),
    ]


def test_why_follows_a_replacement_that_deletes_first(refold):
    def subnet(zone):
        fields = {"cidrBlock": "10.0.1.0/24", "availabilityZone": REGION + zone}
        return manifest("ec2.Subnet", "a", vpcIdRef={"name": "core"}, **fields)

    fields = {"cidrBlock": "10.0.1.0/28", "reservationType": "prefix"}
    kept = manifest("ec2.SubnetCidrReservation", "kept", subnetIdRef={"name": "a"}, **fields)
    ask(refold, "apply", "ann", vpc(), subnet("a"), kept)
    ask(refold, "apply", "bob", subnet("b"), status=1)
    refold.run("approve", "subnet", "a", "--actor", "cy")
    writes = refold.history("subnetcidrreservation", "--type", "Intended")[1:]
    assert [each["verb"].lower() for each in writes] == ["delete", "create"]
    for write in writes:
        assert {actor for *_, actor in chain(refold, write["token"])} == {None, "bob", "cy"}


def test_why_tells_what_holds_a_resource(refold):
    ask(refold, "apply", "ann", manifest("s3.Bucket", "data"))
    ask(refold, "apply", "bob", manifest("s3.Bucket", "data", region="eu-west-1"), status=1)
    assert chain(refold, "bucket/data") == [
        (0, "data", "Held", None),
        (1, "data", "Applied", "bob"),
    ]
    assert "refold approve" in refold.run("why", "bucket/data").stdout.splitlines()[0]
    refold.run("pause", "--request-id", "freeze")
    assert "the log: cloud writes paused" in refold.run("why", "freeze").stdout


def test_why_finds_a_write_by_whatever_the_cloud_shows(refold, proxy, cloud):
    ask(refold, "apply", "ann", user("u", path="/x/"))
    found = cloud.client("iam").get_user(UserName="u")["User"]
    token = only(proxy.calls_to("CreateUser")).token
    reply = only(refold.history("--type", "Responded"))
    created = [(0, "u", "Intended", None), (1, "u", "Applied", "ann")]
    position = f"{reply['partition']}:{reply['offset']}"
    for word in [token, f"refold/1 {token} x", found["Arn"], "u", reply["requestId"], position]:
        assert chain(refold, word) == created
    tags = {tag["Key"]: tag["Value"] for tag in found["Tags"]}
    for word in ["r-ann", tags["refold-uid"]]:
        assert chain(refold, word) == [(0, "u", "Applied", "ann")]
    assert "no token of this log" in refold.run("why", "rf-0123456789ab-1-2-x", status=1).stderr
    assert "cut short" in refold.run("why", token[:-2], status=1).stderr
    assert "why KIND NAME" in refold.run("why", "i-123", status=1).stderr
    assert "not found" in refold.run("why", "user", "uu", status=1).stderr


def test_follow_and_watch(engine, refold, tmp_path):
    def file_of(name):
        path = tmp_path / f"{name}.yaml"
        path.write_text(yaml.safe_dump(user(name)))
        return path

    engine.apply(file_of("a"))
    follow = refold.start("history", "user", "--follow", "-o", "json")
    table, objects = refold.start("get", "users", "-w"), refold.start("get", "-w", "-o", "json")
    wait_until(lambda: follow.stdout and table.stdout and objects.stdout, "the first lines")
    engine.apply(file_of("b"))
    engine.delete(file_of("a"))
    wait_until(lambda: re.search(r"\na +Deleted", table.stdout), "the deletion")
    assert re.search(r"\nb +True +True +b ", table.stdout)
    assert table.stdout.count("NAME ") == 2  # NAME and EXTERNAL-NAME, once
    wait_until(lambda: '{"deleted":"user.iam.aws.upbound.io/a"}' in objects.stdout, "the deletion")
    wait_until(lambda: '"Released"' in follow.stdout, "the last event")
    whole = refold.run("history", "user", "-o", "json").stdout
    assert sorted(follow.stdout.splitlines()) == sorted(whole.splitlines())


@pytest.mark.sampled(5)
@pytest.mark.parametrize("kind", KIND_PATHS)
def test_every_kind_is_explained(refold, kind):
    file = kind_file(kind)
    assert file["group"] in refold.run("explain", f"{file['kind']}.{file['group']}").stdout


def test_kinds_are_listed_and_their_fields_explained(refold):
    names = refold.run("kinds", "-o", "name").stdout.split()
    assert len(names) == len(json.loads(refold.run("kinds", "-o", "json").stdout))
    assert re.search(r"\nSubnet +ec2.aws.upbound.io +v1beta1", refold.run("kinds").stdout)
    for name in (name for name in names if not re.search(r"\.\w+\.(aws|gcp)\.", name)):
        assert name.partition(".")[2] in refold.run("explain", name).stdout
    subnet = refold.run("explain", "subnets").stdout
    assert re.search(r"vpcId +string +replaces .*vpcIdRef.*ec2.VPC", subnet)
    assert re.search(r"tags +map of strings +updates", subnet)
    assert "vpcId" not in refold.run("explain", "subnet", "tags").stdout
    assert "did you mean vpcId?" in refold.run("explain", "subnet", "vpcID", status=2).stderr


def test_a_deletion_that_is_called_off_is_told(refold):
    subnet = manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "core"})
    ask(refold, "apply", "ann", vpc(), subnet)
    ask(refold, "delete", "bob", vpc(), status=1)
    ask(refold, "apply", "cy", vpc())
    assert chain(refold, "vpc", "core") == [
        (0, "core", "Reinstated", None),
        (1, "core", "Applied", "cy"),
    ]


def test_a_side_effect_and_its_approval_are_told(refold):
    labels = {"stack": "shop"}
    queue = manifest("sqs.Queue", "jobs", labels=labels)
    submit(refold, "apply", queue, vpc(labels=labels))
    prune = ("--prune", "-l", "stack=shop", "--actor", "ann")
    submit(refold, "apply", vpc(labels=labels), flags=prune, status=1)
    refold.run("approve", "queue", "jobs", "--actor", "bob")
    told = refold.run("why", "queue", "jobs").stdout
    assert re.search(r"because .*approved by bob .*\(to delete its object\)", told)
    assert re.search(r"because .*deletion requested as a side effect by ann", told)
