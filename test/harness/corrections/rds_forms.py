"""RDS's requests and replies as Python values, for the corrections that keep state of their own."""

from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from harness.corrections.chain import Moto
from harness.proxy.calls import Call
from harness.proxy.replies import Reply

# The tag of a list's entries, where it isn't `member`.
ENTRIES = {
    "AvailabilityZones": "AvailabilityZone",
    "DBSecurityGroupMemberships": "DBSecurityGroup",
    "DomainMemberships": "DomainMembership",
    "OptionSettings": "OptionSetting",
    "Options": "Option",
    "Parameters": "Parameter",
    "VpcSecurityGroupMemberships": "VpcSecurityGroupMembership",
}


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    [first, *others] = value.values()
    if not others and isinstance(first, dict) and "1" in first:
        return [_with_lists(first[key]) for key in sorted(first, key=int)]
    return {key: _with_lists(each) for key, each in value.items()}


def request_of(call: Call) -> dict[str, Any]:
    """Scalars stay text, and an empty list is an empty text."""
    request: dict[str, Any] = {}
    for name, text in call.params.items():
        *path, last = name.split(".")
        place = request
        for step in path:
            place = place.setdefault(step, {})
        place[last] = text
    return dict(_with_lists(request))


def show(parent: Element, members: dict[str, Any]) -> None:
    """Replaces these children. None takes one away."""
    parent[:] = [child for child in parent if child.tag not in members]
    for tag, value in members.items():
        if value is not None:
            _fill(SubElement(parent, tag), value)


def _fill(element: Element, value: Any) -> None:
    if isinstance(value, dict):
        show(element, value)
    elif isinstance(value, list):
        for each in value:
            _fill(SubElement(element, ENTRIES.get(element.tag, "member")), each)
    else:
        element.text = value


def answer(call: Call, **members: Any) -> Reply:
    root = Element(f"{call.operation}Response", xmlns="http://rds.amazonaws.com/doc/2014-10-31/")
    show(root, {f"{call.operation}Result": members, "ResponseMetadata": {"RequestId": "1"}})
    return Reply(200, [("Content-Type", "text/xml")], tostring(root))


def send_as(call: Call, moto: Moto, operation: str, params: dict[str, Any]) -> Reply:
    """Answers a call with what moto says to another, whose reply has the same members."""
    reply = moto.send(replace(call.with_form(params | {"Action": operation}), operation=operation))
    reply.body = reply.body.replace(f"{operation}Res".encode(), f"{call.operation}Res".encode())
    return reply


def overlay(reply: Reply, name: str, kept: dict[tuple[str, str], Any], region: str) -> Reply:
    """Shows what is kept for each object, which its member `name` identifies."""
    if reply.ok:
        with reply.editing() as root:
            for each in root.findall(f".//{name}/.."):
                show(each, kept.get((region, each.findtext(name, "")), {}))
    return reply
