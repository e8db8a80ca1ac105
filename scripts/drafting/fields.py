"""Drafts a kind's `fields`, for any cloud."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from drafting import FieldPath, Table
from drafting.names import find, folded_path, nearest
from drafting.probe import Probed
from drafting.upstream import Upstream, own_fields

TAGS = {"type": "map", "of": "string", "means": "tags", "update": "tags"}
NO_MEMBER = {"region", "tagsAll"}


@dataclass
class Shape:
    """A member of an API. A list or a map has the members of its element."""

    type: str = "string"  # string, integer, number, boolean, list, map or object
    members: Callable[[], dict[str, "Shape"]] = dict  # a call, as shapes may contain themselves
    choices: list[str] = field(default_factory=list)
    required: bool = False
    as_text: bool = False  # a number in a string


@dataclass
class Api:
    """What the cloud's side knows of a kind."""

    cloud: str
    noun: str
    create: dict[str, Shape]
    updates: dict[str, dict[str, Shape]]  # by the update's name, the likeliest first
    tag_field: str
    facts: dict[FieldPath, Table] = field(default_factory=dict)  # keys to add, by folded path


class Fields:
    def __init__(self, upstream: Upstream, api: Api, probed: Probed) -> None:
        self.upstream, self.api, self.probed = upstream, api, probed
        self.doubts: dict[str, list[str]] = {}  # by top-level field
        self.members: dict[str, str] = {}  # by top-level field
        theirs = own_fields({"f": upstream.fields})
        drafts = {k: self.top(k, node, theirs) for k, node in theirs.items() if k not in NO_MEMBER}
        self.drafted = {name: draft for name, draft in drafts.items() if draft is not None}
        self.unsupported = [name for name, draft in drafts.items() if draft is None]

    def doubt(self, path: FieldPath, text: str) -> None:
        self.doubts.setdefault(path[0], []).append(text)

    def member(self, path: FieldPath, members: dict[str, Shape], siblings: Table) -> str | None:
        name, noun = path[-1].removesuffix("SecretRef"), self.api.noun
        if found := find(members, name, f"{noun} {name}", f"{name}Id", f"{name}Arn"):
            return found
        if found := nearest((each for each in members if not find(siblings, each)), name):
            self.doubt(path, f"is {'.'.join(path)} {found}?")
        return found

    def reference(self, path: FieldPath, siblings: Table) -> Table:
        name = path[-1]
        for each in self.upstream.references:
            if (each["field"], each.get("top")) == (name, len(path) == 1) and each[
                "ref"
            ] in siblings:
                ref = {"to": each["to"]}
                ref |= {"path": at} if (at := each["value"].partition("atProvider.")[2]) else {}
                ref |= {} if each["ref"] in (f"{name}Ref", f"{name}Refs") else {"name": each["ref"]}
                ref |= (
                    {} if each["selector"] == f"{name}Selector" else {"selector": each["selector"]}
                )
                return {"ref": ref}
        return {}

    def typed(self, path: FieldPath, node: Table, shape: Shape, names: Table) -> Table:
        """Adds to `names` the mappings that nested members need."""
        if path[-1].endswith("SecretRef") and "key" in node.get("f", {}):
            return {"secretRef": True, "writeOnly": True}
        if node["t"] in ("array", "map"):
            element = self.typed(path, node["of"], shape, names)
            plain = element.get("type", "string") if set(element) <= {"type"} else element
            is_set = {"unordered": True} if node.get("listType") == "set" else {}
            return {"type": "list" if node["t"] == "array" else "map", "of": plain} | is_set
        if node["t"] == "object":
            inner = {k: self.nested((*path, k), node, shape, names) for k in own_fields(node)}
            return {"type": "object", "fields": inner}
        if node["t"] == "string":
            if shape.type in ("integer", "number", "boolean"):
                self.doubt(path, f"{'.'.join(path)} is text, and the API takes a {shape.type}")
            return {"choices": shape.choices} if 0 < len(shape.choices) < 20 else {}
        return {
            "type": "integer" if node["t"] == "number" and shape.type != "number" else node["t"]
        }

    def common(self, path: FieldPath, siblings: Table) -> Table:
        argument = self.probed.arguments.get(folded_path(path), {})
        is_set = argument.get("nesting_mode") == "set" and argument.get("max_items") != 1
        draft = {"unordered": True} if is_set else {}
        return draft | self.reference(path, siblings) | self.api.facts.get(folded_path(path), {})

    def nested(self, path: FieldPath, parent: Table, shape: Shape, names: Table) -> Table:
        members = shape.members()
        if not (member := self.member(path, members, parent["f"])):
            return {"unsupported": True}
        if mapping := self.mapping(path, parent["f"][path[-1]], member, members[member]):
            names[path[-1]] = mapping
        if folded_path(path) in (self.probed.replaces or ()):
            self.doubt(path, f"the provider replaces the object for {'.'.join(path)}")
        draft = self.typed(path, parent["f"][path[-1]], members[member], names)
        return draft | self.common(path, parent["f"])

    def mapping(self, path: FieldPath, node: Table, member: str, shape: Shape) -> Any:
        mapping: Table = {} if member[1:] == path[-1][1:] else {"member": member}
        mapping |= {"single": True} if node["t"] == "array" and shape.type == "object" else {}
        mapping |= {"text": True} if shape.as_text and node["t"] == "number" else {}
        return member if set(mapping) == {"member"} else mapping

    def mutability(self, name: str, update: str | None) -> Table:
        """The provider's word counts, since an update call may take what it can't change."""
        replaces, path = self.probed.replaces, folded_path([name.removesuffix("SecretRef")])
        if replaces is None or path not in self.probed.arguments:
            return {"update": update} if update else {"immutable": True}
        if path in replaces:
            return {"immutable": True}
        if not update:
            self.doubt((name,), "the provider changes it in place, by a call that wasn't found")
        return {"update": update or "TODO"}

    def top(self, name: str, node: Table, siblings: Table) -> Table | None:
        if name == self.api.tag_field:
            return dict(TAGS)
        if name == "project" and self.api.cloud == "gcp":
            return {"immutable": True, "gcp": False}
        members = {k: v for each in self.api.updates.values() for k, v in each.items()}
        members |= self.api.create
        if not (member := self.member((name,), members, siblings)):
            return None
        self.members[name] = member
        names: Table = {}
        draft = self.typed((name,), node, members[member], names)
        update = next((key for key, taken in self.api.updates.items() if member in taken), None)
        draft |= self.mutability(name, update) | self.common((name,), self.upstream.fields)
        if "immutable" in draft:
            draft.pop("update", None)
            draft.pop("reset", None)
        if member not in self.api.create:
            draft["afterCreate"] = True
        elif members[member].required:
            draft["required"] = True
        elif "update" in draft and "reset" not in draft:
            self.doubt((name,), "reset")
        mapping = self.mapping((name,), node, member, members[member])
        if names:
            mapping = ({"member": mapping} if isinstance(mapping, str) else mapping) | {
                "names": names
            }
        return draft | ({self.api.cloud: mapping} if mapping else {})

    def status(self, item: dict[str, Shape]) -> tuple[Table, list[str]]:
        """The paths of what only atProvider has, and the names that match no member."""
        names = sorted(
            self.upstream.status.keys() - self.upstream.fields.keys() - {"id", "tagsAll"}
        )
        found = {name: find(item, name, f"{self.api.noun} {name}") for name in names}
        return {k: v for k, v in found.items() if v}, [k for k, v in found.items() if not v]

    def updates_used(self) -> list[str]:
        used = {draft.get("update") for draft in self.drafted.values()}
        return [name for name in self.api.updates if name in used]
