"""Composites whose pipeline calls a function: what is journalled, and what a bad function can't do."""

import itertools
import json
import threading
import uuid

import pytest
import yaml
from confluent_kafka import Producer

from harness.checks import assert_all_ready
from harness.compositions import composition, down, instance, pipeline, template, xrd
from harness.engines import EmbeddedEngine, KafkaEngine
from harness.functions import passing_on
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.refold import condition
from harness.waiting import PATIENCE, wait_until

NAME = "function-team"
TEAM = xrd("XTeam", "Team")
PIPELINE = pipeline("XTeam", NAME, "function-auto-ready")


def unnamed(kind, name, **fields):
    return manifest(kind, "", **fields) | {"metadata": {"annotations": {EXTERNAL_NAME: name}}}


def wanting(request, children, ttl="3600s", status=None, **members):
    desired = {"resources": {name: {"resource": each} for name, each in children.items()}}
    if status:
        desired["composite"] = {"resource": {"status": status}}
    response = passing_on(request, desired=desired, **members)
    response["meta"]["ttl"] = ttl
    return response


def spec_of(request):
    return request["observed"]["composite"]["resource"]["spec"]


def observed(request):
    return request["observed"].get("resources", {})


def members(request, **more):
    children = {name: unnamed("iam.User", name) for name in spec_of(request)["members"]}
    for child in children.values():
        child["spec"]["deletionPolicy"] = spec_of(request).get("policy", "Delete")
    return wanting(request, children, **more)


def team(*names, **more):
    return instance("Team", "one", members=list(names), **more)


