"""Checks a request against botocore's model of its operation, as AWS's front end does.

moto ignores members that it doesn't know, and checks few limits.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl
from xml.etree import ElementTree

from harness.proxy.calls import Call, operation_model
from harness.proxy.replies import Reply, error

NUMBERS = {"integer": int, "long": int, "float": float, "double": float}
JSON_TYPES = {"structure": dict, "map": dict, "list": list, "boolean": bool, "string": str}
JSON_TYPES |= {"integer": int, "long": int, "float": int | float, "double": int | float}
# S3 Control takes a bucket's ARN, which has no region, though its model's pattern excludes that.
UNENFORCED_PATTERNS = {"S3ResourceArn"}


@dataclass(frozen=True)
class Violation:
    text: str
    of_form: bool  # an unknown member or a wrong type, which no value in a manifest can excuse


def violations(call: Call) -> list[Violation]:
    operation = operation_model(call)
    if not operation:
        return [Violation(f"{call.method} {call.target} is no operation", True)]
    shape = operation.input_shape
    return list(_check(shape, _decode(call, shape), call.operation)) if shape else []


def refusal(call: Call, violation: Violation) -> Reply:
    codes = {"ec2": "InvalidParameterValue", "query": "ValidationError", "rest-xml": "InvalidInput"}
    return error(call, codes.get(call.protocol, "ValidationException"), violation.text)


def _check(shape: Any, value: Any, path: str) -> Iterator[Violation]:
    """`value` is as in JSON, with botocore's names for members."""
    if getattr(shape, "is_document_type", False):
        return
    if not isinstance(value, JSON_TYPES.get(shape.type_name, object)):
        yield Violation(f"{path} is not a {shape.type_name}", True)
        return
    yield from (Violation(f"{path} {text}", False) for text in _broken_limits(shape, value))
    if shape.type_name == "structure":
        given = {name: member for name, member in value.items() if member is not None}
        for name in set(shape.required_members) - given.keys():
            yield Violation(f"{path}.{name} is required", False)
        for name, member in given.items():
            if name in shape.members:
                yield from _check(shape.members[name], member, f"{path}.{name}")
            else:
                yield Violation(f"{path} has no member {name}", True)
    elif shape.type_name == "list":
        for index, item in enumerate(value):
            yield from _check(shape.member, item, f"{path}[{index}]")
    elif shape.type_name == "map":
        for key, item in value.items():
            yield from _check(shape.key, key, f"{path}'s key")
            yield from _check(shape.value, item, f"{path}.{key}")


def _broken_limits(shape: Any, value: Any) -> Iterator[str]:
    limits = shape.metadata
    if shape.type_name in (*NUMBERS, "string", "list", "map"):
        size = value if shape.type_name in NUMBERS else len(value)
        if not limits.get("min", size) <= size <= limits.get("max", size):
            yield f"must measure {limits.get('min', 0)} to {limits.get('max', 'any')}, not {size}"
    if shape.type_name == "string":
        # EC2 adds instance types all the time, and has an error of its own for an unknown one.
        if shape.name != "InstanceType" and value not in limits.get("enum", [value]):
            yield f"must be one of the model's values, not {value!r}"
        with suppress(re.error):  # Java has classes that Python lacks
            enforced = "pattern" in limits and shape.name not in UNENFORCED_PATTERNS
            if enforced and not re.fullmatch(limits["pattern"], value):
                yield f"must match {limits['pattern']}"


def _decode(call: Call, shape: Any) -> Any:
    if call.protocol == "json":
        return call.params
    if call.protocol in ("query", "ec2"):
        form = {key: text for key, text in call.params.items() if key not in ("Action", "Version")}
        return _from_form(shape, _nested(form), call.protocol == "ec2")
    return _from_rest(call, shape)


def _from_text(shape: Any, text: Any) -> Any:
    """What can't be converted stays as it is, for _check to report."""
    with suppress(ValueError, KeyError, TypeError):
        if shape.type_name == "boolean":
            return {"true": True, "false": False}[text]
        if shape.type_name in NUMBERS:
            return NUMBERS[shape.type_name](text)
    return text


def _wire_name(name: str, shape: Any) -> str:
    return str(shape.serialization.get("name", name))


