"""How long commands and updates wait, with the default windows on a clock that skips sleeps."""

from datetime import timedelta

import pytest

from harness.compositions import instance, pipeline, xrd
from harness.lag import FastClock
from harness.manifests import manifest, submit
from harness.ports import HOST, free_port

MINUTE = 60


@pytest.fixture
def clock(refold, proxy):
    del refold.env["REFOLD_VISIBILITY_WINDOW"]
    refold.env["REFOLD_CALL_TIMEOUT"] = "20m"
    proxy.max_skew = timedelta(days=1)
    return FastClock(refold)


def queue(**fields):
    return manifest("sqs.Queue", "jobs", **fields)


def until(clock, seconds, operation):
    end = clock.now() + seconds
    return lambda call: call.operation == operation and clock.now() < end


@pytest.mark.parametrize("operation", ["CreateUser", "GetUser"])
def test_apply_outlasts_a_passing_error_and_says_why_it_waits(refold, proxy, clock, operation):
    proxy.when(until(clock, 3 * MINUTE, operation), times=None).throttle()
    said = submit(refold, "apply", manifest("iam.User", "u"), flags=("--timeout", "10m")).stderr
    reminders = [line for line in said.splitlines() if "still waiting after" in line]
    assert len(reminders) >= 2 and all("Rate exceeded" in line for line in reminders[:2])


def test_apply_gives_up_on_a_passing_error_at_its_time_out(refold, proxy, clock):
    proxy.when("CreateUser", times=None).throttle()
    began = clock.now()
    run = submit(refold, "apply", manifest("iam.User", "u"), flags=("--timeout", "3m"), status=1)
    assert clock.now() - began >= 3 * MINUTE
    assert "pending" in run.stdout and "Rate exceeded" in run.stderr
    assert "1 stuck" in refold.run("status", status=None).stdout


def test_a_final_refusal_ends_the_wait(refold, proxy, clock):
    proxy.when("CreateUser", times=None).fail("AccessDenied", "No.", 403)
    run = submit(refold, "apply", manifest("iam.User", "u"), flags=("--timeout", "1h"), status=1)
    assert "stuck" in run.stdout and len(proxy.writes) == 2  # with and without tags


@pytest.mark.parametrize(("field", "lag"), [("delaySeconds", 50), ("messageRetentionSeconds", 800)])
def test_an_update_gets_its_time_to_show(refold, proxy, clock, field, lag):
    """A queue's retention period has a longer time than its other fields."""
    before = []

    def keep(_, act):
        before.append(act())
        return before[-1]

    keeping = proxy.when("GetQueueAttributes", times=None).do(keep)
    submit(refold, "apply", queue(**{field: 300}), flags=("--timeout", "1h"))
    keeping.cancel()
    lagging = proxy.when(until(clock, lag, "GetQueueAttributes"), times=None)
    lagging.do(lambda *_: before[-1])
    submit(refold, "apply", queue(**{field: 600}), flags=("--timeout", "1h"))
    assert len(proxy.calls_to("SetQueueAttributes")) == 1
    assert 3 < len(lagging.hits) < 100


def test_lifecycle_rules_get_longer_to_show_than_a_new_bucket(refold, proxy, cloud, clock):
    def rules(days):
        rule = {"id": "r", "status": "Enabled", "expiration": {"days": days}}
        return manifest("s3.BucketLifecycleConfiguration", "x", bucket="files", rule=[rule])

    def as_before(_, act):
        reply = act()
        reply.body = reply.body.replace(b"<Days>9<", b"<Days>3<")
        return reply

    cloud.client("s3").create_bucket(Bucket="files")
    submit(refold, "apply", rules(3), flags=("--timeout", "1h"))
    proxy.when(until(clock, 170, "GetBucketLifecycleConfiguration"), times=None).do(as_before)
    submit(refold, "apply", rules(9), flags=("--timeout", "1h"))
    assert len(proxy.writes) == 2


@pytest.mark.parametrize("forgot_the_flag", [False, True])
def test_apply_waits_until_its_timeout_for_a_function_that_is_down(refold, clock, forgot_the_flag):
    manifests = xrd("XTeam", "Team"), pipeline("XTeam", "function-team"), instance("Team", "one")
    if forgot_the_flag:
        submit(refold, "apply", *manifests, status=1)
    flags = ("--function", f"function-team={HOST}:{free_port()}", "--timeout", "3m")
    run = submit(refold, "apply", *manifests, flags=flags, status=1)
    assert "timed out after 3m" in run.stderr
