"""IAM's lag and its denials, as the real clouds show them, and Pub/Sub's empty blocks."""

import json

import pytest

from harness.checks import clear_line, only
from harness.gcp import PROJECT, ReplyError, refusal
from harness.gcp_manifests import ANN, VIEWER, account, resource
from harness.manifests import manifest, submit

UNIQUE_ID = "AROAQ7SSZBKHREXAMPLE"
ROLE_ARN = "arn:aws:iam::123456789012:role/new"
MAY_NOT_EXIST = "Permission 'iam.serviceAccounts.get' denied on resource (or it may not exist)."


def policy(**statement):
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})


TRUST = policy(Principal={"Service": "lambda.amazonaws.com"}, Action="sts:AssumeRole")


@pytest.mark.parametrize(("kind", "fields"), [("Role", {"assumeRolePolicy": TRUST}), ("User", {})])
def test_a_unique_id_is_not_taken_for_the_arn(refold, proxy, kind, fields):
    def show_the_id(_, act):
        reply = act()
        if reply.ok:
            with reply.editing() as root:
                root.find(f".//{kind}/Arn").text = UNIQUE_ID
        return reply

    proxy.when(f"Create{kind}").do(show_the_id)
    lag = proxy.when(f"Get{kind}", times=2).do(show_the_id)
    submit(refold, "apply", manifest(f"iam.{kind}", "new", **fields))
    assert lag.hits[-1].status == 200
    assert only(refold.resources())["status"]["atProvider"]["arn"].startswith("arn:aws:iam:")
    assert UNIQUE_ID not in json.dumps(refold.history())


def test_a_repository_policy_waits_for_its_principal(refold, proxy):
    said = "Invalid parameter at 'PolicyText' failed to satisfy constraint: "
    said += "'Invalid repository policy provided'"
    lag = proxy.when("SetRepositoryPolicy").fail("InvalidParameterException", said)
    text = policy(Principal={"AWS": ROLE_ARN}, Action="ecr:BatchGetImage")
    grant = manifest("ecr.RepositoryPolicy", "pull", repositoryRef={"name": "app"}, policy=text)
    submit(refold, "apply", manifest("ecr.Repository", "app"), grant)
    assert lag.hits


def test_a_function_waits_until_kms_knows_its_role(refold, proxy):
    said = "Lambda was unable to configure access to your environment variables because the "
    said += "KMS key is invalid for CreateGrant."
    lag = proxy.when("CreateFunction").fail("InvalidParameterValueException", said)
    image = "123456789012.dkr.ecr.us-east-1.amazonaws.com/app:1"
    function = manifest(
        "lambda.Function", "app", roleRef={"name": "new"}, packageType="Image", imageUri=image
    )
    submit(refold, "apply", manifest("iam.Role", "new", assumeRolePolicy=TRUST), function)
    assert lag.hits


@pytest.mark.parametrize(
    ("kind", "call", "said", "advice"),
    [
        ("iam.User", "CreateUser", "Access Denied", "allowed iam:CreateUser and iam:TagUser"),
        ("s3.BucketPublicAccessBlock", "GetPublicAccessBlock", "", "s3:GetBucketPublicAccessBlock"),
        ("iam.User", "CreateUser", "not authorized to perform: iam:TagUser", "this permission"),
    ],
)
def test_a_denial_names_the_action(refold, proxy, kind, call, said, advice):
    proxy.when(call, times=None).fail("AccessDenied", said, 403)
    fields = {"bucket": "logs"} if kind.startswith("s3") else {}
    clear_line(submit(refold, "apply", manifest(kind, "thing", **fields), status=1), advice)


def test_a_new_service_account_may_answer_403(refold, gcp):
    def deny_once(call):
        if call.verb == "get" and gcp.accounts:
            gcp.before = lambda _: None
            raise refusal(403, MAY_NOT_EXIST)

    gcp.before = deny_once
    submit(refold, "apply", account())
    assert gcp.before is not deny_once
    assert len(gcp.writes) == 1


@pytest.mark.parametrize("exists", [False, True])
def test_any_other_403_for_a_service_account_is_a_denial(refold, gcp, exists):
    def deny(_):
        raise refusal(403, MAY_NOT_EXIST)

    if exists:
        submit(refold, "apply", account())
    gcp.before = deny
    gcp.calls.clear()
    failed = submit(refold, "apply", account(displayName="Runner"), status=1)
    clear_line(failed, r"PERMISSION_DENIED\); check the project")
    assert len(gcp.calls) == 1


def in_service(service, kind, name, **fields):
    made = resource(kind, name, **fields)
    return made | {"apiVersion": f"{service}.gcp.upbound.io/v1beta2"}


def test_a_plain_409_is_a_stale_etag(refold, gcp):
    def conflict(call):
        if call.verb == "setIamPolicy" and len(gcp.calls_to("setIamPolicy")) == 1:
            error = {
                "code": 409,
                "message": "Edited meanwhile.",
                "errors": [{"reason": "conflict"}],
            }
            raise ReplyError(409, {"error": error})

    gcp.before = conflict
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT
    bucket = in_service("storage", "Bucket", "logs", location="eu")
    grant = in_service("storage", "BucketIAMMember", "ann", bucket="logs", role=VIEWER, member=ANN)
    submit(refold, "apply", bucket, grant)
    assert (VIEWER, ANN, "") in gcp.grants("b/logs")
    assert "Edited meanwhile" not in json.dumps(refold.history())


PUSH = {"pushEndpoint": "https://example.com/push"}
STORE = {"bucket": "logs"}


@pytest.mark.parametrize("first_write_fails", [False, True])
@pytest.mark.parametrize(
    ("without", "added", "block"),
    [
        ({}, {"retryPolicy": {}}, "retryPolicy"),
        (
            {"pushConfig": PUSH},
            {"pushConfig": PUSH | {"noWrapper": [{"writeMetadata": False}]}},
            "noWrapper",
        ),
        (
            {"cloudStorageConfig": STORE},
            {"cloudStorageConfig": STORE | {"avroConfig": {}}},
            "avroConfig",
        ),
    ],
)
def test_an_empty_block_is_added_and_removed(refold, gcp, without, added, block, first_write_fails):
    def apply(fields):
        subscription = in_service("pubsub", "Subscription", "jobs", topic="source", **fields)
        submit(refold, "apply", in_service("pubsub", "Topic", "source"), subscription)
        writes = len(gcp.writes)
        refold.run("worker", "--once")
        assert len(gcp.writes) == writes
        return json.dumps(gcp.services["pubsub"].objects)

    def fail_once(call):
        if call.verb == "patch" and first_write_fails and len(gcp.calls_to("patch")) == 1:
            raise refusal(503, "Try again.", "UNAVAILABLE")

    gcp.before = fail_once
    refold.env["GOOGLE_CLOUD_PROJECT"] = PROJECT
    assert block not in apply(without)
    assert block in apply(added)
    assert block not in apply(without)


def test_a_lagging_read_of_a_deleted_group_is_not_taken_for_the_new_one(refold, proxy, cloud):
    group = manifest("iam.Group", "staff")
    submit(refold, "apply", group)
    replies = []
    proxy.when("GetGroup").do(lambda _, act: replies.append(act()) or replies[0])
    submit(refold, "delete", group)

    def lag():
        proxy.when("GetGroup").do(lambda _, act: replies[0])

    proxy.when("CreateGroup").hold_reply(lag)
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "1m"
    submit(refold, "apply", group)
    [made] = cloud.client("iam").list_groups()["Groups"]
    assert replies[0].ok
    assert only(refold.resources())["status"]["atProvider"]["uniqueId"] == made["GroupId"]
