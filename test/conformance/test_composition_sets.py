"""Upstream's compositions go up, hold still, take an edit and go down."""

import io
import json
import shutil
import zipfile

import pytest
import yaml

from e2e.conftest import (  # noqa: F401
    broker,
    cloud,
    endpoint,
    engine,
    moto_server,
    proxy,
    refold,
    stock_moto,
)
from harness.checks import only
from harness.inventory import listed
from harness.refold import condition

REGIONS = ("us-east-1", "us-west-2")
CONFIG = {
    "apiVersion": "aws.upbound.io/v1beta1",
    "kind": "ProviderConfig",
    "metadata": {"name": "aws-provider-config"},
    "spec": {"credentials": {"source": "IRSA"}},
}


def edited_tags(tags):
    return {tag["Key"]: tag["Value"] for tag in tags}.get("edited") == "yes"


def check_sns(aws):
    sns = aws.client("sns", "us-west-2")
    arn = only(sns.list_topics()["Topics"])["TopicArn"]
    assert edited_tags(sns.list_tags_for_resource(ResourceArn=arn)["Tags"])
    return {"topicArn": arn}


def check_dynamodb(aws):
    for region in REGIONS:
        dynamodb = aws.client("dynamodb", region)
        table = dynamodb.describe_table(TableName=only(dynamodb.list_tables()["TableNames"]))[
            "Table"
        ]
        pages = dynamodb.get_paginator("list_tags_of_resource")
        assert edited_tags(
            pages.paginate(ResourceArn=table["TableArn"]).build_full_result()["Tags"]
        )
    assert only(table["GlobalSecondaryIndexes"])["IndexName"] == "UserNameIndex"
    return {"tableArn": table["TableArn"]}


def check_s3(aws):
    s3 = aws.client("s3")
    name = only(s3.list_buckets()["Buckets"])["Name"]
    assert edited_tags(s3.get_bucket_tagging(Bucket=name)["TagSet"])
    assert all(s3.get_public_access_block(Bucket=name)["PublicAccessBlockConfiguration"].values())
    return {"bucketArn": f"arn:aws:s3:::{name}"}


def check_lambda(aws):
    function = aws.client("lambda", "us-west-2").get_function(FunctionName="test-zip-lambda")
    settings = function["Configuration"]
    assert function["Tags"]["edited"] == "yes"
    assert settings["Role"].endswith(":role/test-zip-lambda-role")
    assert settings["Environment"]["Variables"] == {"hardcoded": "value", "key1": "testing"}
    assert (settings["Timeout"], settings["MemorySize"]) == (30, 128)
    return {"functionRoleArn": settings["Role"]}


def check_network(aws):
    edited = {"Name": "tag:networks.aws.platform.upbound.io/network-id", "Values": ["edited"]}
    subnets = aws.client("ec2", "us-west-2").describe_subnets(Filters=[edited])["Subnets"]
    subnets.sort(key=lambda subnet: subnet["AvailabilityZone"])
    assert [subnet["AvailabilityZone"] for subnet in subnets] == ["us-west-2a", "us-west-2b"]
    return {"publicSubnetIds": [subnet["SubnetId"] for subnet in subnets]}


# How many managed resources each set makes, and the check of its edit, which gives a status.
SETS = {
    "sns": (3, check_sns),
    "dynamodb": (2, check_dynamodb),
    "s3": (3, check_s3),
    "lambda": (3, check_lambda),
    "network": (16, check_network),
}
# Plain moto forgets a topic's feedback role, so that topic is never Ready there.
RUNS = [(name, "corrected") for name in SETS] + [(name, "plain") for name in SETS if name != "sns"]


@pytest.fixture
def moto(request, name):
    server = request.getfixturevalue("stock_moto" if name in ("sns", "lambda") else "moto_server")
    server.reset()
    return server


def upload_zip(aws):
    s3, code = aws.client("s3"), io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("main", "")
    s3.create_bucket(Bucket="awsblueprints-lambda-zip-upload")
    s3.put_object(
        Bucket="awsblueprints-lambda-zip-upload", Key="function.zip", Body=code.getvalue()
    )


def inventory(aws):
    services = {"dynamodb", "ec2", "iam", "lambda", "s3", "sns"}
    return {each for s in services for r in REGIONS for each in listed(s, aws.client(s, r))}


def edit_claims(folder, path):
    claims = [yaml.safe_load(each.read_text()) for each in folder.glob("[cx][lr][a-]*.yaml")]
    for claim in claims:
        if "parameters" in claim["spec"]:
            claim["spec"]["parameters"]["id"] = "edited"
        else:
            claim["spec"]["resourceConfig"].setdefault("tags", {})["edited"] = "yes"
    path.write_text(yaml.safe_dump_all(claims))
    return path


# These have it under forProvider, where Kubernetes drops it without a word.
MISPLACED = {"dynamodb": "composition-table.yaml", "s3": "composition-general-purpose.yaml"}
FIELD = "writeConnectionSecretToRef"


@pytest.mark.parametrize("name", MISPLACED)
def test_a_misplaced_field_is_refused_by_name(name, refold, shared):  # noqa: F811
    refused = refold.run("validate", "-f", shared / "upstream" / "compositions" / name, status=2)
    assert f"spec.forProvider.{FIELD}: unknown field" in only(refused.stderr.splitlines())


def without_misplaced_field(folder, tmp_path):
    if folder.name not in MISPLACED:
        return folder
    copy = shutil.copytree(folder, tmp_path / folder.name, copy_function=shutil.copyfile)
    path = copy / MISPLACED[folder.name]
    composition = yaml.safe_load(path.read_text())
    del composition["spec"]["resources"][0]["base"]["spec"]["forProvider"][FIELD]
    path.write_text(yaml.safe_dump(composition))
    return copy


@pytest.mark.sampled(1)
@pytest.mark.parametrize(("name", "emulator"), RUNS)
def test_a_set_lives_and_goes(name, emulator, engine, refold, cloud, proxy, shared, tmp_path):  # noqa: F811
    folder, (count, check) = shared / "upstream" / "compositions" / name, SETS[name]
    folder = without_misplaced_field(folder, tmp_path)
    if emulator == "plain":
        proxy.leave_moto_uncorrected()
    if name == "lambda":
        upload_zip(cloud)
    refold.env["REFOLD_CALL_TIMEOUT"] = "30s"
    before = inventory(cloud)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    engine.apply(tmp_path / "config.json")

    plan = json.loads(refold.run("plan", "-f", folder, "-o", "json").stdout)
    assert (plan["summary"]["create"], plan["problems"]) == (count, [])
    engine.apply(folder)
    resources = refold.resources()
    assert all(condition(each, "Ready")["status"] == "True" for each in resources)
    assert sum("forProvider" in each["spec"] for each in resources) == count

    writes = list(proxy.writes)
    engine.apply(folder)  # what was read early, such as a VPC, has changed with what came later
    events = len(refold.history())
    refold.run("plan", "-f", folder, "--detailed-exitcode")
    engine.apply(folder)
    engine.sweep()
    assert proxy.writes == writes
    quiet = {"Applied", "Admitted", "Swept"}
    assert [each for each in refold.history()[events:] if each["type"] not in quiet] == []

    engine.apply(edit_claims(folder, tmp_path / "edited.yaml"))
    status = check(cloud)
    assert any(status.items() <= each["status"].items() for each in refold.resources())

    engine.delete(folder)
    assert only(refold.resources())["kind"] == "ProviderConfig"
    assert inventory(cloud) == before
    engine.delete(folder)
