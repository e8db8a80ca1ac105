"""An HTTP request, understood as an AWS call."""

import json
import re
import time
from dataclasses import dataclass, field, replace
from email.message import Message
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode

from botocore.loaders import Loader
from botocore.model import ServiceModel

from harness.cloud import API_NAMES, service_model

SCOPE = re.compile(r"Credential=([^/]+)/\d{8}/([^/]*)/([^/]+)/aws4_request")
TOKEN = re.compile(r"\brf-[0-9A-Za-z]+-\d+-\d+-[0-9A-Za-z]+")
READ_VERBS = ("Describe", "Get", "Head", "List", "BatchGet", "AssumeRole")


@dataclass(eq=False)
class Call:
    method: str
    target: str  # the path and query, as sent
    headers: Message
    body: bytes
    access_key: str = ""
    region: str = ""  # that it was signed for
    service: str = ""  # blank if unsigned
    protocol: str = "rest-xml"
    operation: str = ""
    # By their names on the wire: a form's fields, a JSON body, or a REST path's labels and query.
    params: dict[str, Any] = field(default_factory=dict)
    time: float = field(default_factory=time.monotonic)
    status: int | None = None  # of the reply; None until then, and if it was dropped

    @property
    def api(self) -> str:
        """botocore's model for the call. S3 Control's calls are signed for S3."""
        to_control = self.service == "s3" and self.target.startswith("/v20180820/")
        return "s3control" if to_control else self.service

    @property
    def mutating(self) -> bool:
        return not self.operation.startswith(READ_VERBS)

    @property
    def user_agent(self) -> str:
        return self.headers.get("User-Agent", "")

    @property
    def token(self) -> str | None:
        """The token of refold's intent."""
        found = TOKEN.search(self.user_agent)
        return found[0] if found else None

    def values(self, pattern: str) -> list[Any]:
        """Of the parameters whose whole name matches."""
        return [value for name, value in self.params.items() if re.fullmatch(pattern, name)]

    def with_form(self, params: dict[str, Any]) -> "Call":
        """A copy of a query or ec2 call, with other parameters."""
        return replace(self, params=params, body=urlencode(params).encode())

    def __repr__(self) -> str:
        shown = {
            key: value for key, value in self.params.items() if key not in ("Action", "Version")
        }
        return f"<{self.service} {self.operation} {shown} -> {self.status}>"


def parse_call(method: str, target: str, headers: Message, body: bytes) -> Call:
    call = Call(method, target, headers, body)
    scope = SCOPE.search(headers.get("Authorization", ""))
    if not scope:
        return call
    call.access_key, call.region, call.service = scope.groups()
    # A model may prefer another protocol to the JSON that it also speaks.
    call.protocol = "json" if "X-Amz-Target" in headers else service_model(call.service).protocol
    if call.protocol in ("query", "ec2"):
        call.params = dict(parse_qsl(body.decode(), keep_blank_values=True))
        call.operation = call.params.get("Action", "")
    elif call.protocol == "json":
        call.params = json.loads(body or "{}")
        call.operation = headers.get("X-Amz-Target", "").rpartition(".")[2]
    else:
        _route(call)
    return call


def operation_model(call: Call) -> Any:
    """botocore's, or None if the service has no such operation."""
    model = _own_model(call.api)
    known = call.operation in model.operation_names
    return model.operation_model(call.operation) if known else None


@cache
def _own_model(service: str) -> ServiceModel:
    """Not a client's, since boto3 takes the bucket out of the paths in the model that it uses."""
    return ServiceModel(Loader().load_service_model(API_NAMES.get(service, service), "service-2"))


@dataclass
class _Route:
    operation: str
    method: str
    path: re.Pattern[str]
    query: set[str]  # names that must be present
    headers: set[str]
    fixed: dict[str, str]  # values that the query must have, such as CloudFront's Operation=Tag


def _route(call: Call) -> None:
    path, _, query_text = call.target.partition("?")
    query = dict(parse_qsl(query_text, keep_blank_values=True))
    for route in _routes(call.api):
        if (
            route.method == call.method
            and route.query <= query.keys()
            and route.fixed.items() <= query.items()
            and all(name in call.headers for name in route.headers)
            and (found := route.path.fullmatch(path))
        ):
            call.operation = route.operation
            call.params = query | {name: unquote(text) for name, text in found.groupdict().items()}
            return


@cache
def _routes(service: str) -> list[_Route]:
    """A REST service's operations, the most particular first."""
    model = _own_model(service)
    operations = [model.operation_model(name) for name in sorted(model.operation_names)]
    routes = [_route_of(operation) for operation in operations if not operation.deprecated]
    return sorted(routes, key=lambda route: (-len(route.query), -len(route.headers)))


def _route_of(operation: Any) -> _Route:
    path, _, query = operation.http["requestUri"].partition("?")
    pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path.rstrip("/"))
    pattern = re.sub(r"\{(\w+)\+\}", r"(?P<\1>.+)", pattern)
    shape = operation.input_shape
    required = (
        [shape.members[name].serialization for name in shape.required_members] if shape else []
    )

    def required_in(location: str) -> set[str]:
        return {each["name"] for each in required if each.get("location") == location}

    fixed = {name for name, _ in parse_qsl(query, keep_blank_values=True)}
    return _Route(
        operation.name,
        operation.http["method"],
        re.compile(pattern + "/?"),
        fixed | required_in("querystring"),
        required_in("header"),
        dict(parse_qsl(query)),
    )
