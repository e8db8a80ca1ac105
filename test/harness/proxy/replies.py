"""Replies: AWS's errors in each protocol, and editing of moto's XML."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement
from xml.sax.saxutils import escape

from harness.proxy.calls import Call


@dataclass
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes

    @property
    def ok(self) -> bool:
        return self.status < 300

    def xml(self) -> Element:
        """The body, with its namespace as a plain attribute so that tags have their short names."""
        root = ElementTree.fromstring(self.body.strip())
        if root.tag.startswith("{"):
            root.set("xmlns", root.tag[1:].partition("}")[0])
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        return root

    @contextmanager
    def editing(self) -> Iterator[Element]:
        root = self.xml()
        yield root
        self.body = ElementTree.tostring(root, encoding="utf-8")


def add_children(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = text


def json_reply(body: object, status: int = 200) -> Reply:
    """None gives an empty body."""
    text = b"" if body is None else json.dumps(body).encode()
    return Reply(status, [("x-amzn-RequestId", str(uuid.uuid4()))], text)


def error(call: Call, code: str, message: str, status: int = 400) -> Reply:
    """An error as the call's service would put it."""
    request_id = str(uuid.uuid4())
    headers = [("x-amz-request-id" if call.service == "s3" else "x-amzn-RequestId", request_id)]
    if call.protocol in ("json", "rest-json"):
        headers += [("Content-Type", "application/x-amz-json-1.1"), ("x-amzn-ErrorType", code)]
        return Reply(status, headers, json.dumps({"__type": code, "message": message}).encode())
    cause = f"<Code>{escape(code)}</Code><Message>{escape(message)}</Message>"
    if call.protocol == "ec2":
        body = f"<Response><Errors><Error>{cause}</Error></Errors>"
        body += f"<RequestID>{request_id}</RequestID></Response>"
    elif call.service in ("s3", ""):
        body = f"<Error>{cause}<RequestId>{request_id}</RequestId></Error>"
    else:
        blame = "Sender" if status < 500 else "Receiver"
        body = f"<ErrorResponse><Error><Type>{blame}</Type>{cause}</Error>"
        body += f"<RequestId>{request_id}</RequestId></ErrorResponse>"
    return Reply(status, [*headers, ("Content-Type", "text/xml")], body.encode())


def throttled(call: Call) -> Reply:
    if call.service == "ec2":
        return error(call, "RequestLimitExceeded", "Request limit exceeded.", 503)
    if call.service == "s3":
        return error(call, "SlowDown", "Please reduce your request rate.", 503)
    code = "Throttling" if call.protocol == "query" else "ThrottlingException"
    return error(call, code, "Rate exceeded")


def server_error(call: Call, status: int = 500) -> Reply:
    code = "InternalError" if call.service in ("ec2", "s3") else "InternalFailure"
    return error(call, code, "An internal error has occurred.", status)
