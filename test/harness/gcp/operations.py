"""Long-running operations, in the shape that an API's document gives them.

A write has its effect at once, and its operation ends at a later poll.
"""

import copy
import re
from dataclasses import dataclass

from harness.gcp.protocol import Call


@dataclass
class Operation:
    name: str  # the last part
    call: Call
    result: dict | None
    polls_left: int
    error: dict | None = None  # the `error` member that it ends with

    @property
    def done(self):
        return self.polls_left <= 0


class Operations:
    def __init__(self, api):
        self.api = api
        self.all: dict[str, Operation] = {}
        self.polls = 1  # how many polls a new operation takes to end

    def running(self, prefix=""):
        return [op for op in self.all.values() if not op.done and op.call.path.startswith(prefix)]

    def start(self, call, result):
        name = f"operation-{self.api.NAME}-{len(self.all)}"
        self.all[name] = Operation(name, call, copy.deepcopy(result), self.polls)
        return self.all[name]

    def poll(self, call):
        operation = self.all.get(call.path.rpartition("/")[2])
        self.api.check(operation, 404, "notFound", "The operation was not found")
        operation.polls_left -= 1
        return self.show(operation)

    def show(self, operation):
        members = self.api.document["schemas"][operation.call.method["response"]["$ref"]]
        members = members["properties"]
        error = {"error": operation.error} if operation.done and operation.error else {}
        if "done" in members:
            place = re.match(r"(projects/[^/]+/locations/[^/]+/)?", operation.call.path)[0]
            end = error or {"response": operation.result or {}}
            shown = {"name": f"{place}operations/{operation.name}"}
            return shown | ({"done": True} | end if operation.done else {})
        states = ("pending", "done") if "done" in members["status"]["enum"] else ("RUNNING", "DONE")
        shown = {"name" if "name" in members else "id": operation.name}
        shown |= {"status": states[operation.done]}
        if "targetLink" in members:
            link = (operation.result or {}).get("selfLink")
            shown["targetLink"] = link or self.api.link(operation.call.path)
        if "targetId" in members and "id" in (operation.result or {}):
            shown["targetId"] = operation.result["id"]
        return shown | error
