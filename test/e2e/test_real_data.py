"""Where AWS's messaging and data services are stricter than moto, or show more than it does."""

import json

import pytest

from harness.kind_cases import CASES
from harness.kind_cases.sns import REDRIVE
from harness.manifests import REGION, manifest, submit
from harness.proxy.replies import Reply
from harness.refold import condition

RETRIES = {"minDelayTarget": 1, "maxDelayTarget": 10, "numRetries": 5}
FILLED_IN = RETRIES | {"numNoDelayRetries": None, "numMaxDelayRetries": 0, "backoffFunction": None}


def make(tasks, kind, **inputs):
    case = CASES[kind]
    return tasks.make(kind, **case.parents(tasks) | case.inputs(0) | inputs)


def show(proxy, operation, change):
    """From now on, `change` edits each JSON reply to the operation."""

    def action(_, act):
        reply = act()
        if not reply.ok:
            return reply
        body = json.loads(reply.body)
        change(body)
        return Reply(200, [], json.dumps(body).encode())

    return proxy.when(operation, times=None).do(action)


@pytest.mark.parametrize(
    ("kind", "given", "shown"),
    [
        (
            "sns.Topic",
            {"http": {"defaultHealthyRetryPolicy": RETRIES}},
            {
                "http": {
                    "defaultHealthyRetryPolicy": FILLED_IN,
                    "disableSubscriptionOverrides": False,
                }
            },
        ),
        (
            "sns.TopicSubscription",
            {"healthyRetryPolicy": RETRIES},
            {"healthyRetryPolicy": FILLED_IN, "throttlePolicy": None, "guaranteed": False},
        ),
    ],
)
def test_what_sns_adds_to_a_delivery_policy_is_no_difference(tasks, proxy, kind, given, shown):
    it = make(tasks, kind)
    text = json.dumps(shown)
    for held, differs in [
        (text, False),
        (text.replace("false", "true"), True),
        (text.replace('"numRetries": 5', '"numRetries": 6'), True),
        (text.replace('"numRetries": 5, ', ""), True),
        (text.replace('"numMaxDelayRetries": 0', '"numMaxDelayRetries": 2'), True),
    ]:
        it.inputs["deliveryPolicy"] = held
        it.do("update", call="delivery")
        it.inputs["deliveryPolicy"] = json.dumps(given)
        assert bool(it.read()["differs"]) == differs, held


def test_a_redrive_policy_is_removed_without_a_value(tasks, proxy):
    subscription = make(tasks, "sns.TopicSubscription", redrivePolicy=REDRIVE)
    assert subscription.converge(redrivePolicy="") == ["redrive"]
    assert "AttributeValue" not in proxy.writes[-1].params


@pytest.mark.parametrize("name", ["payments", "payments.fifo"])
def test_a_fifo_queue_without_a_name_gets_the_suffix_once(refold, proxy, cloud, name):
    submit(refold, "apply", manifest("sqs.Queue", name, fifoQueue=True))
    [url] = cloud.client("sqs", REGION).list_queues()["QueueUrls"]
    assert url.endswith("/payments.fifo")
    edited = submit(refold, "apply", manifest("sqs.Queue", name, fifoQueue=True, delaySeconds=1))
    assert "no longer managed" not in edited.stdout + edited.stderr
    refold.run("worker", "--once")
    assert [call.operation for call in proxy.writes] == ["CreateQueue", "SetQueueAttributes"]


def fifo_topic(name, external=None):
    annotations = {"crossplane.io/external-name": external} if external else None
    return manifest("sns.Topic", name, annotations, fifoTopic=True)


@pytest.mark.parametrize(
    ("wrong", "right", "field"),
    [
        (
            manifest("sqs.Queue", "a", spec={"initProvider": {"name": "b"}}, fifoQueue=True),
            manifest("sqs.Queue", "a", spec={"initProvider": {"name": "b.fifo"}}, fifoQueue=True),
            "spec.forProvider.name",
        ),
        (fifo_topic("a"), fifo_topic("a.fifo"), "metadata.name"),
        (fifo_topic("a.fifo", "b"), fifo_topic("a", "b.fifo"), "external-name]"),
    ],
)
def test_a_fifo_name_needs_its_suffix(refold, wrong, right, field):
    refused = refold.run("validate", "-f", "-", stdin=json.dumps(wrong), status=2)
    assert f"{field}: a FIFO " in refused.stderr
    refold.run("validate", "-f", "-", stdin=json.dumps(right))


