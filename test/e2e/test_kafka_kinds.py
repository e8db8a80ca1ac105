"""What the generic tests can't see of Amazon MSK's cluster."""

import json

import pytest

from harness.checks import only
from harness.cloud import Cloud
from harness.kind_cases import CASES
from harness.kind_cases.kafka import BROKERS
from harness.tasks import REGION

INPUTS = CASES["kafka.Cluster"].inputs(0)


@pytest.fixture
def msk(tasks):
    return tasks.make("kafka.Cluster", **INPUTS)


def brokers(**members):
    return {"brokerNodeGroupInfo": BROKERS | members}


def attempt(msk, **edit):
    [(name, value)] = edit.items()
    msk.inputs |= edit
    return msk.attempt("update", call="brokers", changes={name: {"to": value}})


def test_the_bootstrap_brokers_hold_still(msk):
    msk.converge(numberOfBrokerNodes=12)
    seen = {msk.read()["found"]["fields"]["bootstrapBrokersTls"] for _ in range(5)}
    assert len(only(list(seen)).split(",")) == 3


def test_other_subnets_are_refused_before_any_write(msk, proxy):
    proxy.calls.clear()
    result = attempt(
        msk, **brokers(clientSubnets=["subnet-1", "subnet-2"], instanceType="kafka.t3.small")
    )
    assert "clientSubnets can't be changed" in result["message"]
    assert not proxy.writes


def test_a_volume_may_have_grown_but_can_not_be_shrunk(tasks, proxy):
    msk = tasks.make("kafka.Cluster", **INPUTS | brokers(ebsVolumeSize=1100))
    assert msk.fields["brokerNodeGroupInfo"]["storageInfo"]["ebsStorageInfo"]["volumeSize"] == 1100
    kafka = Cloud(proxy.url).client("kafka", REGION)
    kafka.update_storage(
        ClusterArn=msk.id, CurrentVersion=msk.fields["currentVersion"], VolumeSizeGB=1500
    )
    assert msk.converge() == []
    smaller = brokers(storageInfo={"ebsStorageInfo": {"volumeSize": 900}})
    assert "can't shrink" in attempt(msk, **smaller)["message"]


def test_a_new_version_and_its_configuration_go_together(msk, proxy):
    proxy.calls.clear()
    msk.converge(
        kafkaVersion="4.0.x", configurationInfo={"arn": "arn:aws:kafka:own", "revision": 1}
    )
    assert only(proxy.writes).operation == "UpdateClusterKafkaVersion"


def test_a_failed_operation_gives_its_reason(msk, proxy):
    def fail(_, act):
        reply = act()
        shown = json.loads(reply.body)
        shown["clusterOperationInfo"]["operationState"] = "UPDATE_FAILED"
        shown["clusterOperationInfo"]["errorInfo"] = {"errorCode": "Full", "errorString": "No room"}
        reply.body = json.dumps(shown).encode()
        return reply

    proxy.when("DescribeClusterOperation").do(fail)
    started = attempt(msk, **brokers(instanceType="kafka.t3.small"))
    assert "No room (Full)" in msk.attempt("poll", result=started["result"])["message"]