def users(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def events(refold, *types):
    every = refold.history()
    return [each for each in every if each["type"] in types or (not types and each.get("resource"))]


def trouble(refold):
    (composite,) = (each for each in refold.resources() if each["kind"] == "XTeam")
    return condition(composite, "Synced").get("message", "")


@pytest.fixture
def function(functions, refold):
    server = functions(NAME, members)
    refold.env["REFOLD_FUNCTIONS"] = server.setting
    return server


def test_a_claim_goes_up_rests_takes_an_edit_and_goes(engine, refold, cloud, functions, tmp_path):
    function = functions(NAME, members)
    flags = function.flags
    if isinstance(engine, KafkaEngine):  # only the worker knows where the function is
        engine.worker_flags, flags = (*engine.worker_flags, *flags), []
    file = tmp_path / "team.yaml"
    file.write_text(yaml.safe_dump_all([TEAM, PIPELINE, team("a", "b")]))
    engine.apply(file, *flags)
    assert users(cloud) == ["a", "b"]
    assert_all_ready(refold, 6)
    assert len(events(refold, "Answered")) <= 3

    before, calls = events(refold), len(function.calls)
    engine.stop()
    refold.run("worker", "--once", *engine.worker_flags, *flags)
    assert len(function.calls) > calls
    assert events(refold) == before

    file.write_text(yaml.safe_dump(team("b", "c")))
    engine.apply(file, *flags)
    assert users(cloud) == ["b", "c"]

    function.stop()
    engine.delete(file, *flags)
    assert users(cloud) == []
    refold.run("replay", "--verify")


def test_only_the_end_of_the_ttl_calls_a_function_at_rest(refold, function, cloud):
    def answer(request):
        return members(request, ttl="1s" if spec_of(request)["members"] == ["b"] else "3600s")

    function.answer = answer
    submit(refold, "apply", TEAM, PIPELINE, team("a"), instance("Team", "two", members=["b"]))
    before = events(refold)
    function.calls.clear()
    worker = refold.start("worker", "--poll", "1s")
    wait_until(lambda: len(function.calls) >= 2, "two TTLs to end")
    assert {spec_of(call)["members"][0] for call in function.calls} == {"b"}
    assert events(refold, "Swept")
    assert events(refold) == before
    function.answer = lambda request: wanting(request, {n: unnamed("iam.User", n) for n in "bc"})
    wait_until(lambda: users(cloud) == ["a", "b", "c"], "the new answer")
    worker.stop()


def test_a_function_without_an_address_fails_at_once(refold):
    run = submit(refold, "apply", TEAM, PIPELINE, team("a"), status=1)
    assert f"--function {NAME}=" in run.stderr + run.stdout


def test_a_function_that_is_down_holds_quietly_and_recovers(refold, function, cloud):
    submit(refold, "apply", TEAM, PIPELINE, team("a"))
    submit(refold, "apply", team("b"), flags=("--no-wait",))
    function.stop()
    worker = refold.start("worker", "--poll", "1h")
    wait_until(lambda: function.address in trouble(refold), "the hold")
    assert {each["why"] for each in events(refold, "Held")} <= {"functionDown", "childHeld"}
    assert users(cloud) == ["a"]
    function.start()
    wait_until(lambda: users(cloud) == ["b"], "the edit")
    worker.stop()


def test_a_slow_function_holds_only_its_own_composite(refold, function, cloud):
    release = threading.Event()

    def answer(request):
        if spec_of(request)["members"] == ["slow"]:
            release.wait()
        return members(request)

    function.answer = answer
    claims = team("slow"), instance("Team", "two", members=["b"])
    submit(refold, "apply", TEAM, PIPELINE, *claims, flags=("--no-wait",))
    worker = refold.start("worker", "--poll", "1h", "--call-timeout", "1s")
    try:
        wait_until(lambda: users(cloud) == ["b"], "the other composite")
        wait_until(
            lambda: sum("slow" in spec_of(c)["members"] for c in function.calls) > 1, "a try"
        )
        held = [each["why"] for each in events(refold, "Held")]
        assert held.count("functionDown") == 1
    finally:
        release.set()
    wait_until(lambda: users(cloud) == ["b", "slow"], "the slow composite")
    worker.stop()


def test_a_fatal_result_changes_nothing_and_a_warning_shows(refold, function, cloud):
    submit(refold, "apply", TEAM, PIPELINE, team("a"))
    function.answer = lambda request: wanting(
        request, {}, results=[{"severity": "SEVERITY_FATAL", "message": f"no {uuid.uuid4()}"}]
    )
    submit(refold, "apply", team("b"), status=1)
    assert NAME in trouble(refold)
    before = events(refold)
    refold.run("worker", "--once", status=None)
    assert events(refold) == before
    assert users(cloud) == ["a"]

    warning = {"severity": "SEVERITY_WARNING", "message": "b is new here"}
    function.answer = lambda request: members(request, results=[warning])
    run = submit(refold, "apply", team("b"))
    assert "b is new here" in run.stderr
    assert users(cloud) == ["b"]


def test_a_function_that_returns_less_loses_no_data(refold, function, cloud):
    function.answer = lambda request: wanting(request, {"q": unnamed("s3.Bucket", "kept")})
    submit(refold, "apply", TEAM, PIPELINE, team())
    function.answer = lambda request: wanting(request, {})
    submit(refold, "apply", team(), status=1)
    assert "refold approve" in trouble(refold)
    assert [each["Name"] for each in cloud.client("s3").list_buckets()["Buckets"]] == ["kept"]
    refold.run("approve", "team", "one")
    assert cloud.client("s3").list_buckets()["Buckets"] == []


@pytest.mark.parametrize("redeployed", [False, True], ids=["edit", "redeployed"])
def test_only_an_edit_may_take_orphan_away(refold, function, redeployed):
    def forgetful(request):
        spec_of(request).pop("policy")
        return members(request)

    submit(refold, "apply", TEAM, PIPELINE, team("a", policy="Orphan"))
    function.answer = forgetful if redeployed else members
    edited = team("a", policy="Orphan", note="x") if redeployed else team("a", policy="Delete")
    submit(refold, "apply", edited, status=int(redeployed))
    if redeployed:
        assert "would lose the policy that keeps its object" in trouble(refold)
        refold.run("approve", "team", "one")
    (user,) = (each for each in refold.resources() if each["kind"] == "User")
    assert user["spec"]["deletionPolicy"] == "Delete"


def test_a_random_value_for_a_new_resource_does_not_void_an_approval(refold, function, cloud):
    def redeployed(request):
        made = observed(request).get("b", {}).get("resource", {})
        tags = made["spec"]["forProvider"]["tags"] if made else {"luck": uuid.uuid4().hex}
        new = unnamed("iam.User", "b", tags={"luck": tags["luck"]})
        return wanting(request, {"a": unnamed("iam.User", "a"), "b": new})

    submit(refold, "apply", TEAM, PIPELINE, team("a", policy="Orphan"))
    function.answer = redeployed
    submit(refold, "apply", team("a", policy="Orphan"), status=1)
    assert "would lose the policy that keeps its object" in trouble(refold)
    before = events(refold)
    refold.run("worker", "--once", status=None)
    quiet = events(refold) == before
    refold.run("approve", "team", "one")
    assert users(cloud) == ["a", "b"]
    assert quiet


def test_a_deletion_waits_for_an_edit_that_no_function_saw(refold, function, cloud):
    submit(refold, "apply", TEAM, PIPELINE, team("a"))
    del refold.env["REFOLD_FUNCTIONS"]
    submit(refold, "apply", team("a", policy="Orphan"), status=1)
    submit(refold, "delete", team(), status=1)
    assert "its deletion waits for an edit" in trouble(refold)
    submit(refold, "delete", team(), flags=tuple(function.flags))
    assert users(cloud) == ["a"]
    assert_all_ready(refold, 2)


@pytest.mark.parametrize("calls", [True, False], ids=["function", "patch"])
def test_a_deletion_waits_for_an_edit_that_cannot_be_rendered(refold, function, cloud, calls):
    entry = template("a", unnamed("iam.User", "a"), down("spec.policy", "spec.deletionPolicy"))
    submit(refold, "apply", TEAM, PIPELINE if calls else composition("XTeam", entry), team("a"))
    submit(refold, "apply", team("a", policy="Orphn"), status=1)
    said = submit(refold, "delete", team(), status=None).stderr
    assert users(cloud) == ["a"]
    assert "may ask to keep it" in said
    submit(refold, "apply", team("a", policy="Orphan"))
    submit(refold, "delete", team())
    assert users(cloud) == ["a"]
    assert_all_ready(refold, 2)


def test_a_pinned_claim_calls_its_function_with_its_own_revision(refold, function, cloud):
    def with_suffix(suffix):
        edited = pipeline("XTeam", NAME, "function-auto-ready")
        given = {"apiVersion": "test.example.org/v1", "kind": "Input", "suffix": suffix}
        edited["spec"]["pipeline"][0]["input"] = given
        return edited

    def answer(request):
        spec = spec_of(request)
        spec["members"] = [name + request["input"]["suffix"] for name in spec["members"]]
        return members(request)

    function.answer, manual = answer, {"compositionUpdatePolicy": "Manual"}
    free = instance("Team", "two", members=["free"])
    submit(refold, "apply", TEAM, with_suffix("1"), team("a", **manual), free)
    submit(refold, "apply", with_suffix("2"), team("a", "b", **manual))
    refold.run("worker", "--once")
    assert users(cloud) == ["a1", "b1", "free2"]
    newest = refold.get("team", "two")["status"]["compositionRevisionRef"]
    submit(refold, "apply", team("a", "b", **manual, compositionRevisionRef=newest))
    assert users(cloud) == ["a2", "b2", "free2"]


def test_a_deletion_waits_for_an_edit_of_a_required_resource(refold, function, cloud):
    def shared(policy):
        names = {"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig"}
        return names, names | {"metadata": {"name": "shared"}, "data": {"policy": policy}}

    def with_shared_policy(request):
        for item in request.get("requiredResources", {}).get("it", {}).get("items", []):
            spec_of(request)["policy"] = item["resource"]["data"]["policy"]
        selector = shared("")[0] | {"matchName": "shared"}
        return members(request, requirements={"resources": {"it": selector}})

    function.answer = with_shared_policy
    submit(refold, "apply", TEAM, PIPELINE, shared("Delete")[1], team("a"))
    del refold.env["REFOLD_FUNCTIONS"]
    submit(refold, "apply", shared("Orphan")[1], flags=("--no-wait",))
    submit(refold, "delete", team(), status=1)
    assert "its deletion waits for an edit" in trouble(refold)
    submit(refold, "delete", team(), flags=tuple(function.flags))
    assert users(cloud) == ["a"]


def random_tag(request):
    return wanting(request, {"a": unnamed("iam.User", "a", tags={"luck": uuid.uuid4().hex})})


def counter(request):
    count = request["observed"]["composite"]["resource"].get("status", {}).get("count", 0)
    return wanting(request, {}, status={"count": count + 1})


def new_names(request):
    name = uuid.uuid4().hex
    return wanting(request, {name: unnamed("iam.User", name)})


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        (random_tag, "spec.forProvider.tags.luck of resource a"),
        (counter, "status.count of the composite"),
        (new_names, "the list of resources"),
    ],
    ids=["random", "counter", "names"],
)
def test_output_that_never_settles_is_held_and_named(refold, function, answer, named):
    function.answer = answer
    submit(refold, "apply", TEAM, PIPELINE, team(), status=1)
    assert named in trouble(refold)
    answers = events(refold, "Answered")
    assert len(answers) < 20
    refold.run("worker", "--once", status=None)
    assert events(refold, "Answered") == answers


