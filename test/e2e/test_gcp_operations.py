"""Long-running operations, in both of Google's shapes, with Network and the kinds of test/catalog."""

from dataclasses import dataclass

import pytest
import yaml

from harness.checks import assert_all_ready, clear_line, only
from harness.gcp import PROJECT, refusal
from harness.gcp_manifests import resource
from harness.gcp_operations import Compute, LongRunning, Workflows
from harness.manifests import submit
from harness.refold import condition
from harness.waiting import wait_until

VERBS = ["create", "update", "delete"]
REASON = "The widget is\nout of range."


@dataclass
class Subject:
    """A test kind, one of its fields with two values, and its service in the fake."""

    service: LongRunning
    group: str
    kind: str
    field: str
    values: tuple

    def manifest(self, n=0):
        made = resource(self.kind, "thing", project=PROJECT, **{self.field: self.values[n]})
        return made | {"apiVersion": f"{self.group}.gcp.upbound.io/v1beta1"}

    def in_cloud(self):
        return [each[self.field] for each in self.service.objects.values()]

    def after(self, verb):
        """What in_cloud() gives once the verb has worked."""
        return {"create": [self.values[0]], "update": [self.values[1]], "delete": []}[verb]


@pytest.fixture
def endpoint():
    """These tests need no AWS, so they start no moto."""
    return "http://127.0.0.1:1"


@pytest.fixture(params=["workflows", "compute"])
def it(request, build, refold, gcp):
    refold.binary = (build / "catalogs/test/refold").resolve()
    subject = {
        "workflows": Subject(Workflows(), "workflows", "Workflow", "description", ("a", "b")),
        "compute": Subject(Compute(), "compute", "Network", "mtu", (1460, 1500)),
    }[request.param]
    gcp.services[subject.group] = subject.service
    gcp.resources += subject.service.RESOURCES
    return subject


def prepare(refold, gcp, it, verb):
    """Makes the object if the verb needs one. Gives the command and manifest for the verb."""
    if verb != "create":
        submit(refold, "apply", it.manifest())
        gcp.calls.clear()
        it.service.operations.clear()
    return "delete" if verb == "delete" else "apply", it.manifest(verb == "update")


def crash_while_polling(refold, it, command, manifest):
    """Gives the operation, which is still running."""
    it.service.advance = lambda _: None
    process = refold.start(command, "-f", "-", stdin=yaml.safe_dump(manifest))
    operations = it.service.operations
    wait_until(lambda: operations and operations[0].polls > 2, "three polls")
    process.kill()
    return only(operations)


def assert_worked(refold, gcp, it, verb, writes=1):
    assert it.in_cloud() == it.after(verb)
    assert len(gcp.writes) == writes
    assert_all_ready(refold, int(verb != "delete"))


def test_each_write_is_sent_once_and_polled_until_it_ends(refold, gcp, it):
    for verb, n in (("create", 0), ("update", 1), ("delete", 1)):
        gcp.calls.clear()
        submit(refold, "delete" if verb == "delete" else "apply", it.manifest(n))
        assert_worked(refold, gcp, it, verb)
        refold.run("worker", "--once")
        assert (len(gcp.writes), it.service.operations[-1].polls) == (1, 2)
    history = refold.run("history").stdout
    assert all(f"started the operation {each.name}" in history for each in it.service.operations)
    assert "unknown" not in history


@pytest.mark.parametrize("verb", VERBS)
def test_polling_goes_on_after_a_crash(refold, gcp, it, verb):
    operation = crash_while_polling(refold, it, *prepare(refold, gcp, it, verb))
    ready, synced = (condition(only(refold.resources()), name) for name in ("Ready", "Synced"))
    assert (ready["status"], synced["status"]) == ("False", "True")
    assert "operation" in ready["message"]

    polls = operation.polls
    it.service.advance = lambda _: operation.polls > polls + 1 and it.service.succeed(operation)
    refold.run("worker", "--once")
    assert_worked(refold, gcp, it, verb)