def _nested(form: dict[str, str]) -> dict[str, Any]:
    """{"A.1": x} as {"A": {"1": x}}."""
    root: dict[str, Any] = {}
    for key, text in form.items():
        *parents, last = key.split(".")
        node = root
        for parent in parents:
            node = node.setdefault(parent, {})
        node[last] = text
    return root


def _form_name(name: str, shape: Any, ec2: bool) -> str:
    wire = _wire_name(name, shape)
    return str(shape.serialization.get("queryName", wire[0].upper() + wire[1:])) if ec2 else wire


def _from_form(shape: Any, node: Any, ec2: bool) -> Any:
    if not isinstance(node, dict):
        return [] if shape.type_name == "list" and node == "" else _from_text(shape, node)
    if shape.type_name == "structure":
        names = {_form_name(name, member, ec2): name for name, member in shape.members.items()}
        return {
            names.get(key, f"{key!r}"): key not in names
            or _from_form(shape.members[names[key]], child, ec2)
            for key, child in node.items()
        }
    if shape.type_name == "list":
        items = node if ec2 else node.get(_wire_name("member", shape.member), {})
        numbered = items and list(items) == [str(n + 1) for n in range(len(items))]
        return (
            [_from_form(shape.member, item, ec2) for item in items.values()] if numbered else node
        )
    if shape.type_name == "map":
        key, value = _wire_name("key", shape.key), _wire_name("value", shape.value)
        entries = node["entry"].values()
        return {entry[key]: _from_form(shape.value, entry[value], ec2) for entry in entries}
    return node


def _from_json(shape: Any, value: Any) -> Any:
    if shape.type_name == "list" and isinstance(value, list):
        return [_from_json(shape.member, item) for item in value]
    if shape.type_name != "structure" or not isinstance(value, dict) or shape.is_document_type:
        return value
    names = _body_members(shape)
    return {
        names.get(key, f"{key!r}"): key not in names or _from_json(shape.members[names[key]], child)
        for key, child in value.items()
    }


def _body_members(shape: Any) -> dict[str, str]:
    """By their names on the wire."""
    members = shape.members.items()
    return {_wire_name(n, each): n for n, each in members if "location" not in each.serialization}


def _from_xml(shape: Any, element: Any) -> Any:
    if shape.type_name == "list":
        return [_from_xml(shape.member, child) for child in element]
    if shape.type_name != "structure":
        return _from_text(shape, element.text or "")
    names, value = _body_members(shape), {}
    for attribute, text in element.attrib.items():
        wire = attribute.replace("{http://www.w3.org/2001/XMLSchema-instance}", "xsi:")
        value[names.get(wire, repr(wire))] = text
    for child in element:
        tag = child.tag.rpartition("}")[2]
        if tag not in names:
            value[f"{tag!r}"] = True
        elif (member := shape.members[names[tag]]).serialization.get("flattened"):
            value.setdefault(names[tag], []).append(_from_xml(member.member, child))
        else:
            value[names[tag]] = _from_xml(member, child)
    return value


def _from_body(call: Call, shape: Any) -> Any:
    if shape.type_name != "structure":
        return call.body.decode(errors="replace")
    if call.protocol == "rest-json":
        return _from_json(shape, json.loads(call.body))
    return _from_xml(shape, ElementTree.fromstring(call.body))


def _from_rest(call: Call, shape: Any) -> dict[str, Any]:
    value: dict[str, Any] = {}
    if payload := shape.serialization.get("payload"):
        value[payload] = _from_body(call, shape.members[payload]) if call.body else None
    elif call.body:
        value = _from_body(call, shape)
    query = parse_qsl(call.target.partition("?")[2], keep_blank_values=True)
    for name, member in shape.members.items():
        wire, location = _wire_name(name, member), member.serialization.get("location")
        source = {"uri": call.params, "querystring": call.params, "header": call.headers}
        if wire not in source.get(location, ()):
            continue
        if member.type_name != "list":
            value[name] = _from_text(member, source[location][wire])
        elif location == "header":
            value[name] = call.headers[wire].split(",")
        else:
            value[name] = [text for key, text in query if key == wire]
    return value
