"""An estate that OpenTofu built is discovered, by listing and from its state."""

import json
import os
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from bench.peer_estate import as_configuration, estate
from harness.programs import conda_bin
from harness.proxy.server import Proxy
from harness.refold import Refold
from harness.servers import Moto
from oracle.test_oracle import deny_s3_control
from oracle.tofu import Tofu

pytestmark = [
    pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="starts OpenTofu"),
    pytest.mark.xdist_group("oracle"),
    pytest.mark.timeout(900),
]

VPC, TABLE, BUCKET = (
    "${aws_vpc.bench.id}",
    "${aws_route_table.public.id}",
    "${aws_s3_bucket.bench-0.id}",
)
STATEMENT = {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}
RULE = {"type": "ingress", "protocol": "tcp", "from_port": 22, "to_port": 22}
BLOCKS = [
    "block_public_acls",
    "block_public_policy",
    "ignore_public_acls",
    "restrict_public_buckets",
]
MORE = {
    "aws_internet_gateway": {"vpc_id": VPC},
    "aws_route_table": {"vpc_id": VPC},
    "aws_route": {
        "route_table_id": TABLE,
        "destination_cidr_block": "0.0.0.0/0",
        "gateway_id": "${aws_internet_gateway.public.id}",
    },
    "aws_route_table_association": {
        "route_table_id": TABLE,
        "subnet_id": "${aws_subnet.bench-0.id}",
    },
    "aws_security_group_rule": RULE
    | {
        "security_group_id": "${aws_security_group.bench-1.id}",
        "cidr_blocks": ["10.1.0.0/16", "10.2.0.0/16"],
    },
    "aws_iam_role_policy": {
        "name": "reading",
        "role": "${aws_iam_role.bench-0.id}",
        "policy": json.dumps({"Version": "2012-10-17", "Statement": [STATEMENT]}),
    },
    "aws_s3_bucket_versioning": {
        "bucket": BUCKET,
        "versioning_configuration": {"status": "Enabled"},
    },
    "aws_s3_bucket_public_access_block": {"bucket": BUCKET} | dict.fromkeys(BLOCKS, True),
    "aws_cloudwatch_log_group": {
        "count": 2,
        "name": "/shop/${count.index}",
        "retention_in_days": 7,
    },
    "aws_sns_topic": {
        "for_each": {"Orders": 1, "Refunds": 2},
        "name": "${each.key}",
        "region": "eu-north-1",
    },
    "aws_dynamodb_table": {
        "name": "carts",
        "billing_mode": "PAY_PER_REQUEST",
        "hash_key": "id",
        "attribute": [{"name": "id", "type": "S"}],
    },
}
ROWS = estate(20) + [(type_, "public", arguments) for type_, arguments in MORE.items()]


@pytest.fixture(scope="module")
def built(build, tmp_path_factory):
    """refold, and the file of the estate's state."""
    folder = tmp_path_factory.mktemp
    with ExitStack() as stack:
        moto = Moto(folder("moto"))
        moto.start()
        stack.callback(moto.stop)
        proxy = Proxy(moto.url)
        proxy.start()
        stack.callback(proxy.stop)
        deny_s3_control(proxy)
        with Tofu(conda_bin("tofu").parent, home := folder("tofu"), proxy.url) as tofu:
            outcome = tofu.apply("estate", {"public": {"resource": as_configuration(ROWS)}})
        assert outcome.errors == {}
        refold = stack.enter_context(closing(Refold(build / "refold", folder("refold"), proxy.url)))
        refold.env["REFOLD_CALL_TIMEOUT"] = "2m"  # moto loads each service at its first call
        yield refold, *home.glob("*/terraform.tfstate")


def adopted_kinds(refold, *args):
    text = refold.run("discover", *args, "-o", "json").stdout
    report = json.loads(refold.run("plan", "--adopt", "-f", "-", "-o", "json", stdin=text).stdout)
    found = json.loads(text)["items"]
    assert report["problems"] == []
    steps = [(each["action"], each["fields"]) for each in report["changes"]]
    assert steps == [("adopt", [])] * len(found)
    assert [each for each in found if "vpcId" in each["spec"]["forProvider"]] == []
    return Counter(each["kind"] for each in found)


IN_PAIRS = "Subnet SecurityGroup User Role RolePolicyAttachment Bucket Repository Group"
SINGLE = "VPC Policy InternetGateway RouteTable Route RouteTableAssociation RolePolicy Table"
BOTH_WAYS = dict.fromkeys(IN_PAIRS.split(), 2) | dict.fromkeys(SINGLE.split(), 1)
BOTH_WAYS |= {"BucketVersioning": 1}


def test_by_listing(built):
    refold, _ = built
    kinds = adopted_kinds(refold, "--region", "us-east-1")
    assert kinds == BOTH_WAYS | {"SecurityGroupIngressRule": 4}


def test_from_the_state(built):
    refold, state = built
    rules = {"SecurityGroupIngressRule": 2, "SecurityGroupRule": 1}
    unlisted = {"Object": 2, "Topic": 2, "BucketPublicAccessBlock": 1}
    assert adopted_kinds(refold, "--from-state", state) == BOTH_WAYS | rules | unlisted