def test_a_queue_that_becomes_fifo_is_replaced_under_a_fifo_name(refold, cloud):
    submit(refold, "apply", manifest("sqs.Queue", "jobs"))
    submit(refold, "apply", manifest("sqs.Queue", "jobs", fifoQueue=True), status=None)
    refold.run("approve", "Queue", "jobs")
    [url] = cloud.client("sqs", REGION).list_queues()["QueueUrls"]
    assert url.endswith("/jobs.fifo")


@pytest.mark.parametrize("expiry", [{"days": 3}, {"date": "2040-01-01T00:00:00Z"}])
def test_an_expiry_is_sent_without_the_marker_switch(refold, proxy, cloud, expiry):
    cloud.client("s3", REGION).create_bucket(Bucket="short-lived")
    rule = {"status": "Enabled", "expiration": expiry | {"expiredObjectDeleteMarker": True}}
    rules = manifest("s3.BucketLifecycleConfiguration", "x", bucket="short-lived", rule=[rule])
    submit(refold, "apply", rules)
    refold.run("worker", "--once")
    [put] = proxy.writes
    assert b"<Expiration>" in put.body
    assert b"ExpiredObjectDeleteMarker" not in put.body


@pytest.mark.parametrize(("given", "sent"), [({}, 2), ({"maximumRetryAttempts": 0}, 0)])
def test_an_invoke_configuration_always_has_a_setting(tasks, proxy, given, sent):
    kind = "lambda.FunctionEventInvokeConfig"
    tasks.make(kind, **CASES[kind].parents(tasks) | given)
    assert proxy.writes[-1].operation == "PutFunctionEventInvokeConfig"
    assert json.loads(proxy.writes[-1].body) == {"MaximumRetryAttempts": sent}


def test_a_secret_with_a_failed_replica_is_not_ready(refold, proxy):
    def fail(secret):
        for replica in secret.get("ReplicationStatus", []):
            replica |= {"Status": "Failed", "StatusMessage": "the name is taken"}

    show(proxy, "DescribeSecret", fail)
    secret = manifest("secretsmanager.Secret", "db", replica=[{"region": "eu-west-1"}])
    failed = submit(refold, "apply", secret, status=None)
    assert "replica in eu-west-1 has failed: the name is taken" in failed.stdout + failed.stderr
    assert condition(refold.get("Secret.secretsmanager", "db"), "Ready")["status"] == "False"
    submit(refold, "apply", manifest("secretsmanager.Secret", "db"))


def test_warm_throughput_is_a_minimum(tasks, proxy):
    def warmth(reads, writes):
        return {"readUnitsPerSecond": reads, "writeUnitsPerSecond": writes}

    def grow(reply):
        for each in (reply["Table"], *reply["Table"]["GlobalSecondaryIndexes"]):
            each["WarmThroughput"] = {"ReadUnitsPerSecond": 12000, "WriteUnitsPerSecond": 9000}

    def ask_for(figures):
        table.inputs["warmThroughput"] = figures
        table.inputs["globalSecondaryIndex"] = [index | {"warmThroughput": figures}]
        return {update for _, update in table.read()["differs"]}

    table = make(tasks, "dynamodb.Table")
    [index] = table.inputs["globalSecondaryIndex"]
    show(proxy, "DescribeTable", grow)
    assert ask_for(warmth(12000, 4000)) == set()
    assert ask_for(warmth(15000, 4000)) == {"warm", "capacityAndIndexes"}

    raised = {"ReadUnitsPerSecond": 15000, "WriteUnitsPerSecond": 9000}
    table.do("update", call="warm")
    assert proxy.writes[-1].params["WarmThroughput"] == raised
    table.attempt("update", call="capacityAndIndexes")
    [change] = proxy.writes[-1].params["GlobalSecondaryIndexUpdates"]
    assert change["Update"]["WarmThroughput"] == raised

    ask_for(warmth(11000, 4000))
    proxy.calls.clear()
    table.do("update", call="capacityAndIndexes")
    assert not proxy.writes


def test_an_advanced_parameter_is_not_made_standard(tasks, proxy):
    parameter = make(tasks, "ssm.Parameter", tier="Advanced")
    parameter.inputs["tier"] = "Standard"
    proxy.calls.clear()
    assert "delete the parameter and apply" in parameter.attempt("update", call="put")["message"]
    assert proxy.writes == []


def test_a_keys_rotation_is_switched_even_if_a_lagging_read_shows_it_done(tasks, proxy):
    key = tasks.make("kms.Key", enableKeyRotation=False)
    update = key.file["fields"]["enableKeyRotation"]["update"]
    key.do("update", call=update, changes={"enableKeyRotation": {"from": True, "to": False}})
    assert proxy.writes[-1].operation == "DisableKeyRotation"