@pytest.mark.parametrize("verb", VERBS)
def test_a_failure_is_one_line_and_backs_off(refold, gcp, it, verb):
    command, manifest = prepare(refold, gcp, it, verb)
    before = it.in_cloud()
    it.service.advance = lambda operation: it.service.fail(operation, REASON)
    line = ": the operation failed: The widget is out of range (INVALID_ARGUMENT); correct the"
    assert line in clear_line(submit(refold, command, manifest, status=1), "widget")
    assert line in condition(only(refold.resources()), "Synced")["message"]
    assert (it.in_cloud(), len(gcp.writes)) == (before, 1)
    # A refusal closes the intent, and the engine's back-off starts from it.
    last = [event for event in refold.history() if event["type"] == "Responded"][-1]
    assert (last["outcome"], last["fault"]) == ("refused", "invalid")

    it.service.advance = it.service.succeed
    submit(refold, command, manifest)
    assert_worked(refold, gcp, it, verb, writes=2)


@pytest.mark.parametrize("it", ["compute"], indirect=True)
def test_a_worker_waits_before_it_repeats_a_failed_write(refold, gcp, it):
    def fail_once(operation):
        it.service.advance = it.service.succeed
        it.service.fail(operation, REASON)

    it.service.advance = fail_once
    submit(refold, "apply", it.manifest(), status=1)
    refold.skip(30)  # a plain refusal would be retried by now
    worker = refold.start("worker")
    wait_until(lambda: any(each["type"] == "Swept" for each in refold.history()), "a sweep")
    worker.stop()
    assert len(gcp.writes) == 1
    refold.skip(50)
    worker = refold.start("worker")
    wait_until(it.in_cloud, "the second create")
    worker.stop()


@pytest.mark.sampled(4)
@pytest.mark.parametrize("worked", [True, False])
@pytest.mark.parametrize("verb", VERBS)
def test_an_expired_operation_is_settled_by_reading_the_object(refold, gcp, it, verb, worked):
    refold.env["REFOLD_CALL_TIMEOUT"] = "2s"
    operation = crash_while_polling(refold, it, *prepare(refold, gcp, it, verb))
    it.service.advance = it.service.succeed
    if worked:
        it.service.succeed(operation)
    operation.done = True
    it.service.expired.add(operation.name)
    if (it.kind, verb, worked) == ("Network", "create", True):  # no label shows whose it is
        clear_line(refold.run("worker", "--once", status=1), "refold approve")
        refold.run("approve", "Network", "thing")
    refold.run("worker", "--once")
    assert_worked(refold, gcp, it, verb, writes=1 if worked else 2)
    replies = [each for each in refold.history() if "no longer knows" in each.get("message", "")]
    assert only(replies)["outcome"] == "unknown"


@pytest.mark.parametrize("it", ["workflows"], indirect=True)
def test_what_a_failed_create_leaves_behind_is_not_lost(refold, gcp, it):
    def fail_halfway(operation):
        operation.take_effect()
        only(list(it.service.objects.values()))["state"] = "UNAVAILABLE"
        it.service.fail(operation, REASON)

    it.service.advance = fail_halfway
    line = clear_line(submit(refold, "apply", it.manifest(), status=1), "UNAVAILABLE")
    synced = condition(only(refold.resources()), "Synced")["message"]
    for shown in (line, synced, refold.run("history").stdout):
        assert "The widget is out of range" in shown
    it.service.advance = it.service.succeed
    submit(refold, "delete", it.manifest())
    assert_worked(refold, gcp, it, "delete", writes=2)


@pytest.mark.parametrize("it", ["workflows"], indirect=True)
def test_a_failed_create_is_shown_even_if_its_object_looks_ready(refold, it):
    def fail_late(operation):
        operation.take_effect()
        it.service.fail(operation, REASON)

    it.service.advance = fail_late
    submit(refold, "apply", it.manifest())
    assert "out of range" in only(refold.resources())["status"]["atProvider"]["createFailure"]


