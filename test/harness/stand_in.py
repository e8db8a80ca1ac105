"""Lets a Python object answer for a query or rest-json service that moto lacks too much of.

The object has a method for each call, named as boto3 names it. A method takes and gives members
under botocore's names. Whatever the reply's shape lacks is left out.
"""

from typing import Any

from botocore import xform_name

from harness.proxy.calls import Call, operation_model
from harness.proxy.documents import reply_with, request_of
from harness.proxy.replies import Reply, error, json_reply

Json = dict[str, Any]


class RefusedError(Exception):
    def __init__(self, code: str, message: str, status: int = 400) -> None:
        self.details = code, message, status


def answer(call: Call, service: object) -> Reply:
    try:
        output = getattr(service, xform_name(call.operation))(request_of(call))
    except RefusedError as refusal:
        return error(call, *refusal.details)
    if call.protocol != "rest-json":
        return reply_with(call, output)
    shape = operation_model(call).output_shape
    return json_reply(_as_json(shape, output) if shape else {})


def _as_json(shape: Any, value: Any) -> Any:
    if shape.type_name == "structure":
        return {
            member.serialization.get("name", name): _as_json(member, value[name])
            for name, member in shape.members.items()
            if value.get(name) is not None
        }
    if shape.type_name == "list":
        return [_as_json(shape.member, item) for item in value]
    return value
