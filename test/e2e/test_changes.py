"""`worker --changes-queue`: a message has its object read at once, and is never more than a hint."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from harness.checks import assert_writes_were_intended, only
from harness.cloud import ACCOUNT, user_tags
from harness.cloudtrail import ANN, api_call
from harness.manifests import manifest, submit
from harness.proxy.replies import json_reply
from harness.proxy.server import Proxy
from harness.scenarios import NETWORK, NETWORK_REGION, check_network, read_network
from harness.waiting import wait_until
from harness.watched import Watched

EXAMPLE = Path(__file__).resolve().parents[2] / "docs/examples/changes-queue.yaml"
USER = manifest("iam.User", "app", tags={"team": "shop"})
TROUBLE = "refold_changes_queue_trouble"


def messages(outcome):
    return f'refold_change_messages_total{{outcome="{outcome}"}}'


class Queue:
    def __init__(self, cloud, refold, url=None):
        self.sqs, self.refold = cloud.client("sqs"), refold
        self.url = url or self.sqs.create_queue(QueueName="changes")["QueueUrl"]

    def send(self, *bodies):
        for body in bodies:
            self.sqs.send_message(QueueUrl=self.url, MessageBody=body)

    def size(self):
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        found = self.sqs.get_queue_attributes(QueueUrl=self.url, AttributeNames=names)
        return sum(map(int, found["Attributes"].values()))

    def worker(self, *flags):
        """Without sweeps, so that only a message can lead to a read."""
        return Watched(self.refold, "--changes-queue", self.url, "--poll", "0", *flags).working()


@pytest.fixture(autouse=True)
def sqs_proxy(refold, moto, cloud):
    """moto answers one call at a time, so a long poll reaches it only when there is a message."""

    def poll(call, act):
        sqs, name = cloud.client("sqs"), "ApproximateNumberOfMessages"
        with suppress(ClientError):
            url = json.loads(call.body)["QueueUrl"]
            found = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[name])
            if found["Attributes"][name] == "0":
                return json_reply({})
        return act()

    server = Proxy(moto.url)
    server.start()
    server.when("ReceiveMessage", times=None).do(poll)
    refold.env["AWS_ENDPOINT_URL_SQS"] = server.url
    yield server
    server.stop()
    assert not server.crashes


@pytest.fixture
def queue(cloud, refold):
    return Queue(cloud, refold)


def retag(cloud, name="app"):
    cloud.client("iam").tag_user(UserName=name, Tags=[{"Key": "team", "Value": "by-hand"}])


def tagging(name="app", **more):
    parameters = {"userName": name, "tags": [{"key": "team", "value": "s3cr3t-parameter"}]}
    return api_call("iam:TagUser", parameters, **more)


def team_of(cloud, name="app"):
    return user_tags(cloud.client("iam").list_user_tags(UserName=name)["Tags"])["team"]


def drift(refold):
    return refold.history("--type", "drift")


def test_the_example_carries_an_event_to_a_repair_with_a_name(refold, cloud, proxy):
    refold.run("apply", "-f", EXAMPLE)
    submit(refold, "apply", USER)
    url = cloud.client("sqs").get_queue_url(QueueName="refold-changes")["QueueUrl"]
    queue = Queue(cloud, refold, url)
    policy = queue.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["Policy"])
    assert only(json.loads(policy["Attributes"]["Policy"])["Statement"])["Condition"] == {
        "ArnEquals": {"aws:SourceArn": f"arn:aws:events:us-east-1:{ACCOUNT}:rule/refold-changes"}
    }
    worker = queue.worker("--visibility-window", "0s")  # or the new user would be polled
    retag(cloud)
    proxy.calls.clear()

    event = json.loads(tagging())
    entry = {"DetailType": event["detail-type"], "Detail": json.dumps(event["detail"])}
    cloud.client("events").put_events(Entries=[{"Source": "test", **entry}])
    wait_until(lambda: team_of(cloud) == "shop" and not queue.size(), "the repair")
    worker.until("refold_working_resources", 0)
    assert worker.metrics()["refold_drift_total"] == 1
    worker.process.stop()

    assert [call.operation for call in proxy.writes] == ["TagUser"]
    assert len(proxy.calls_to("GetUser")) <= 5
    assert only(drift(refold))["changedBy"] == [
        {
            "principal": ANN,
            "action": "TagUser",
            "time": event["detail"]["eventTime"],
            "eventId": event["detail"]["eventID"],
        }
    ]
    named = f"after TagUser by {ANN}"
    assert named in refold.run("history", "user", "app").stdout
    assert named in refold.run("why", "user", "app").stdout
    assert named in worker.process.stderr
    assert "s3cr3t" not in json.dumps(refold.history()) + worker.process.stderr


def test_an_event_that_names_a_parent_repairs_the_child(refold, cloud, proxy, queue):
    refold.run("apply", "-f", NETWORK)
    ec2, network = cloud.client("ec2", NETWORK_REGION), read_network(cloud)
    rule, acl = only(network.rules), only(network.acls)["NetworkAclId"]
    worker = queue.worker()
    ec2.revoke_security_group_ingress(
        GroupId=rule["GroupId"], SecurityGroupRuleIds=[rule["SecurityGroupRuleId"]]
    )
    ec2.delete_network_acl_entry(NetworkAclId=acl, RuleNumber=100, Egress=False)
    proxy.calls.clear()

    by_id = {"items": [{"securityGroupRuleId": rule["SecurityGroupRuleId"]}]}
    revoked = {"groupId": rule["GroupId"], "securityGroupRuleIds": by_id}
    entry = {"networkAclId": acl, "ruleNumber": 100, "egress": False}
    queue.send(
        api_call("ec2:RevokeSecurityGroupIngress", revoked, NETWORK_REGION),
        api_call("ec2:DeleteNetworkAclEntry", entry, NETWORK_REGION),
    )
    wait_until(lambda: [call.status for call in proxy.writes] == [200, 200], "the repairs")
    worker.until("refold_working_resources", 0)
    worker.process.stop()

    check_network(cloud, refold)
    assert_writes_were_intended(refold, proxy)
    actions = {each["resource"].partition(".")[0]: each["changedBy"] for each in drift(refold)}
    assert only(actions["securitygrouprule"])["action"] == "RevokeSecurityGroupIngress"
    assert only(actions["networkaclrule"])["action"] == "DeleteNetworkAclEntry"


def test_messages_about_no_change_journal_nothing(refold, proxy, queue):
    submit(refold, "apply", USER)
    own = only(proxy.calls_to("CreateUser")).user_agent
    before = refold.history()
    worker = queue.worker()
    proxy.calls.clear()

    queue.send(
        tagging(userAgent=f"[{own}]"),
        tagging(errorCode="AccessDenied"),
        tagging("another"),
        tagging(recipientAccountId="210987654321"),
        "{not json",
    )
    counts = {"own": 1, "no_change": 1, "unmanaged": 2, "unknown": 1}
    for outcome, count in counts.items():
        worker.until(messages(outcome), count)
    assert worker.metrics()["refold_change_reads_total"] == 0

    # Another log's refold is anybody else, and a flood about one object is read once a second.
    foreign = tagging(
        userAgent="refold/0.2.0 rf-0123456789-0-7-0a1b2c3d", eventTime="2020-01-01T00:00:00Z"
    )
    start = time.monotonic()
    queue.send(*[foreign] * 30)
    assert worker.until(messages("matched"), 30)[TROUBLE] == 0
    wait_until(lambda: queue.size() == 1 and proxy.calls_to("GetUser"), "all but one to be deleted")
    worker.process.stop()
    assert len(proxy.calls_to("GetUser")) <= 2 + time.monotonic() - start
    assert proxy.writes == []
    assert refold.history() == before


def test_a_read_that_lags_is_made_again(refold, cloud, proxy, queue):
    submit(refold, "apply", USER)
    worker = queue.worker("--visibility-window", "5s", "--observe-only")
    # The first read is answered before the change, as by a replica that lacks it.
    proxy.when("GetUser").hold_reply(lambda: retag(cloud))
    proxy.calls.clear()
    queue.send(tagging(userIdentity={"arn": "eve\x1b[2J\nready"}))
    wait_until(lambda: drift(refold), "the drift")
    worker.process.stop()
    assert proxy.writes == []
    text = refold.run("history").stdout + worker.process.stderr
    assert "after TagUser by eve [2J ready" in text
    assert "\x1b" not in text


def test_a_late_message_is_not_blamed_for_a_later_change(refold, cloud, queue):
    submit(refold, "apply", USER)
    retag(cloud)
    queue.send(tagging(eventTime="2020-01-01T00:00:00Z"))
    queue.worker()
    wait_until(lambda: team_of(cloud) == "shop", "the repair")
    assert "changedBy" not in only(drift(refold))


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="it takes 15 s")
def test_the_worker_that_gets_a_message_need_not_own_the_resource(refold, cloud, broker, queue):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "4", "--replication", "1")
    deaf = Watched(refold, "--poll", "0", "--name", "deaf")
    queue.worker("--name", "listening").until("refold_owned_partitions", 2)
    deaf.until("refold_owned_partitions", 2)
    names = [f"user-{n}" for n in range(8)]
    submit(refold, "apply", *(manifest("iam.User", name, tags={"team": "shop"}) for name in names))
    for name in names:
        retag(cloud, name)
        queue.send(tagging(name))
    wait_until(lambda: all(team_of(cloud, name) == "shop" for name in names), "the repairs")
    assert [(each["worker"], len(each["changedBy"])) for each in drift(refold)] == [
        ("listening", 1)
    ] * len(names)
    updates = [each for each in refold.history("--type", "Intended") if each["verb"] == "update"]
    assert {each["worker"] for each in updates} == {"deaf", "listening"}


def test_a_missing_queue_is_reported_and_stops_nothing(refold, cloud, moto):
    url = f"{moto.url}/{ACCOUNT}/changes"
    refold.run("init")
    worker = Queue(cloud, refold, url).worker()
    worker.until(TROUBLE, 1)
    submit(refold, "apply", USER)
    line = f"{url}: there is no such queue; check the URL"
    assert line in refold.run("doctor", "--changes-queue", url, status=1).stdout

    Queue(cloud, refold)
    worker.until(TROUBLE, 0)
    assert "has about 0 messages waiting" in refold.run("doctor", "--changes-queue", url).stdout
    assert worker.process.stderr.count(line) == 1
    assert "is working again" in worker.process.stderr


def test_a_denied_queue_is_reported(refold, proxy, queue):
    del refold.env["AWS_ENDPOINT_URL_SQS"]
    proxy.when("ReceiveMessage", times=None).fail("AccessDenied", "not authorized", 403)
    worker = queue.worker()
    worker.until(TROUBLE, 1)
    assert "ReceiveMessage: AccessDenied" in worker.process.stderr


def test_another_programs_queue_keeps_its_messages(queue):
    queue.send('{"order": 17}')
    worker = queue.worker()
    worker.until(TROUBLE, 1)
    worker.process.stop()
    assert "its messages are not CloudTrail's events" in worker.process.stderr
    assert queue.size() == 1


def test_the_flag_is_checked_and_widens_the_policy_by_one_queue(refold):
    arn = f"arn:aws:sqs:eu-north-1:{ACCOUNT}:changes"
    url = f"https://sqs.eu-north-1.amazonaws.com/{ACCOUNT}/changes"
    assert "takes a queue's URL" in refold.run("worker", "--changes-queue", arn, status=2).stderr
    assert not Path(refold.log).exists()
    once = refold.run("worker", "--once", "--changes-queue", url, status=2)
    assert "--changes-queue is for a worker that keeps running" in once.stderr

    usual = json.loads(refold.run("permissions", "-f", NETWORK).stdout)["Statement"]
    wider = json.loads(refold.run("permissions", "-f", NETWORK, "--changes-queue", url).stdout)
    actions = ["sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ReceiveMessage"]
    assert wider["Statement"] == [*usual, {"Effect": "Allow", "Action": actions, "Resource": arn}]
