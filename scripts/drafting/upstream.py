"""What Crossplane says of a kind: its fields, references and external name."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from drafting import Table


@dataclass
class Upstream:
    group: str
    kind: str
    plural: str
    versions: list[str]
    fields: Table  # of every version. In a node, `t` is the type, `f` the members, `of` the element
    status: Table
    references: list[Table]
    external_name: Table = field(default_factory=dict)  # its row of external-names.tsv

    @property
    def service(self) -> str:
        return self.group.split(".")[0]

    @property
    def cloud(self) -> str:
        return self.group.split(".")[1]

    @property
    def terraform_type(self) -> str:
        return str(self.external_name.get("terraform_type") or "")


def reduce(schema: Table) -> Table:
    """An OpenAPI schema in the form of a field list."""
    if "additionalProperties" in schema:
        return {"t": "map", "of": reduce(schema["additionalProperties"])}
    if "items" in schema:
        return {"t": "array", "of": reduce(schema["items"]), "listType": schema.get(LIST_TYPE)}
    members = schema.get("properties", {}).items()
    return {"t": schema["type"], "f": {name: reduce(each) for name, each in members}}


LIST_TYPE = "x-kubernetes-list-type"


def field_list(crd: Table) -> Table:
    spec, versions = crd["spec"], {}
    for each in spec["versions"]:
        top = reduce(each["schema"]["openAPIV3Schema"])["f"]
        versions[each["name"]] = top["spec"]["f"] | top.get("status", {}).get("f", {})
    return {"group": spec["group"], "versions": versions, **spec["names"]}


def own_fields(node: Table) -> Table:
    """Without the siblings by which a field refers."""
    return {
        name: each
        for name, each in node.get("f", {}).items()
        if name.endswith("SecretRef")
        or not {"policy"} <= each.get("of", each).get("f", {}).keys()
        or not name.endswith(("Ref", "Refs", "Selector"))
    }


def read_upstream(path: Path, external_names: Path | None) -> Upstream:
    """`path` holds a CRD, or its field list in the conformance data."""
    document = yaml.load(path.read_bytes(), yaml.CSafeLoader)
    facts = field_list(document) if "spec" in document else document
    versions = [facts["versions"][name] for name in sorted(facts["versions"])]
    lines = external_names.read_text(encoding="utf-8").splitlines() if external_names else []
    rows = {(row["group"], row["kind"]): row for row in csv.DictReader(lines, delimiter="\t")}
    return Upstream(
        facts["group"],
        facts["kind"],
        facts["plural"],
        sorted(facts["versions"]),
        {name: node for each in versions for name, node in each["forProvider"]["f"].items()},
        versions[-1].get("atProvider", {}).get("f", {}),
        [reference for each in reversed(versions) for reference in each.get("references", [])],
        rows.get((facts["group"], facts["kind"]), {}),
    )