def test_a_long_bring_up_is_not_held(refold, function, cloud):
    def chain(request):
        made = [each["resource"].get("status", {}) for each in observed(request).values()]
        done = sum("arn" in each.get("atProvider", {}) for each in made)
        children = {f"u{i}": unnamed("iam.User", f"u{i}") for i in range(min(done + 1, 16))}
        return wanting(request, children, status={"done": done})

    function.answer = chain
    submit(refold, "apply", TEAM, PIPELINE, team())
    assert len(users(cloud)) == 16


@pytest.mark.sampled(2)
@pytest.mark.parametrize("delay", [None, 0, 0.005, 0.02], ids=lambda delay: f"after-{delay}")
@pytest.mark.parametrize("nth", [1, 2, 3])
def test_a_crash_around_a_call_makes_nothing_twice(refold, function, cloud, tmp_path, nth, delay):
    engine, calls, killers = EmbeddedEngine(refold), itertools.count(1), []

    def answer(request):
        children = {}
        for entry in "ab":
            made = observed(request).get(entry, {}).get("resource", {}).get("metadata", {})
            name = made.get("name", f"{entry}-{uuid.uuid4().hex}")
            children[entry] = manifest("iam.User", name)
        if next(calls) == nth:
            killers.append(threading.Timer(delay or 0, engine.kill))
            killers[0].start()
            if delay is None:  # before the reply
                killers[0].join()
        return wanting(request, children)

    function.answer = answer
    file = tmp_path / "team.yaml"
    file.write_text(yaml.safe_dump_all([TEAM, PIPELINE, team()]))
    engine.apply(file)
    killers[0].join()
    made = sorted(each["metadata"]["name"] for each in refold.resources() if each["kind"] == "User")
    assert [name[0] for name in made] == ["a", "b"]
    assert users(cloud) == made
    engine.delete(file)
    assert users(cloud) == []