@pytest.mark.parametrize("it", ["workflows"], indirect=True)
@pytest.mark.parametrize("at_once", [False, True])
def test_a_creates_id_and_secret_come_from_its_operations_response(refold, it, at_once):
    it.service.at_once = at_once
    submit(
        refold,
        "apply",
        it.manifest()
        | {"kind": "GeneratedWorkflow", "spec": {"forProvider": {"project": PROJECT}}},
    )
    shown = only(refold.resources())["status"]["atProvider"]
    assert shown["id"] == only(list(it.service.objects))
    assert "revision" in shown
    assert "shown-only-once" not in str(refold.history())


@pytest.mark.parametrize("it", ["compute"], indirect=True)
@pytest.mark.parametrize("ends", [False, True])
def test_a_plan_during_an_operation_writes_nothing(refold, gcp, it, ends):
    operation = crash_while_polling(refold, it, "apply", it.manifest())
    if ends:
        it.service.succeed(operation)
    events = len(refold.history())
    plan = refold.run("plan", "-f", "-", stdin=yaml.safe_dump(it.manifest(1)))
    assert ("1460 -> 1500" if ends else "still changing") in plan.stdout
    assert (len(gcp.writes), len(refold.history())) == (1, events)


@pytest.mark.parametrize("it", ["workflows"], indirect=True)
@pytest.mark.parametrize("at_once", [False, True])
def test_a_services_error_rule_gives_the_way_out(refold, gcp, it, at_once):
    def refuse(call):
        if at_once and call.writes:
            raise refusal(400, "It is still in use")

    gcp.before = refuse
    it.service.advance = lambda operation: it.service.fail(operation, "It is still in use")
    clear_line(submit(refold, "apply", it.manifest(), status=1), "in use .*; ask its user")
    assert [event["fault"] for event in refold.history() if "fault" in event][-1] == "denied"


def test_a_deletion_waits_for_the_running_create(refold, gcp, it):
    crash_while_polling(refold, it, "apply", it.manifest())
    it.service.advance = it.service.succeed
    submit(refold, "delete", it.manifest())
    assert_worked(refold, gcp, it, "delete", writes=2)


def test_a_denied_poll_is_shown_and_sends_nothing_again(refold, gcp, it):
    def deny(call):
        if "operation-" in call.item:
            raise refusal(403, "Permission to get operations denied")

    gcp.before = deny
    clear_line(submit(refold, "apply", it.manifest(), status=1), "get operations denied")
    gcp.before = lambda _: None
    submit(refold, "apply", it.manifest())
    assert_worked(refold, gcp, it, "create")


@pytest.mark.parametrize("it", ["compute"], indirect=True)
def test_a_failed_poll_is_no_longer_shown_once_polls_work_again(refold, gcp, it):
    def deny_once(call):
        if "operation-" in call.item:
            gcp.before = lambda _: None
            raise refusal(403, "Permission to get operations denied")

    gcp.before = deny_once
    it.service.advance = lambda _: None
    submit(refold, "apply", it.manifest(), status=1)
    worker = refold.start("worker")
    wait_until(lambda: it.service.operations[0].polls > 2, "three polls")
    worker.stop()
    assert condition(only(refold.resources()), "Synced")["status"] == "True"
    assert refold.run("history").stdout.count("started the operation") == 1

    it.service.advance = it.service.succeed
    refold.run("worker", "--once")
    assert_worked(refold, gcp, it, "create")


@pytest.mark.parametrize("it", ["workflows"], indirect=True)
def test_kafka_hands_the_polling_to_another_worker(refold, gcp, it, fleet):
    it.service.advance = lambda _: None
    fleet.worker()
    submit(refold, "apply", it.manifest(), flags=("--no-wait",))
    wait_until(lambda: it.service.operations and it.service.operations[0].polls > 1, "two polls")
    fleet.stop()
    it.service.advance = it.service.succeed
    fleet.worker()
    submit(refold, "apply", it.manifest())
    assert_worked(refold, gcp, it, "create")


def test_the_test_kinds_are_not_shipped(refold):
    assert "workflows" not in refold.run("kinds", "-o", "name").stdout
