"""Lets a Python object answer for a query or rest-json service that moto lacks too much of.

The object has a method for each call, named as boto3 names it. A method takes and gives members
under botocore's names. Whatever the reply's shape lacks is left out.
"""

import json
from datetime import datetime
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from botocore import xform_name

from harness.proxy.calls import Call, operation_model
from harness.proxy.model import _decode
from harness.proxy.replies import Reply, error

Json = dict[str, Any]


class RefusedError(Exception):
    def __init__(self, code: str, message: str, status: int = 400) -> None:
        self.details = code, message, status


def answer(call: Call, service: object) -> Reply:
    operation = operation_model(call)
    try:
        output = getattr(service, xform_name(call.operation))(_decode(call, operation.input_shape))
    except RefusedError as refusal:
        return error(call, *refusal.details)
    shape, headers = operation.output_shape, [("x-amzn-RequestId", "stand-in")]
    if call.protocol == "rest-json":
        return Reply(200, headers, json.dumps(_as_json(shape, output) if shape else {}).encode())
    root = Element(f"{call.operation}Response")
    if shape:
        _fill(SubElement(root, f"{call.operation}Result"), shape, output)
    SubElement(SubElement(root, "ResponseMetadata"), "RequestId").text = "stand-in"
    return Reply(200, [*headers, ("Content-Type", "text/xml")], ElementTree.tostring(root))


def _present(shape: Any, value: Json) -> list[tuple[str, Any, Any]]:
    """Each member's name on the wire, shape and value."""
    return [
        (member.serialization.get("name", name), member, value[name])
        for name, member in shape.members.items()
        if value.get(name) is not None
    ]


def _as_json(shape: Any, value: Any) -> Any:
    if shape.type_name == "structure":
        return {name: _as_json(member, inner) for name, member, inner in _present(shape, value)}
    if shape.type_name == "list":
        return [_as_json(shape.member, item) for item in value]
    return value


def _fill(element: Element, shape: Any, value: Any) -> None:
    if shape.type_name == "structure":
        for name, member, inner in _present(shape, value):
            _fill(SubElement(element, name), member, inner)
    elif shape.type_name == "list":
        for item in value:
            name = shape.member.serialization.get("name", "member")
            _fill(SubElement(element, name), shape.member, item)
    elif isinstance(value, datetime):
        element.text = value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    else:
        element.text = value if isinstance(value, str) else json.dumps(value)
