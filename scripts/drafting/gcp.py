"""Drafts a GCP kind from Google's discovery document, and from its description in magic-modules."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from googleapiclient.discovery_cache import (  # type: ignore[import-untyped, import-not-found, unused-ignore]
    get_static_doc,
)

from drafting import FieldPath, Table
from drafting.draft import Draft, DraftError
from drafting.fields import Api, Fields, Shape
from drafting.names import find, folded, likeness
from drafting.probe import Probed
from drafting.upstream import Upstream, own_fields

API_NAMES = {
    "artifact": "artifactregistry",
    "kms": "cloudkms",
    "cloudplatform": "iam",
    "sql": "sqladmin",
}
VERSIONS = {"bigquery": "v2"}
ZEROS = {"String": "", "Boolean": False, "Array": [], "KeyValuePairs": {}}


def collections(holder: Table) -> Iterator[tuple[str, Table]]:
    for name, resource in holder.get("resources", {}).items():
        yield name, resource.get("methods", {})
        yield from collections(resource)


def description(products: Path, upstream: Upstream) -> Table:
    """Empty for a resource that the provider has by hand, as it has GKE's."""
    files = {path.stem: path for path in products.glob(f"{upstream.service}/*.yaml")} or {
        path.stem: path for path in products.glob(f"{API_NAMES.get(upstream.service)}/*.yaml")
    }
    endings = [name for name in files if folded(upstream.kind).endswith(folded(name))]
    name = max(endings, key=len, default=None)
    return dict(yaml.load(files[name].read_bytes(), yaml.CSafeLoader)) if name else {}


def facts_in(properties: list[Table], above: FieldPath = ()) -> Iterator[tuple[FieldPath, Table]]:
    for each in properties:
        path, facts = (*above, folded(each["name"])), {}
        if "default_value" in each:
            facts["reset"] = each["default_value"]
        elif each.get("type") in ZEROS and not (
            each.get("default_from_api") or each.get("required")
        ):
            facts["reset"] = ZEROS[each["type"]]
        facts = {} if above else facts | ({"immutable": True} if each.get("immutable") else {})
        keys = {"is_set": "unordered", "ignore_read": "writeOnly", "required": "required"}
        yield path, facts | {ours: True for theirs, ours in keys.items() if each.get(theirs)}
        yield from facts_in(each.get("item_type", each).get("properties") or [], path)


class GcpDrafter:
    def __init__(self, upstream: Upstream, service: str | None, noun: str | None) -> None:
        self.upstream = upstream
        self.api = service or API_NAMES.get(upstream.service, upstream.service)
        if not (text := get_static_doc(self.api, VERSIONS.get(self.api, "v1"))):
            raise DraftError(f"Google's client has no API {self.api}; give --service")
        self.document = json.loads(text)
        made = [(k, v) for k, v in collections(self.document) if v.keys() & {"create", "insert"}]
        wanted = noun or upstream.kind
        name, self.methods = max(made, key=lambda each: likeness(each[0], wanted), default=("", {}))
        if likeness(name, wanted) < 0.25:
            raise DraftError("the API has no method that creates it; give another --noun")
        self.create = self.methods.get("insert") or self.methods["create"]

    def resolved(self, schema: Table) -> Table:
        return dict(self.document["schemas"][schema["$ref"]]) if "$ref" in schema else schema

    def members(self, schema: Table) -> dict[str, Shape]:
        inner = schema.get("items") or schema.get("additionalProperties") or schema
        properties = self.resolved(inner).get("properties", {})
        return {name: self.shape(each) for name, each in properties.items()}

    def shape(self, schema: Table) -> Shape:
        kind = self.resolved(schema).get("type", "string")
        kind = "list" if kind == "array" else "map" if "additionalProperties" in schema else kind
        choices = [each for each in schema.get("enum", []) if not each.endswith("UNSPECIFIED")]
        as_text = "int64" in schema.get("format", "")
        return Shape(kind, lambda: self.members(schema), choices, as_text=as_text)

    def body(self, method: Table) -> tuple[str, dict[str, Shape]]:
        """The path in a request that takes the fields, and its members."""
        members = self.members(method.get("request", {}))
        fields = own_fields({"f": self.upstream.fields})
        options = [("body", members), *((f"body.{k}", v.members()) for k, v in members.items())]
        return max(options, key=lambda each: sum(bool(find(each[1], name)) for name in fields))

    def step(self, method: Table, writes_fields: bool = False) -> Table:
        parameters = method.get("parameters", {})
        given = {name: self.template(method, name) for name in method.get("parameterOrder", [])}
        given |= {"requestId": "$token"} if "requestId" in parameters else {}
        step = {"call": method["id"], "with": given}
        step |= {"into": self.body(method)[0]} if writes_fields else {}
        return step | ({"mask": "updateMask"} if "updateMask" in parameters else {})

    def template(self, method: Table, parameter: str) -> str:
        if f"{{+{parameter}}}" not in method["path"]:
            shared = find(
                ["project", "region", *self.upstream.fields], parameter.removesuffix("Id")
            )
            return f"${shared or '_name'}"
        prefix, _, suffix = method["path"].partition(f"{{+{parameter}}}")
        path = method["flatPath"].removeprefix(prefix).removesuffix(suffix)
        own = re.findall(r"\w+", self.create["flatPath"])[-1]
        return re.sub(
            r"{(\w+?)sId}", lambda m: f"${{{'_name' if f'{m[1]}s' == own else m[1]}}}", path
        )

    def updates(self) -> Table:
        main = self.methods.get("patch") or self.methods.get("update")
        setters = {k: v for k, v in self.methods.items() if re.match("set(?!Iam)|expand", k)}
        return setters | ({"settings": main} if main else {})

    def draft(self, probed: Probed, products: Path | None) -> Draft:
        described = description(products, self.upstream) if products else {}
        facts = dict(facts_in(described.get("properties") or []))
        updates, item = self.updates(), self.body(self.create)[1]
        taken = {name: self.body(method)[1] for name, method in updates.items()}
        api = Api("gcp", self.upstream.kind, item, taken, "labels", facts)
        fields = Fields(self.upstream, api, probed)
        status, unshown = fields.status(item)
        steps = {
            k: self.step(self.methods[v])
            for k, v in (("read", "get"), ("delete", "delete"))
            if v in self.methods
        }
        calls = {
            "create": self.step(self.create, True),
            "status": status | {"project": "$project"},
            "updates": {name: self.step(updates[name], True) for name in fields.updates_used()},
            **steps,
        }
        identity: Table = {
            "naming": "user",
            "repeat": "key",
            "key": ["_name"],
            "accountField": "project",
        }
        identity |= {} if "region" in self.upstream.fields else {"global": True}
        identity |= {"tagging": "always"} if "labels" in self.upstream.fields else {}
        notes = [f"the external name is: {self.upstream.external_name.get('external_name_is')}"]
        notes += [f"atProvider also has {', '.join(unshown)}"] if unshown else []
        if "Operation" in self.create.get("response", {}).get("$ref", ""):
            notes.append("writes return an operation, so give `operation`")
        notes += [
            f"the provider has {key}: {described[key]}"
            for key in ("mutex", "id_format")
            if key in described
        ]
        return Draft(fields, identity, calls, "[]", notes)
