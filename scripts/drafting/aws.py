"""Drafts an AWS kind from botocore's model, waiters and paginators, and CloudFormation's handlers."""

import re
from contextlib import suppress
from typing import Any

import botocore.session  # type: ignore[import-untyped, unused-ignore]
from botocore import exceptions, xform_name  # type: ignore[import-untyped, unused-ignore]

from drafting import Table
from drafting.cloudformation import Handlers
from drafting.draft import Draft, DraftError
from drafting.fields import Api, Fields, Shape
from drafting.names import find, likeness, nearest, words
from drafting.probe import Probed
from drafting.upstream import Upstream, own_fields

API_NAMES = {
    "appautoscaling": "application-autoscaling",
    "cloudwatchevents": "events",
    "cloudwatchlogs": "logs",
}
TYPES = {"long": "integer", "float": "number", "double": "number", "structure": "object"}
CREATES = ("Create", "Put", "Register", "Associate", "Attach", "Request", "Import", "Publish")
DELETES = ("Delete", "Deregister", "Disassociate", "Detach")
TAG_CALLS = {
    "TagResource": "UntagResource",
    "CreateTags": "DeleteTags",
    "AddTagsToResource": "RemoveTagsFromResource",
    "AddTags": "RemoveTags",
}


def members_of(shape: Any) -> dict[str, Shape]:
    while inner := getattr(shape, "member", None) or getattr(shape, "value", None):
        shape = inner
    members = getattr(shape, "members", {}).items()
    return {name: shape_of(each, name in shape.required_members) for name, each in members}


def shape_of(shape: Any, required: bool) -> Shape:
    choices = getattr(getattr(shape, "member", shape), "enum", [])
    kind = TYPES.get(shape.type_name, shape.type_name)
    return Shape(kind, lambda: members_of(shape), list(choices), required)


