"""CloudWatch's calls in CBOR, which OpenTofu's provider makes and moto doesn't understand."""

import io
import json
import struct
from copy import deepcopy
from dataclasses import replace
from typing import Any

from botocore.parsers import RpcV2CBORParser

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call, operation_model
from harness.proxy.replies import Reply

UNSIGNED, NEGATIVE, TEXT, ARRAY, MAP, TAG = 0, 1, 3, 4, 5, 6
HEADERS = [("smithy-protocol", "rpc-v2-cbor"), ("Content-Type", "application/cbor")]


def head(major: int, number: int) -> bytes:
    return struct.pack(">BQ", major << 5 | 27, number)


def text(value: str) -> bytes:
    return head(TEXT, len(value.encode())) + value.encode()


def encoded(shape: Any, value: Any) -> bytes:
    match shape.type_name:
        case "structure":
            names = [name for name in shape.members if value.get(name) is not None]
            members = [text(name) + encoded(shape.members[name], value[name]) for name in names]
            return head(MAP, len(names)) + b"".join(members)
        case "list":
            return head(ARRAY, len(value)) + b"".join(encoded(shape.member, it) for it in value)
        case "boolean":
            return b"\xf5" if value else b"\xf4"
        case "integer" | "long":
            return head(UNSIGNED, value) if value >= 0 else head(NEGATIVE, -1 - value)
        case "double" | "timestamp":
            tag = head(TAG, 1) if shape.type_name == "timestamp" else b""
            return tag + struct.pack(">Bd", 0xFB, value)
    return text(value)


def as_json(call: Call) -> Call:
    *_, service, _, operation = call.target.split("/")
    params = RpcV2CBORParser().parse_data_item(io.BufferedReader(io.BytesIO(call.body)))
    headers = deepcopy(call.headers)
    for name in ("smithy-protocol", "Content-Type", "Accept"):
        del headers[name]
    headers["Content-Type"] = "application/x-amz-json-1.0"
    headers["X-Amz-Target"] = f"{service}.{operation}"
    same = replace(call, target="/", headers=headers, protocol="json", operation=operation)
    return replace(same, params=params, body=json.dumps(params).encode())


@corrects("*")
def cbor_is_spoken(call: Call, moto: Moto) -> Reply:
    if "smithy-protocol" not in call.headers:
        return moto.send(call)
    same = as_json(call)
    reply, shape = moto.send(same), operation_model(same).output_shape
    shown = json.loads(reply.body or "{}")
    if not reply.ok:
        members = [text(name) + text(str(value)) for name, value in shown.items()]
        return Reply(reply.status, HEADERS, head(MAP, len(members)) + b"".join(members))
    return Reply(reply.status, HEADERS, encoded(shape, shown) if shape else b"")
