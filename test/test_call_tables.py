"""The AWS kinds' call tables against botocore's models, including calls that moto lacks."""

import re

import pytest

from harness.cloud import service_model
from harness.tasks import KIND_PATHS, kind_file

KINDS = [kind for kind in KIND_PATHS if ".aws." in kind_file(kind)["group"]]
KEYS = {
    "calls": "code id target locator birth made tags create read also extras status pending gone "
    "failed reasons updates delete camelCase encodesPolicies",
    "create": "call with id blocked overwrites",
    "read": "call with byKey filters pageSize items within lift batch",
    "batch": "by member with size",
    "also": "call with for empty batch justTags",
    "extras": "call with at",
    "updates": "call with clear blocked",
    "delete": "call with blocked first users",
    "users": "unless list with onePage items only except id alias name what interfaces idle",
    "first": "when list items unless call each",
    "blocked": "code advice passes",
    "tags": "type member read create map key value keys set remove with listed most",
}


def steps(name, step):
    """The step and all those inside it, each with the name of its sort."""
    yield name, step
    for key, inner in step.items():
        if key in KEYS and not isinstance(inner, str | bool):
            named = inner.values() if key in ("extras", "updates") else [inner]
            for each in inner if isinstance(inner, list) else named:
                yield from steps(key, each)


def has_path(shape, path):
    """Whatever the case of a member's first letter."""
    for name in re.sub(r"\[(\d+|\*)\]", "", path).split("."):
        shape = getattr(shape, "member", shape)
        if shape.type_name == "map":
            return True
        shape = shape.members.get(name) or shape.members.get(name[0].upper() + name[1:])
        if not shape:
            return False
    return True


def member(name, field, use):
    mapping = field.get("aws", name)
    return mapping.get(use, mapping.get("member", name)) if isinstance(mapping, dict) else mapping


def check_listing(operation, step):
    assert set(step.get("with", {})) <= set(operation.input_shape.members)
    named = [step[key] for key in ("id", "name") if step.get(key, ".") != "."]
    for items in [step["items"]] if isinstance(step["items"], str) else step["items"]:
        assert has_path(operation.output_shape, items), items
        for path in [*named, *step.get("only", {}), *step.get("except", {})]:
            assert has_path(operation.output_shape, f"{items}.{path}"), path


@pytest.mark.parametrize("kind", KINDS)
def test_steps_have_known_keys_and_members(kind):
    model = service_model(kind.split(".")[0])
    for sort, step in steps("calls", kind_file(kind)["calls"]):
        assert set(step) <= set(KEYS[sort].split())
        if sort == "users" and "list" in step:
            check_listing(model.operation_model(step["list"]), step)
        if "call" in step:
            operation = model.operation_model(step["call"])
            for key in ("with", "byKey", "each"):
                assert set(step.get(key, {})) <= set(operation.input_shape.members)
            if "list" in step:
                operation = model.operation_model(step["list"])
            for key in ("id", "at", "items"):
                paths = step.get(key, [])
                for path in [paths] if isinstance(paths, str) else paths:
                    assert has_path(operation.output_shape, path), path


@pytest.mark.parametrize("kind", KINDS)
def test_each_field_has_a_member_in_its_calls(kind):
    file, model = kind_file(kind), service_model(kind.split(".")[0])
    calls = file["calls"]
    for name, field in file["fields"].items():
        if field.get("local") or field.get("internal") or field.get("means") == "tags":
            continue
        assert "update" in field or field.get("immutable"), f"no edit of {name} could converge"
        update = calls.get("updates", {}).get(field.get("update"))
        assert update or "update" not in field or "hooks" in calls, f"nothing updates {name}"
        create = None if field.get("afterCreate") else calls.get("create")
        for use, step in (("create", create), ("update", update)):
            if step and (path := member(name, field, use)) not in (False, "."):
                assert has_path(model.operation_model(step["call"]).input_shape, path), (use, name)
