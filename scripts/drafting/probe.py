"""Asks a Terraform provider which arguments force a replacement, which its schema doesn't say.

OpenTofu plans against a made-up state, without a refresh. Every argument is unknown until the apply,
so that each one changes and none can fail a validation. Any call would go to a closed loopback port.
"""

import json
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from drafting import FieldPath, Table
from drafting.names import folded, folded_path

UNKNOWN = "${jsondecode(timestamp())}"
NOWHERE = "http://127.0.0.1:9"
SKIPPED = ("credentials_validation", "requesting_account_id", "metadata_api_check")
SETTINGS: Table = {
    "aws": {"region": "us-east-1", "access_key": "none", "secret_key": "none", "max_retries": 0}
    | {f"skip_{name}": True for name in SKIPPED},
    "google": {"project": "probe", "region": "us-central1", "access_token": "none"},
}
NOT_PROBED = {"id", "region", "timeouts", "tags_all"}


@dataclass
class Probed:
    """Paths are folded. `replaces` is None if the provider refused the plan."""

    replaces: set[FieldPath] | None = None
    arguments: dict[FieldPath, Table] = field(default_factory=dict)  # as the schema has them
    nested: bool = False  # `replaces` covers the members of blocks


def made_up(kind: Any) -> Any:
    if isinstance(kind, str):
        return {"number": 1, "bool": True}.get(kind, "{}")
    if kind[0] == "object":
        return {name: made_up(each) for name, each in kind[1].items()}
    return {"key": made_up(kind[1])} if kind[0] == "map" else [made_up(kind[1])]


def blocks(block: Table) -> Table:
    return {k: v for k, v in block.get("block_types", {}).items() if k not in NOT_PROBED}


def state_of(block: Table) -> Table:
    attributes = block.get("attributes", {}).items()
    state = {name: made_up(each["type"]) for name, each in attributes if not each.get("write_only")}
    return state | {name: [state_of(each["block"])] for name, each in blocks(block).items()}


def settable(block: Table) -> Table:
    return {
        name: each
        for name, each in block.get("attributes", {}).items()
        if each.get("optional") or each.get("required")
        if not name.endswith(("_wo", "_wo_version"))  # write-only, which upstream lacks
    }


def unknowns(block: Table, nested: bool) -> Table:
    """Unless `nested`, each block is unknown as a whole, so that no two exclude each other."""
    inner: Table = {
        name: [unknowns(each["block"], nested)] * max(each.get("min_items", 0), 1)
        for name, each in blocks(block).items()
    }
    if inner and not nested:
        inner = {"dynamic": {k: {"for_each": UNKNOWN, "content": v[0]} for k, v in inner.items()}}
    return dict.fromkeys(settable(block), UNKNOWN) | inner


def arguments(block: Table, above: FieldPath = ()) -> dict[FieldPath, Table]:
    found = {(*above, folded(name)): each for name, each in settable(block).items()}
    for name, each in blocks(block).items():
        path = (*above, folded(name))
        found |= {path: each} | arguments(each["block"], path)
    return found


class Probe:
    def __init__(self, tofu: Path, plugins: Path, provider: str, folder: Path) -> None:
        self.tofu, self.provider, self.folder = tofu, provider, folder
        self.source = f"registry.terraform.io/hashicorp/{provider}"
        required = {"required_providers": {provider: {"source": self.source}}}
        self.write("main.tf.json", terraform=required, provider={provider: SETTINGS[provider]})
        self.run("init", f"-plugin-dir={plugins}")
        shown = json.loads(self.run("providers", "schema", "-json"))
        self.schemas = shown["provider_schemas"][self.source]["resource_schemas"]

    def write(self, name: str, **content: Any) -> None:
        (self.folder / name).write_text(json.dumps(content), encoding="utf-8")

    def run(self, *args: str) -> str:
        env = dict.fromkeys(("AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"), NOWHERE)
        env |= {"HOME": str(self.folder), "AWS_EC2_METADATA_DISABLED": "true", "GOGC": "400"}
        env |= {"GCE_METADATA_HOST": NOWHERE.removeprefix("http://"), "CHECKPOINT_DISABLE": "1"}
        command = [str(self.tofu), *args]
        return subprocess.run(
            command, cwd=self.folder, env=env, capture_output=True, text=True, check=False
        ).stdout

    def instance(self, name: str) -> Table:
        schema = self.schemas[name]
        state = state_of(schema["block"])
        state |= {"region": SETTINGS[self.provider]["region"]} if "region" in state else {}
        return {
            "mode": "managed",
            "type": name,
            "name": "it",
            "provider": f'provider["{self.source}"]',
            "instances": [{"schema_version": schema["version"], "attributes": state}],
        }

    def configuration(self, name: str, nested: bool) -> Table:
        given = unknowns(self.schemas[name]["block"], nested)
        return {"it": {key: value for key, value in given.items() if key not in NOT_PROBED}}

    def plan(self, tries: dict[str, bool]) -> tuple[Table, set[str]]:
        """The changes by type, and the types that an error names."""
        self.write("it.tf.json", resource={k: self.configuration(k, v) for k, v in tries.items()})
        resources = [self.instance(name) for name in tries]
        self.write("terraform.tfstate", version=4, serial=1, lineage="probe", resources=resources)
        (self.folder / "plan").unlink(missing_ok=True)
        output = self.run("plan", "-refresh=false", "-json", "-out=plan")
        notes = [json.loads(line).get("diagnostic", {}) for line in output.splitlines()]
        errors = [each for each in notes if each.get("severity") == "error"]
        refused = {each.get("address", "").partition(".")[0] for each in errors}
        plan = json.loads(self.run("show", "-json", "plan") or "{}")
        return {each["type"]: each["change"] for each in plan.get("resource_changes", [])}, refused

    def ask(self, types: set[str]) -> dict[str, Probed]:
        """A type that is refused with its nested arguments gets one more plan without them."""
        tries = dict.fromkeys(types & self.schemas.keys(), True)
        found = {name: Probed(None, arguments(self.schemas[name]["block"])) for name in tries}
        while tries:
            changes, refused = self.plan(tries)
            for name in changes.keys() - refused:
                paths = changes[name].get("replace_paths", [])
                named = (folded_path(x for x in path if isinstance(x, str)) for path in paths)
                found[name].replaces, found[name].nested = set(named), tries.pop(name)
            if not refused & tries.keys():
                break
            tries = {k: v and k not in refused for k, v in tries.items() if v or k not in refused}
        return found


def probe(cloud: str, types: set[str]) -> dict[str, Probed]:
    """By resource type. The programs come from scripts/pins/."""

    def prefix(pins: str) -> Path:
        script = Path(__file__).resolve().parents[1] / "conda-prefix"
        return Path(subprocess.check_output([script, pins], text=True).strip())

    provider, pins = ("aws", "tofu") if cloud == "aws" else ("google", "tofu-google")
    with tempfile.TemporaryDirectory() as folder:
        tofu, plugins = prefix("tofu") / "bin/tofu", prefix(pins) / "plugins"
        return Probe(tofu, plugins, provider, Path(folder)).ask(types)
