"""Requests and replies as boto3 spells them, for corrections that would drown in XML."""

import json
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from botocore.parsers import create_parser

from harness.proxy import model
from harness.proxy.calls import Call, operation_model
from harness.proxy.replies import Reply


def request_of(call: Call) -> Any:
    if call.protocol == "query":  # Go's SDK sends a list's tenth item before its second
        in_order = sorted(call.params, key=lambda key: [part.zfill(4) for part in key.split(".")])
        call = call.with_form({key: call.params[key] for key in in_order})
    return model._decode(call, operation_model(call).input_shape)


def output_of(call: Call, reply: Reply) -> Any:
    response = {"status_code": reply.status, "headers": dict(reply.headers), "body": reply.body}
    output = create_parser(call.protocol).parse(response, operation_model(call).output_shape)
    output.pop("ResponseMetadata", None)
    return output


def reply_with(call: Call, output: dict[str, Any]) -> Reply:
    """A success in the call's protocol: json, query or rest-xml."""
    shape, headers = operation_model(call).output_shape, [("x-amzn-RequestId", "request")]
    if call.protocol == "json":
        return Reply(200, headers, json.dumps(output, default=datetime.timestamp).encode())
    if call.protocol == "query":
        root = Element(f"{call.operation}Response")
        if shape:
            fill(SubElement(root, f"{call.operation}Result"), shape, output)
        SubElement(SubElement(root, "ResponseMetadata"), "RequestId").text = "request"
        return Reply(200, headers, tostring(root))
    if not shape:
        return Reply(204, headers, b"")
    payload = shape.serialization["payload"]
    headers += [(name, value) for name, value in output.items() if name != payload]
    return Reply(
        200, headers, tostring(fill(Element(payload), shape.members[payload], output[payload]))
    )


def fill(element: Element, shape: Any, value: Any) -> Element:
    """Writes the value into the element as XML. Whatever the shape lacks is left out."""
    if shape.type_name == "structure":
        for name, member in shape.members.items():
            if value.get(name) is not None:
                fill(
                    SubElement(element, member.serialization.get("name", name)), member, value[name]
                )
    elif shape.type_name == "list":
        tag = shape.member.serialization.get("name", "member")
        for item in value:
            fill(SubElement(element, tag), shape.member, item)
    elif shape.type_name == "map":
        for key, item in value.items():
            entry = SubElement(element, "entry")
            SubElement(entry, "key").text = key
            fill(SubElement(entry, "value"), shape.value, item)
    elif isinstance(value, datetime):
        element.text = value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    else:
        element.text = json.dumps(value) if isinstance(value, bool) else str(value)
    return element


def picked(document: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: document[name] for name in names if name in document}
