"""EC2's requests and replies as boto3 has them, for corrections that change more than a word."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, tostring

from botocore.parsers import EC2QueryParser
from botocore.serialize import EC2Serializer

from harness.cloud import service_model
from harness.proxy.calls import Call
from harness.proxy.documents import fill
from harness.proxy.replies import Reply

Json = dict[str, Any]
SCALARS = {"boolean": lambda text: text == "true", "integer": int, "long": int, "double": float}


def _operation(call: Call) -> Any:
    return service_model("ec2").operation_model(call.operation)


def _from_form(shape: Any, form: Json, name: str) -> Any:
    if shape.type_name not in ("structure", "list"):
        return SCALARS.get(shape.type_name, str)(form[name]) if name in form else None
    prefix = f"{name}." if name else ""
    form = {key: value for key, value in form.items() if key.startswith(prefix)}
    if not form:
        return None
    if shape.type_name == "list":
        count = max(int(key.removeprefix(prefix).partition(".")[0]) for key in form)
        return [_from_form(shape.member, form, f"{prefix}{n + 1}") for n in range(count)]
    members = {}
    for key, member in shape.members.items():
        wire = member.serialization.get("queryName") or member.serialization.get("name", key)
        members[key] = _from_form(member, form, prefix + wire[0].upper() + wire[1:])
    return {key: value for key, value in members.items() if value is not None}


def request_of(call: Call) -> Json:
    return dict(_from_form(_operation(call).input_shape, call.params, ""))


def with_request(call: Call, request: Json) -> Call:
    form = EC2Serializer().serialize_to_request(request, _operation(call))["body"]
    return call.with_form({name: str(value) for name, value in form.items()})


def output_of(call: Call, reply: Reply) -> Json:
    response = {"status_code": reply.status, "headers": {}, "body": reply.body.strip()}
    return dict(EC2QueryParser().parse(response, _operation(call).output_shape))


def answer(call: Call, **output: Any) -> Reply:
    root = Element(f"{call.operation}Response")
    fill(root, _operation(call).output_shape, output)
    return Reply(200, [("Content-Type", "text/xml")], tostring(root))


@contextmanager
def editing_items(call: Call, reply: Reply, member: str) -> Iterator[list[Json]]:
    """One list of a successful reply, to change in place. For an error, an empty list."""
    output = output_of(call, reply) if reply.ok else {}
    yield output.setdefault(member, [])
    if reply.ok:
        reply.body = answer(call, **output).body
