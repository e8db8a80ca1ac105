"""Budgets, and who waits for whom. The limiter's arithmetic is in test/unit/cloud_limiter.c."""

import threading
from datetime import datetime

import pytest

from harness.manifests import manifest, submit
from harness.waiting import wait_until


@pytest.fixture
def freed(proxy):
    """What held calls wait for. It is set before the proxy stops."""
    event = threading.Event()
    yield event
    event.set()


def vpc(name, **fields):
    return manifest("ec2.VPC", name, cidrBlock="10.0.0.0/16", **fields)


def events(refold, kind):
    return [event for event in refold.history() if event["type"] == kind]


def test_writes_wait_for_their_budget_before_their_intents(refold, proxy):
    refold.env["REFOLD_RATE_LIMIT"] = "on"
    subnet = manifest("ec2.Subnet", "s", vpcIdRef={"name": "v"}, cidrBlock="10.0.0.0/20")
    reservations = [
        manifest(
            "ec2.SubnetCidrReservation",
            f"r{i}",
            subnetIdRef={"name": "s"},
            cidrBlock=f"10.0.{i + 1}.0/28",
            reservationType="explicit",
        )
        for i in range(8)
    ]
    submit(refold, "apply", vpc("v"), subnet, *reservations)

    intents = [each for each in events(refold, "Intended") if "reservation" in each["resource"]]
    times = sorted(datetime.fromisoformat(each["time"]).timestamp() for each in intents)
    assert len(times) == len(proxy.calls_to("CreateSubnetCidrReservation")) == 8
    assert times[-1] - times[0] >= 2.9  # five at once, then one a second
    assert events(refold, "Retried") == []


def test_a_region_that_hangs_holds_up_no_other(refold, proxy, freed):
    refold.env |= {"REFOLD_CALL_TIMEOUT": "5m", "REFOLD_MAX_CALLS": "8"}
    proxy.when(lambda call: call.mutating and call.region == "eu-north-1", times=None).drop_request(
        freed.wait
    )
    stuck = [vpc(f"stuck-{i}", region="eu-north-1") for i in range(300)]
    submit(refold, "apply", *stuck, flags=("--no-wait",))
    worker = refold.start("worker")
    wait_until(lambda: len(proxy.calls_to("CreateVpc")) == 4, "the region's share of the calls")

    submit(refold, "apply", vpc("free"))
    assert sum("stuck" in each["resource"] for each in events(refold, "Intended")) == 4
    worker.kill()


def test_more_resources_than_the_concurrency_limit_are_all_reconciled(refold, proxy):
    proxy.when("GetUser", times=None).fail("AccessDenied", "No.", 403)
    submit(refold, "apply", *[manifest("iam.User", f"u{i}") for i in range(300)], status=1)
    assert len({call.params["UserName"] for call in proxy.calls_to("GetUser")}) == 300


def test_a_sweep_shares_its_reads_and_a_change_overtakes_it(refold, proxy, freed):
    refold.env |= {"REFOLD_CALL_TIMEOUT": "5m", "REFOLD_RATE_LIMIT": "on"}
    submit(refold, "apply", *[vpc(f"v{i}") for i in range(6)])
    proxy.calls.clear()
    proxy.when("DescribeVpcs").hold_request(freed.wait)
    worker = refold.start("worker", "--poll", "1h")
    [read] = wait_until(lambda: proxy.calls_to("DescribeVpcs"), "the sweep's read")
    assert len(read.values(r"Filter\.1\.Value\.\d+")) == 6

    submit(refold, "apply", vpc("v3", tags={"team": "blue"}))
    assert [call.operation for call in proxy.writes] == ["CreateTags"]
    assert read.status is None

    freed.set()
    [swept] = wait_until(lambda: events(refold, "Swept"), "the sweep's end")
    assert (swept["checked"], swept["drifted"], swept["failed"]) == (6, 0, 0)
    worker.stop()
