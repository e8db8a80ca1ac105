"""Requests and errors, as all of Google's APIs have them."""

from dataclasses import dataclass, field

PROJECT = "example-project"
PROJECT_NUMBER = "123456789012"
NOT_FOUND_PAGE = (
    "<!DOCTYPE html>\n<html lang=en>\n<title>Error 404 (Not Found)!!1</title>\n"
    "<style>*{margin:0}</style>\n<p><b>404.</b> <ins>That is an error.</ins>"
)
STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED"}
STATUSES |= {404: "NOT_FOUND", 409: "ALREADY_EXISTS", 429: "RESOURCE_EXHAUSTED"}


class ReplyError(Exception):
    """Ends a request with this reply. Status 0 hangs up."""

    def __init__(self, status, body=""):
        self.status, self.body = status, body


def refusal(status, message, code=None):
    error = {"code": status, "message": message, "status": code or STATUSES[status]}
    return ReplyError(status, {"error": error})


def require(condition, message, status=400, code=None):
    if not condition:
        raise refusal(status, message, code)


def insist(condition, status, reason, message):
    """The older APIs' errors have a reason and no status."""
    if not condition:
        detail = {"domain": "global", "message": message, "reason": reason}
        error = {"code": status, "message": message, "errors": [detail]}
        raise ReplyError(status, {"error": error})


@dataclass
class Call:
    verb: str  # the last part of the method's id, or "token"
    target: str  # the path's first parameter
    query: dict
    body: dict
    headers: dict
    status: int = 0
    item: str = ""  # the path's last parameter
    method: dict = field(default_factory=dict, repr=False)  # from the discovery document
    path: str = ""  # from "projects/" on, without a ":verb"
    pairs: list = field(default_factory=list, repr=False)  # the query, with its repetitions
    media: bytes | None = None  # what an upload holds

    @property
    def writes(self):
        return not self.verb.startswith(("get", "list", "access", "token"))
