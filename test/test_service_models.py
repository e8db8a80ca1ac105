"""Errors, pages, waits and budgets, against botocore's models, paginators and waiters."""

import json
import re
import subprocess
from fnmatch import fnmatchcase

import pytest
from botocore.loaders import Loader

from harness import ROOT
from harness.cloud import service_model
from harness.services import by_kind, by_service
from harness.tasks import KIND_PATHS, kind_file

TABLES = {
    path.name.split(".")[1]: json.loads(path.read_text())["operations"]
    for path in sorted(ROOT.glob("schemas/apis/aws.*.json"))
}
KINDS = {
    kind: file["calls"] for kind in KIND_PATHS if ".aws." in (file := kind_file(kind))["group"]
}
BUDGETS = json.loads((ROOT / "schemas/services/budgets.json").read_text())
FAULTS = ["", "absent", "conflict", "throttled", "not yet", "denied", "invalid", "", "unknown"]
ERRORS = by_service("errors")
WAITERS = by_kind("waiters")


def operations(service):
    return [service_model(service).operation_model(name) for name in TABLES[service]]


def expected_class(service, call, code):
    classes = {each: name for name, codes in ERRORS.get(service, {}).items() for each in codes}
    for entry, name in classes.items():
        if "@" in entry and fnmatchcase(f"{code}@{call}", entry):
            return name
    return classes.get(code, "invalid")


# The models of these two list no errors for the calls in use.
@pytest.mark.parametrize("service", sorted(set(TABLES) - {"ec2", "s3control"}))
def test_every_modelled_error_has_its_class(build, service):
    jobs = [
        {
            "service": service,
            "call": operation.name,
            "code": error.error_code,
            "status": error.metadata.get("error", {}).get("httpStatusCode", 400),
        }
        for operation in operations(service)
        for error in operation.error_shapes
    ]
    lines = "".join(json.dumps(job) + "\n" for job in jobs)
    faults = subprocess.check_output([build / "tools/aws_wire"], input=lines, text=True).split()
    wrong = {
        (job["code"], FAULTS[int(fault)])
        for job, fault in zip(jobs, faults, strict=True)
        if FAULTS[int(fault)] != expected_class(service, job["call"], job["code"])
    }
    assert jobs
    assert wrong == set()


@pytest.mark.parametrize("service", TABLES)
def test_every_call_with_pages_is_followed(service):
    marks = {"nexttoken", "nextmarker", "marker", "istruncated", "truncated", "continuationtoken"}
    for operation in operations(service):
        members = operation.output_shape.members if operation.output_shape else {}
        if marks & {name.lower() for name in members}:
            assert "paging" in TABLES[service][operation.name], operation.name


def steps(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else []:
        yield from steps(inner)


@pytest.mark.parametrize("kind", KINDS)
def test_page_and_batch_sizes_are_legal(kind):
    model = service_model(kind.split(".")[0])
    for step in steps(KINDS[kind]):
        if "call" not in step:
            continue
        members = model.operation_model(step["call"]).input_shape.members
        batch = step.get("batch", {})
        sizes = {name: batch.get("size", 200) for name in batch.get("with", {})}
        sizes |= {name: size for name, size in step.get("with", {}).items() if type(size) is int}
        for name, size in sizes.items():
            limits = members[name].metadata
            # EC2 takes 200 filter values in a request, which its model doesn't say.
            most = limits.get("max", 200 if batch else size)
            assert limits.get("min", 0) <= size <= most, (step["call"], name)


def states_at(shape, path):
    for name in path.replace("[]", "").split("."):
        shape = getattr(shape, "member", shape).members[name]
    return set(shape.enum)


@pytest.mark.parametrize("kind", WAITERS)
def test_an_object_is_ready_only_in_the_state_that_its_waiter_wants(kind):
    service, calls = kind.split(".")[0], KINDS[kind]
    waiters = Loader().load_service_model(service, "waiters-2")["waiters"]
    for waiter in (waiters[name] for name in WAITERS[kind]["waiters"]):
        assert waiter["operation"] == calls["read"]["call"]
        acceptors = [each for each in waiter["acceptors"] if "argument" in each]
        [path] = {each["argument"] for each in acceptors}
        output = service_model(service).operation_model(waiter["operation"]).output_shape
        states = states_at(output, path) | {each["expected"] for each in acceptors}
        not_ready = {
            state
            for sort in ("pending", "failed", "gone")
            for at, listed in calls.get(sort, {}).items()
            if path.endswith(f".{at}")
            for state in listed
        }
        wanted = {each["expected"] for each in acceptors if each["state"] == "success"}
        assert states - not_ready == wanted | (set(WAITERS[kind].get("atRest", [])) & states)


def test_budgets_name_calls_in_use():
    for name, budget in BUDGETS.items():
        if "actions" in budget:
            table = (ROOT / f"schemas/apis/{name}.json").read_text()
            unused = {each for each in budget["actions"] if f'\n"{each}":' not in table}
            assert unused <= {"GetObject"}, name


def test_no_budget_exceeds_a_rate_that_the_model_states():
    stated = r"(\d+|five) (?:times per second|transactions per second|TPS)"
    checked = 0
    for service in TABLES:
        for operation in operations(service):
            if found := re.search(stated, operation.documentation):
                sort = "read" if re.match("Describe|Get|List", operation.name) else "write"
                own = BUDGETS["default"] | BUDGETS.get(f"aws.{service}", {})
                budget = own.get("actions", {}).get(operation.name, own[sort])
                most = 5 if found[1] == "five" else int(found[1])
                assert max(budget["burst"], budget["rate"]) <= most, operation.name
                checked += 1
    assert checked >= 8
