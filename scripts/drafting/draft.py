"""A draft, and its text as a kind's file and as a test case."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from drafting import Table
from drafting.fields import Fields

SAMPLES = {"integer": (1, 2), "number": (1, 2), "boolean": (False, True), "string": ("one", "two")}


class DraftError(Exception):
    """The sources don't describe the kind well enough."""


@dataclass
class Draft:
    fields: Fields
    identity: Table
    calls: Table
    look: str  # the body of the case's `look`, over `client` and `it`
    notes: list[str] = field(default_factory=list)


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def flow(value: Any) -> str:
    text = yaml.dump([value], None, Dumper, default_flow_style=True, sort_keys=False, width=10**6)
    return text.strip()[1:-1]


def entry(name: str, value: Any, indent: str, comment: str = "") -> Iterator[str]:
    """On one line if it fits."""
    if len(flow(value)) + len(name + indent) < 118 or not isinstance(value, dict):
        yield f"{indent}{name}: {flow(value)}{comment}"
        return
    yield f"{indent}{name}:{comment}"
    for key, inner in value.items():
        yield from entry(flow(key), inner, indent + "  ")


def kind_file(draft: Draft) -> str:
    upstream, fields = draft.fields.upstream, draft.fields
    lines = [f"# TODO: {note}" for note in draft.notes]
    head = {key: getattr(upstream, key) for key in ("kind", "group", "plural", "versions")}
    lines += [f"{key}: {flow(value)}" for key, value in (head | draft.identity).items()]
    lines += ["about: TODO", "stakes: {} # TODO: or disposable", "fields:"]
    for name, value in fields.drafted.items():
        doubts = "; ".join(fields.doubts.get(name, []))
        lines += entry(name, value, "  ", doubts and f" # TODO: {doubts}")
    lines += [f"unsupported: {flow(fields.unsupported)} # TODO: no member matched", "calls:"]
    lines += [line for k, v in draft.calls.items() if v for line in entry(k, v, "  ")]
    return "\n".join([*lines, ""])


def sample(draft: Table | str, n: int) -> Any:
    draft = {"type": draft} if isinstance(draft, str) else draft
    kind = draft.get("type", "string")
    if kind == "object":
        inner = draft["fields"].items()
        return {name: sample(each, n) for name, each in inner if "unsupported" not in each}
    if kind in ("list", "map"):
        return [sample(draft["of"], n)] if kind == "list" else {"key": sample(draft["of"], n)}
    return draft.get("choices", SAMPLES[kind])[-n]


def test_case(draft: Draft) -> str:
    """The required fields, and one edit for each update."""
    upstream, fields = draft.fields.upstream, draft.fields
    required = {name: each for name, each in fields.drafted.items() if each.get("required")}
    parents = {name: each["ref"]["to"] for name, each in required.items() if "ref" in each}
    given = [f"{k!r}: {sample(v, 0)!r}" for k, v in required.items() if k not in parents]
    named = ['"_name": f"thing-{n}"'] if draft.identity["naming"] == "user" else []
    made = ", ".join(f"{name!r}: tasks.make({kind!r}).id" for name, kind in parents.items())
    edits = []
    for update in fields.updates_used():
        name = next(k for k, v in fields.drafted.items() if v.get("update") == update)
        value = sample(fields.drafted[name], 1)
        edits.append(({name: value}, {fields.members[name]: value}))
    return (
        "# TODO: the values are placeholders\n"
        "from harness.kind_cases.common import Case\n\n"
        f'CASES = {{\n    "{upstream.service}.{upstream.kind}": Case(\n'
        f"        lambda tasks: {{{made}}},\n"
        f"        lambda n: {{{', '.join(named + given)}}},\n"
        f"        lambda client, it: {draft.look},\n"
        f"        {edits!r},\n    ),\n}}\n"
    )
