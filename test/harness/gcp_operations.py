"""Workflows and Compute Engine for the fake in gcp.py. Their writes are long-running operations.

A write has no effect until its operation ends. A test decides when that is, and how.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.gcp import require
from harness.gcp_services import insist, labelled


@dataclass
class Operation:
    name: str
    take_effect: Callable[[], object]
    polls: int = 0
    done: bool = False
    reason: str = ""  # why it failed
    response: dict = field(default_factory=dict)


class LongRunning:
    """What the two services share."""

    def __init__(self):
        self.objects = {}
        self.operations: list[Operation] = []
        self.expired = set()  # the names of operations that the service has forgotten
        # Runs when an operation is polled for the second time or later, and may end it.
        self.advance: Callable[[Operation], object] = self.succeed
        self.at_once = False  # whether an operation has succeeded by the time its write returns

    def succeed(self, operation):
        operation.take_effect()
        operation.done = True

    def fail(self, operation, reason):
        operation.done, operation.reason = True, reason

    def _start(self, prefix, take_effect, **more):
        operation = Operation(f"{prefix}operation-{len(self.operations)}", take_effect, **more)
        self.operations.append(operation)
        if self.at_once:
            self.succeed(operation)
        return self._show(operation)

    def _poll(self, name):
        """None if the service doesn't know the operation."""
        (operation,) = (each for each in self.operations if each.name == name)
        operation.polls += 1
        if operation.polls > 1 and not operation.done:
            self.advance(operation)
        return None if name in self.expired else self._show(operation)

    def _show(self, operation):
        raise NotImplementedError


class Workflows(LongRunning):
    RESOURCES = tuple(
        ("workflows", "projects", "locations", name) for name in ("workflows", "operations")
    )

    def _show(self, operation):
        shown = {"name": operation.name}
        if operation.reason:
            return shown | {"done": True, "error": {"code": 3, "message": operation.reason}}
        return shown | ({"done": True, "response": operation.response} if operation.done else {})

    def _write(self, name, take_effect, **more):
        return self._start(name.split("workflows/")[0] + "operations/", take_effect, **more)

    def operations_get(self, call):
        require(shown := self._poll(call.target), "Operation not found", 404)
        return shown

    def workflows_get(self, call):
        require(call.target in self.objects, f"Resource '{call.target}' was not found", 404)
        return self.objects[call.target]

    def workflows_create(self, call):
        name = f"{call.target}/workflows/{call.query['workflowId']}"
        require(name not in self.objects, f"Resource '{name}' already exists", 409)
        made = labelled(call.body) | {"name": name, "state": "ACTIVE"}
        response = made | {"revisionId": "shown-only-once"}
        return self._write(name, lambda: self.objects.update({name: made}), response=response)

    def workflows_patch(self, call):
        workflow = self.workflows_get(call)
        changes = {name: call.body.get(name) for name in call.query["updateMask"].split(",")}
        return self._write(call.target, lambda: workflow.update(changes))

    def workflows_delete(self, call):
        self.workflows_get(call)
        return self._write(call.target, lambda: self.objects.pop(call.target))


class Compute(LongRunning):
    RESOURCES = tuple(("compute", name) for name in ("networks", "firewalls", "globalOperations"))

    def _show(self, operation):
        shown = {"name": operation.name, "status": "DONE" if operation.done else "RUNNING"}
        if not operation.reason:
            return shown
        errors = [{"code": "INVALID_ARGUMENT", "message": operation.reason}]
        return shown | {"httpErrorStatusCode": 400, "error": {"errors": errors}}

    def globalOperations_get(self, call):
        insist(shown := self._poll(call.item), 404, "notFound", "The resource was not found")
        return shown

    def globalOperations_list(self, call):
        return {"kind": "compute#operationList"}  # as once they have expired

    def firewalls_list(self, call):
        return {"kind": "compute#firewallList"}

    def networks_get(self, call):
        insist(call.item in self.objects, 404, "notFound", "The resource was not found")
        return self.objects[call.item]

    def networks_insert(self, call):
        name = call.body["name"]
        insist(name not in self.objects, 409, "alreadyExists", "The resource already exists")
        return self._start("", lambda: self.objects.update({name: dict(call.body)}))

    def networks_patch(self, call):
        network = self.networks_get(call)
        return self._start("", lambda: network.update(call.body))

    def networks_delete(self, call):
        self.networks_get(call)
        return self._start("", lambda: self.objects.pop(call.item))
