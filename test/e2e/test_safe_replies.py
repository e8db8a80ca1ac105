"""Only the service's own word shows that an object is absent, or that it has been deleted."""

import json
import re

import pytest

from harness.gcp import NOT_FOUND_PAGE, ReplyError
from harness.kind_cases import CASES, GCP_CASES
from harness.manifests import REGION, manifest, submit
from harness.proxy.replies import Reply, error

HTML = [("Content-Type", "text/html")]


def speaks_json(call):
    return "json" in call.protocol


def with_status_200(reply):
    return Reply(200, [pair for pair in reply.headers if "ErrorType" not in pair[0]], reply.body)


def cut_short(call, act):
    body = b'{"a":' if call.mutating else act().body
    return Reply(200, [], body[: len(body) // 2])


def hollow(call, _):
    """The call's own envelope, with nothing in it."""
    name = call.operation
    if speaks_json(call) or call.mutating:
        return Reply(200, [], b"{}")
    return Reply(200, [], f"<{name}Response><{name}Result/></{name}Response>".encode())


# What may come in place of AWS's reply. None carries a write out.
SPOILT = {
    "empty": lambda *_: Reply(200, [], b""),
    "hollow": hollow,
    "error": lambda call, _: with_status_200(error(call, "ResourceNotFoundException", "No.")),
    "cut": cut_short,
    "foreign": lambda call, _: Reply(200, [], b'{"ok":1}' if speaks_json(call) else b"<Ok/>"),
    "page": lambda *_: Reply(404, HTML, NOT_FOUND_PAGE.encode()),
    "gateway": lambda call, _: error(call, "NotFound" if call.service != "sns" else "", "", 404),
}
SPOILT_ON_GCP = [
    (200, ""),
    (200, {"error": {"code": 404, "status": "NOT_FOUND"}}),
    (200, '{"name":'),
    (200, {"ok": 1}),
    (404, NOT_FOUND_PAGE),
    (404, {"error": {"code": 404, "message": "no route"}}),
]


def looks_at(it):
    """Each task that only reads. The second of the batch is a copy that doesn't exist."""
    other = {"identity": it.identity | {"id": re.sub(".$", "0", it.id) + "0"}}
    batch = [it.task("read", background=True), it.task("read", background=True, **other)]
    looks = [[it.task("read")], [it.task("find")]]
    if "batch" in it.file["calls"].get("read", {}):
        looks.append(batch)
    if it.file.get("listable"):
        looks.append([it.task("list")])
    return looks


def assert_same_or_unknown(result, truth, what):
    if result["outcome"] == "done":
        assert result == truth, what
    else:
        assert result["fault"] != "absent", what


def assert_not_deleted(result, what):
    assert result["outcome"] in ("refused", "unknown"), what
    assert result["fault"] != "absent", what


@pytest.mark.sampled(3)
@pytest.mark.parametrize("kind", CASES)
def test_a_spoilt_reply_proves_nothing(tasks, proxy, cloud, kind):
    case = CASES[kind]
    it = tasks.make(kind, **case.parents(tasks), **case.inputs(0))
    for look in looks_at(it):
        proxy.calls.clear()
        truth = tasks.run(look)[0]
        for operation in {call.operation for call in proxy.calls}:
            for name, spoil in SPOILT.items():
                rule = proxy.when(operation).do(spoil)
                assert_same_or_unknown(tasks.run(look)[0], truth, (operation, name))
                rule.cancel()
    for name, spoil in SPOILT.items():
        writes = proxy.at_write(times=None).do(spoil)
        first_read = proxy.when(lambda call: not call.mutating).do(spoil)
        for _ in range(2):
            result = it.attempt("delete")
            if result["outcome"] == "done" and not result.get("call"):
                assert result["result"]  # a setting that stays, by its own account
            elif result["outcome"] == "partly":  # it only cleared the way, and the next task checks
                assert result["call"].startswith("Update")
            else:
                assert_not_deleted(result, name)
        writes.cancel()
        first_read.cancel()
    assert case.shown(cloud, it)


@pytest.mark.sampled(2)
@pytest.mark.parametrize("kind", GCP_CASES)
def test_a_spoilt_reply_from_gcp_proves_nothing(gcp_tasks, gcp, kind):
    case = GCP_CASES[kind]
    it = gcp_tasks.make(kind, **case.parents(gcp), **case.inputs(0))
    sweep = [it.task("read", background=True)] * 4
    truth = gcp_tasks.run(sweep)[0]
    for reply in [*SPOILT_ON_GCP, (200, {}), (204, "")]:
        gcp.before = lambda _, reply=reply: throw(reply)
        assert_same_or_unknown(gcp_tasks.run(sweep)[0], truth, reply)
    for reply in [] if case.stays else SPOILT_ON_GCP:
        gcp.before = lambda call, reply=reply: call.writes and throw(reply)
        assert_not_deleted(it.attempt("delete"), reply)
    assert case.look(gcp, it)


def throw(reply):
    raise ReplyError(*reply)


ROWS = {
    "DescribeTable": ("dynamodb.Table", lambda aws: aws.list_tables()["TableNames"]),
    "DescribeSecret": ("secretsmanager.Secret", lambda aws: aws.list_secrets()["SecretList"]),
    "DescribeRepositories": (
        "ecr.Repository",
        lambda aws: aws.describe_repositories()["repositories"],
    ),
}


@pytest.mark.parametrize("name", ["empty", "error"])
@pytest.mark.parametrize("operation", ROWS)
def test_what_is_called_deleted_is_gone(refold, proxy, cloud, operation, name):
    kind, listing = ROWS[operation]
    fields = {
        "dynamodb.Table": {
            "hashKey": "id",
            "attribute": [{"name": "id", "type": "S"}],
            "billingMode": "PAY_PER_REQUEST",
        },
        "secretsmanager.Secret": {"recoveryWindowInDays": 0},
    }
    resource = manifest(kind, "orders", **fields.get(kind, {}))
    aws = cloud.client(kind.split(".")[0], REGION)
    submit(refold, "apply", resource)
    assert listing(aws)
    refold.skip(5)  # past the visibility window
    rule = proxy.when(operation).do(SPOILT[name])
    submit(refold, "delete", resource)
    assert rule.hits
    assert not listing(aws)


def test_a_proxys_404_to_a_head_is_no_absence(refold, proxy, cloud):
    s3 = cloud.client("s3", REGION)
    s3.create_bucket(Bucket="files")
    resource = manifest("s3.Object", "a", bucket="files", key="a", content="text")
    submit(refold, "apply", resource)
    refold.skip(5)
    rule = proxy.when("HeadObject").do(SPOILT["page"])
    submit(refold, "delete", resource)
    assert rule.hits
    assert "Contents" not in s3.list_objects_v2(Bucket="files")


def test_an_object_behind_a_delete_marker_is_absent(tasks, proxy):
    case = CASES["s3.Object"]
    it = tasks.make("s3.Object", **case.parents(tasks), **case.inputs(0))
    proxy.when("HeadObject").do(lambda *_: Reply(404, [], b""))
    proxy.when("GetObjectTagging").fail("MethodNotAllowed", "Not against this resource.", 405)
    assert it.read()["found"]["presence"] == "absent"


@pytest.mark.parametrize(
    ("kind", "operation", "body"),
    [
        ("kms.Alias", "ListAliases", json.dumps({"Aliases": [], "Truncated": True})),
        ("ecr.Repository", "DescribeRepositories", json.dumps({"repositories": [{}]})),
        ("ec2.VPC", "DescribeVpcs", "<vpcSet><item><state>available</state></item></vpcSet>"),
        (
            "ec2.Route",
            "DescribeRouteTables",
            "<routeTableSet><item><vpcId>v</vpcId></item></routeTableSet>",
        ),
        (
            "route53.Record",
            "ListResourceRecordSets",
            "<ResourceRecordSets/><IsTruncated>true</IsTruncated>",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_an_incomplete_listing_is_no_absence(tasks, proxy, kind, operation, body):
    it = tasks.make(kind, **CASES[kind].parents(tasks), **CASES[kind].inputs(0))
    if body.startswith("<"):
        body = f"<{operation}Response>{body}</{operation}Response>"
    proxy.when(operation, times=None).do(lambda *_: Reply(200, [], body.encode()))
    assert it.attempt("read").get("fault") == "unknown"