def test_two_requests_from_one_state_make_one_child(fleet, refold):
    """As when a worker dies after asking for a child, and its successor gets another name."""
    fleet.worker()
    submit(refold, "apply", TEAM, PIPELINE, instance("XTeam", "one"), status=1)
    _, _, servers, prefix = refold.log.split("/")
    producer = Producer({"bootstrap.servers": servers})
    headers = {
        "refold-parent": "xteam.test.example.org/one",
        "refold-composition": "composition.apiextensions.crossplane.io/xteam",
        "refold-seen": "3",
    }
    for name in ("first", "second"):
        producer.produce(
            f"{prefix}.desired", json.dumps(manifest("iam.User", name)), headers=headers
        )
    assert producer.flush(PATIENCE) == 0
    submit(refold, "apply", TEAM)
    made = [each["metadata"]["name"] for each in refold.resources() if each["kind"] == "User"]
    assert made == ["first"]


def test_a_failure_with_ever_new_conditions_comes_to_rest(refold, function):
    def answer(request):
        unique = {"type": "Luck", "status": "STATUS_CONDITION_FALSE", "reason": uuid.uuid4().hex}
        fatal = {"severity": "SEVERITY_FATAL", "message": "no luck"}
        return passing_on(request, conditions=[unique], results=[fatal])

    function.answer = answer
    submit(refold, "apply", TEAM, PIPELINE, team(), status=1)
    assert "no luck" in trouble(refold)
    assert len(function.calls) < 10
