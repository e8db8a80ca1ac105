"""Finds out which of a kind's fields reach the wire, and which are read back.

Before each write, the task is tried with one field altered, and the proxy holds that write back.
A field is on the wire if the real write is another. So a number or a boolean that happens to be
in the request proves nothing.
"""

import base64
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import unquote

from harness.gcp import Call as GcpCall
from harness.gcp import Gcp, require
from harness.proxy import replies
from harness.proxy.calls import Call
from harness.proxy.replies import Reply
from harness.proxy.server import Proxy
from harness.tasks import Json, Managed, Tasks

VARYING_HEADERS = {"authorization", "x-amz-date"}


def leaves(value: Any) -> Iterator[str]:
    """The strings and numbers in a value."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    elif not isinstance(value, bool):
        yield str(value)


def holds(text: str, value: Any) -> bool:
    """Whether each of the value's leaves is in the text, as it is, in JSON or in base64."""
    return all(
        any(
            each in text
            for each in (leaf, json.dumps(leaf)[1:-1], base64.b64encode(leaf.encode()).decode())
        )
        for leaf in leaves(value)
    )


def text_of(call: Call) -> str:
    headers = [pair for pair in call.headers.items() if pair[0].lower() not in VARYING_HEADERS]
    body = call.body.decode(errors="replace")
    encoded = base64.b64encode(call.body).decode()  # as a manifest gives bytes
    return f"{call.method} {unquote(call.target)} {headers} {unescape(unquote(body))} {encoded}"


def alterations(value: Any) -> list[Any]:
    """None leaves the field out, which isn't enough where the value is the default."""
    if isinstance(value, bool):
        return [not value]
    return [None, f"{value}0"] if isinstance(value, str) else [None]


def replaced(inputs: Json, name: str, value: Any) -> Json:
    altered = {key: value if key == name else old for key, old in inputs.items()}
    return {key: each for key, each in altered.items() if each is not None}


@dataclass
class SeenFields:
    """The names of the fields that were seen in each way."""

    steering: set[str] = field(default_factory=set)  # a write depends on its value
    spelled: set[str] = field(default_factory=set)  # and such a write holds the value
    read_back: set[str] = field(default_factory=set)  # and then a read satisfied it
    overlooked: set[str] = field(default_factory=set)  # a reply held it, yet the read differed


class Tap:
    """Sees every call that passes the proxy, and can hold writes back."""

    def __init__(self, proxy: Proxy) -> None:
        self.holding = False
        self.writes: list[str] = []
        self.shown = ""  # the replies to reads
        proxy.when(lambda _: True, times=None).do(self._answer)

    def _answer(self, call: Call, act: Callable[[], Reply]) -> Reply:
        if call.mutating:
            self.writes.append(text_of(call))
            return replies.error(call, "HeldBack", "only a trial") if self.holding else act()
        reply = act()
        self.shown += f"{reply.headers} {reply.body.decode(errors='replace')}"
        return reply

    def run(self, tasks: Tasks, task: Json, *, holding: bool) -> tuple[Json, list[str]]:
        self.holding, self.writes, self.shown = holding, [], ""
        result = tasks.run(task)
        self.holding = False
        return result, self.writes


class GcpTap(Tap):
    """The same for the fake of Google Cloud."""

    def __init__(self, gcp: Gcp) -> None:
        self.holding, self.writes, self.shown = False, [], ""
        gcp.before = self._see

    def _see(self, call: GcpCall) -> None:
        if call.writes:
            media = [call.media.decode(errors="replace")] if call.media else []
            body = call.body | {"nextRotationTime": None}  # which follows the clock
            self.writes.append(json.dumps([call.verb, call.path, call.query, body, *media]))
            require(not self.holding, "only a trial")


class Watched(Managed):
    """An object whose tasks add to `seen`."""

    def __init__(self, tasks: Tasks, kind: str, inputs: Json, tap: Tap, seen: SeenFields) -> None:
        super().__init__(tasks, kind, inputs)
        self.tap, self.seen = tap, seen

    def given(self) -> Json:
        """The fields with a value. An empty one only resets."""
        names = self.inputs.keys() & self.file["fields"].keys()
        return {name: self.inputs[name] for name in names if self.inputs[name] not in ("", [], {})}

    def attempt(self, type_: str, **members: Any) -> Json:
        task = self.task(type_, **members)
        trials = {name: self._trials(task, name) for name in self._suspects(task)}
        control = self._would_write(task) if trials else None
        result, writes = self.tap.run(self.tasks, task, holding=False)
        assert control in (None, writes), "a task must write the same each time"
        for name, others in trials.items():
            if any(other != writes for other in others):
                self.seen.steering.add(name)
                if holds(" ".join(writes), self.inputs[name]):
                    self.seen.spelled.add(name)
        if type_ == "read" and "differs" in result:
            self._note_reading(result)
        return result

    def settle(self) -> None:
        """Like converge(), but it tries each update once, since moto may forget or refuse it."""
        made = set()
        while due := [u for _, u in self.read()["differs"] if u and u not in made]:
            made.add(due[0])
            self.attempt("update", call=due[0])

    def _note_reading(self, result: Json) -> None:
        fields, given = self.file["fields"], self.given()
        differing = {name for name, _ in result["differs"]}
        readable = {name for name in given if not fields[name].get("writeOnly")}
        shown = readable & result["found"]["fields"].keys() - differing
        self.seen.read_back |= shown & self.seen.steering
        for name in differing & given.keys():
            named = isinstance(given[name], str) or name.lower() in self.tap.shown.lower()
            if named and any(leaves(given[name])) and holds(self.tap.shown, given[name]):
                self.seen.overlooked.add(name)

    def _suspects(self, task: Json) -> list[str]:
        """The fields that this task may write, and that no write has been seen to depend on."""
        fields = self.file["fields"]
        return [
            name
            for name in self.given().keys() - self.seen.steering
            if task["type"] == "create"
            or (task["type"] in ("update", "delete") and fields[name].get("local"))
            or (task["type"] == "update" and fields[name].get("update") == task["call"])
        ]

    def _trials(self, task: Json, name: str) -> list[list[str]]:
        identity, patches = task["identity"], isinstance(self.tap, GcpTap)
        return [
            self._would_write(
                task
                | {"inputs": replaced(self.inputs, name, value)}
                | {"identity": identity | {"locator": replaced(identity["locator"], name, value)}}
                | ({"changes": {}} if name == "tags" else {})
                | ({"changes": replaced(task.get("changes", {}), name, None)} if patches else {})
            )
            for value in alterations(self.inputs[name])
        ]

    def _would_write(self, task: Json) -> list[str]:
        return self.tap.run(self.tasks, task, holding=True)[1]
