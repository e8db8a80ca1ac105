"""The cases of Secrets Manager's kinds."""

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, corrected, nothing, policy
from harness.tasks import REGION

ROTATOR = f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:rotate"
HOURLY = {"scheduleExpression": "rate(4 hours)", "duration": "2h"}


def look_at_secret(client, it):
    secret = client.describe_secret(SecretId=it.id)
    regions = sorted(each["Region"] for each in secret.get("ReplicationStatus", []))
    return [] if "DeletedDate" in secret else [secret | {"regions": regions}]


def look_at_version(client, it):
    """A version lasts, so it counts while it has a label of the manifest's."""
    secret, version = it.id.split("|")
    value = client.get_secret_value(SecretId=secret, VersionId=version)
    own = sorted(stage for stage in value["VersionStages"] if not stage.startswith("AWS"))
    return [value | {"own": own}] if own else []


def version_ids(client, it):
    secret = it.inputs["secretId"]
    versions = client.list_secret_version_ids(SecretId=secret, IncludeDeprecated=True)["Versions"]
    return [f"{secret}|{each['VersionId']}" for each in versions]


def new_secret(tasks):
    return tasks.make("secretsmanager.Secret", name=tasks.unused("db")).id


def allowing(action):
    return policy(
        f"secretsmanager:{action}", Principal={"AWS": f"arn:aws:iam::{ACCOUNT}:root"}, Resource="*"
    )


def look_at_policy(client, it):
    shown = client.get_resource_policy(SecretId=it.id)
    return [shown] if "ResourcePolicy" in shown else []


def look_at_rotation(_, it):
    shown = corrected(it).describe_secret(SecretId=it.id)
    return [shown | shown["RotationRules"]] if shown.get("RotationEnabled") else []


CASES = {
    "secretsmanager.Secret": Case(
        nothing,
        lambda n: {"name": f"db-{n}", "replica": [{"region": "eu-west-1"}]},
        look_at_secret,
        [
            ({"description": "d"}, {"Description": "d", "regions": ["eu-west-1"]}),
            ({"kmsKeyId": "alias/own"}, {"KmsKeyId": "alias/own"}),
            ({"replica": [{"region": "eu-west-2"}]}, {"regions": ["eu-west-2"]}),
        ],
        comes_back=False,  # it keeps its name throughout its recovery window
    ),
    "secretsmanager.SecretVersion": Case(
        lambda tasks: {"secretId": new_secret(tasks)},
        lambda n: {"secretStringSecretRef": f"word-{n}", "versionStages": ["blue"]},
        look_at_version,
        [
            ({}, {"SecretString": "word-0", "own": ["blue"]}),
            ({"versionStages": ["green", "live"]}, {"own": ["green", "live"]}),
        ],
        ids=version_ids,
    ),
    "secretsmanager.SecretPolicy": Case(
        lambda tasks: {"secretArn": new_secret(tasks)},
        lambda n: {"policy": allowing("DescribeSecret"), "blockPublicPolicy": True},
        look_at_policy,
        [({"policy": allowing("GetSecretValue")}, {"ResourcePolicy": allowing("GetSecretValue")})],
    ),
    "secretsmanager.SecretRotation": Case(
        lambda tasks: {"secretId": new_secret(tasks)},
        lambda n: {"rotationRules": {"automaticallyAfterDays": 30}, "rotateImmediately": False},
        look_at_rotation,
        [
            (
                {"rotationRules": HOURLY, "rotationLambdaArn": ROTATOR},
                {"ScheduleExpression": "rate(4 hours)", "RotationLambdaARN": ROTATOR},
            ),
        ],
        in_moto=False,
    ),
}
