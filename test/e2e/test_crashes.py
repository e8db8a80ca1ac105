"""Whatever happens at any write, the network ends with exactly one of each object, unaided."""

import pytest

from harness.checks import assert_writes_were_intended
from harness.refold import CALL_TIMEOUT, VISIBILITY_WINDOW
from harness.scenarios import (
    NETWORK,
    SHOP,
    check_network,
    check_no_network,
    check_no_shop,
    check_shop,
)

CREATES = [
    "CreateVpc",
    "CreateSubnet",
    "CreateSubnetCidrReservation",
    "CreateSecurityGroup",
    "RevokeSecurityGroupEgress",
    "AuthorizeSecurityGroupIngress",
    "CreateNetworkAcl",
    "CreateNetworkAclEntry",
]
DELETES = [
    "DeleteNetworkAclEntry",
    "DeleteNetworkAcl",
    "RevokeSecurityGroupIngress",
    "DeleteSecurityGroup",
    "DeleteSubnetCidrReservation",
    "DeleteSubnet",
    "DeleteVpc",
]
WRITES = CREATES + DELETES


@pytest.fixture
def survive(engine, refold, cloud, proxy):
    """Creates and deletes the network, which must set off the rule."""

    def run(rule=None):
        engine.apply(NETWORK)
        check_network(cloud, refold)
        engine.delete(NETWORK)
        check_no_network(cloud, refold)
        assert rule is None or rule.hits
        assert_writes_were_intended(refold, proxy)

    return run


@pytest.mark.parametrize("engine", ["embedded"], indirect=True)
@pytest.mark.parametrize("corrected", [True, False], ids=["proxy", "moto"])
def test_the_lists_above_hold_every_write(survive, proxy, corrected):
    if not corrected:
        proxy.leave_moto_uncorrected()
    survive()
    assert sorted(call.operation for call in proxy.writes) == sorted(WRITES)


@pytest.mark.sampled(1)
@pytest.mark.parametrize("write", WRITES)
def test_killed_before(survive, engine, proxy, write):
    survive(proxy.when(write).drop_request(engine.kill))
    assert engine.kills == 1


@pytest.mark.sampled(1)
@pytest.mark.parametrize("write", WRITES)
def test_killed_after(survive, engine, proxy, write):
    survive(proxy.when(write).drop_reply(engine.kill))
    assert engine.kills == 1


@pytest.mark.sampled(1)
@pytest.mark.parametrize("write", WRITES)
def test_reply_dropped(survive, proxy, write):
    survive(proxy.when(write).drop_reply())


@pytest.mark.sampled(1)
@pytest.mark.parametrize("write", WRITES)
def test_reply_dropped_on_plain_moto(survive, proxy, write):
    proxy.leave_moto_uncorrected()
    survive(proxy.when(write).drop_reply())


@pytest.mark.sampled(2)
@pytest.mark.parametrize("after_acting", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("write", WRITES)
def test_server_error(survive, proxy, write, after_acting):
    survive(proxy.when(write).server_error(after_acting=after_acting))


@pytest.mark.sampled(1)
@pytest.mark.parametrize("write", ["CreateVpc", "CreateSubnet", "DeleteSubnet"])
def test_reply_later_than_the_deadline(survive, proxy, write):
    survive(proxy.when(write).delay(CALL_TIMEOUT + VISIBILITY_WINDOW + 1))


@pytest.mark.sampled(1)
def test_every_operation_is_throttled_at_first(survive, proxy):
    reads = ["GetCallerIdentity", "DescribeVpcs", "DescribeSubnets", "DescribeNetworkAcls"]
    rules = [proxy.when(operation).throttle() for operation in [*WRITES, *reads]]
    survive()
    assert all(rule.hits for rule in rules)
    assert sorted(call.operation for call in proxy.writes if call.status == 200) == sorted(WRITES)


@pytest.mark.sampled(2)
@pytest.mark.parametrize("lost", [None, "CreateVpc", "CreateSubnet", "CreateNetworkAcl"])
def test_new_objects_stay_unseen_for_a_while(survive, refold, proxy, lost):
    refold.env["REFOLD_VISIBILITY_WINDOW"] = "30s"
    proxy.hide_new_objects(1.5)
    survive(proxy.when(lost).drop_reply() if lost else None)
    assert len(proxy.calls_to("CreateVpc")) == 1


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    "write",
    [
        "CreateBucket",
        "PutObject",
        "CreateRepository",
        "CreateRole",
        "CreatePolicy",
        "AttachRolePolicy",
        "DetachRolePolicy",
        "DeletePolicy",
        "DeleteObject",
        "DeleteBucket",
    ],
)
def test_named_objects_survive_a_kill_too(engine, refold, cloud, proxy, write):
    proxy.when(write).drop_reply(engine.kill)
    engine.apply(SHOP)
    check_shop(cloud)
    engine.delete(SHOP)
    check_no_shop(cloud)
    assert engine.kills == 1
    assert_writes_were_intended(refold, proxy)