class AwsDrafter:
    def __init__(self, upstream: Upstream, service: str | None, noun: str | None) -> None:
        self.upstream, self.session = upstream, botocore.session.Session()
        self.service = service or API_NAMES.get(upstream.service, upstream.service)
        try:
            self.model = self.session.get_service_model(self.service)
        except exceptions.UnknownServiceError:
            raise DraftError(f"botocore has no service {self.service}; give --service") from None
        self.create = self.operation(CREATES, noun) if noun else self.likeliest_create()
        self.noun = re.sub("^[A-Z][a-z]+", "", self.create or "")
        self.read = self.operation(("Describe", "Get", "List"), self.noun)
        self.delete = self.operation(DELETES, self.noun)
        if not self.create:
            raise DraftError("the model has no call that creates it; give another --noun")
        self.name = find(
            self.inputs(self.create), f"{self.noun}Name", f"{self.noun}Identifier", "Name"
        )

    def operation(self, verbs: tuple[str, ...], noun: str) -> str | None:
        guesses = [verb + noun + suffix for suffix in ("", "Attributes") for verb in verbs]
        return find(self.model.operation_names, *guesses)

    def inputs(self, operation: str | None) -> dict[str, Shape]:
        return members_of(self.model.operation_model(operation).input_shape) if operation else {}

    def likeliest_create(self) -> str | None:
        """By its name, and by the share of the fields that it takes."""
        fields = own_fields({"f": self.upstream.fields})

        def score(name: str) -> float:
            members = self.inputs(name)
            taken = sum(bool(find(members, each)) for each in fields) / len(fields)
            return likeness(" ".join(words(name)[1:]), self.upstream.kind) + 2 * taken

        creates = [name for name in self.model.operation_names if name.startswith(CREATES)]
        return max(creates, key=score, default=None)

    def handlers(self, known: dict[str, Handlers]) -> Handlers:
        types = [k for k, v in known.items() if self.create in self.own_calls(v.get("create", []))]
        best = max(types, key=lambda name: likeness(name.split("::")[2], self.noun), default="")
        return known.get(best, {})

    def own_calls(self, actions: list[str]) -> list[str]:
        pairs = (action.partition(":") for action in actions)
        ours = (self.service, self.model.signing_name)
        return [call for at, _, call in pairs if at in ours and call in self.model.operation_names]

    def updates(self, handlers: Handlers) -> dict[str, str]:
        """The calls by the names that their updates get."""
        main = self.operation(("Update", "Modify", "Put"), self.noun)
        others = [
            call
            for call in self.own_calls(handlers.get("update", []))
            if not re.match("Describe|Get|List|Create|Delete", call) and "tag" not in call.lower()
        ]
        named = {call[0].lower() + call[1:]: call for call in others if call != main}
        return ({"settings": main} if main else {}) | named

    def items(self) -> tuple[str | None, dict[str, Shape]]:
        """Where the read's reply has the object, and its members."""
        reply = members_of(self.read and self.model.operation_model(self.read).output_shape)
        paged = None
        with suppress(ValueError, exceptions.DataNotFoundError):
            paged = self.session.get_paginator_model(self.service).get_paginator(self.read)
        holders = [name for name, shape in reply.items() if shape.members()]
        guesses = [self.noun, *([str(paged["result_key"])] if paged else [])]
        path = find(holders, *guesses) or (nearest(holders, self.noun) if len(reply) < 4 else None)
        return path, reply[path].members() if path else reply

    def states(self, item: dict[str, Shape]) -> Table:
        """From the waiters that poll the read for a state in which the object can be used."""
        waiters = {}
        with suppress(exceptions.DataNotFoundError):
            model = self.session.get_waiter_model(self.service)
            waiters = {name: model.get_waiter(name) for name in model.waiter_names}
        for name, waiter in waiters.items():
            acceptors = [each for each in waiter.acceptors if each.argument]
            wanted = re.search("Available|Active|InService|Deployed|Exists", name)
            path = acceptors[0].argument.rpartition(".")[2] if acceptors else ""
            if waiter.operation == self.read and wanted and path in item:
                ready = [each.expected for each in acceptors if each.state == "success"]
                ended = [each.expected for each in acceptors if each.state == "failure"]
                failed = [state for state in ended if "delet" not in str(state).lower()]
                pending = [state for state in item[path].choices if state not in ready + failed]
                sorts = {"ready": ready, "pending": pending, "failed": failed}
                return {sort: {path: states} for sort, states in sorts.items() if states}
        return {}

    def identity(self) -> Table:
        made = self.model.operation_model(self.create).input_shape.members.values()
        token = any(each.metadata.get("idempotencyToken") for each in made)
        named = self.upstream.external_name.get("defaults_to_metadata_name")
        tagging = {"tagging": "always"} if "tags" in self.upstream.fields else {}
        if named == "yes" or (named is None and self.name):
            return {"naming": "user", "repeat": "key", "key": ["_name"]} | tagging
        repeat = "token" if token else "key" if self.name or not tagging else "tag"
        return {"naming": "cloud", "repeat": repeat} | tagging

    def target(self, operation: str | None, own: str, fields: Fields) -> Table:
        by_member = {member: f"${name}" for name, member in fields.members.items()}
        inputs = self.inputs(operation)
        needed = [name for name, shape in inputs.items() if shape.required or name == self.name]
        return {name: by_member.get(name, own) for name in needed}

    def read_step(self, own: str, fields: Fields, target: Table) -> Table:
        inputs, (items, item) = self.inputs(self.read), self.items()
        step: Table = {"call": self.read} | ({"items": items} if items else {})
        member = find(item, *target, f"{self.noun}Id", f"{self.noun}Arn")
        listed = [name for name, shape in inputs.items() if shape.type == "list"]
        if member and (many := find(listed, member)):
            batch = {"by": "id", "member": member, "with": {many: "$batch"}}
            return step | {"with": {many: [own]}, "batch": batch}
        wanted = self.target(self.read, own, fields)
        return step | ({"with": wanted} if wanted and wanted != target else {})

    def notes(self, handlers: Handlers, calls: str, unshown: list[str]) -> list[str]:
        external = self.upstream.external_name.get("external_name_is")
        notes = [f"check the identity; the external name is: {external or 'unknown'}"]
        notes += [f"atProvider also has {', '.join(unshown)}"] if unshown else []
        for step, actions in handlers.items():
            more = [each for each in actions if repr(each.partition(":")[2]) not in calls]
            notes += [f"CloudFormation's {step} may also use {', '.join(more)}"] if more else []
        return notes

    def draft(self, probed: Probed, known: dict[str, Handlers]) -> Draft:
        handlers, identity, (items, item) = self.handlers(known), self.identity(), self.items()
        updates = self.updates(handlers)
        taken = {name: self.inputs(call) for name, call in updates.items()}
        api = Api("aws", self.noun, self.inputs(self.create), taken, "tags")
        fields = Fields(self.upstream, api, probed)
        own = "$_name" if identity["naming"] == "user" else "$id"
        target, (status, unshown) = self.target(self.delete, own, fields), fields.status(item)
        tag_calls = [pair for pair in TAG_CALLS.items() if pair[0] in self.model.operation_names]
        calls = {
            "target": target,
            "id": own == "$id" and find(item, f"{self.noun}Id", f"{self.noun}Arn", "Id", "Arn"),
            "create": {"call": self.create},
            "read": self.read_step(own, fields, target),
            **self.states(item),
            "status": status,
            "tags": "tagging" in identity
            and tag_calls
            and dict(zip(("set", "remove"), tag_calls[0], strict=True)),
            "updates": {name: {"call": updates[name]} for name in fields.updates_used()},
            "delete": {"call": self.delete},
        }
        given = ", ".join(f"{name}=it.id" for name in calls["read"].get("with", target))
        look = f"client.{xform_name(self.read or 'TODO')}({given})" + (
            f"[{items!r}]" if items else ""
        )
        return Draft(fields, identity, calls, look, self.notes(handlers, repr(calls), unshown))
