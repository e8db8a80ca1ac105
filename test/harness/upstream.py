"""Files of Crossplane and Argo CD, read from pinned Go modules, and a Lua to run Argo CD's rules."""

import functools
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

from harness.programs import SCRIPTS, conda_bin

ARGO, CROSSPLANE = "github.com/argoproj/argo-cd/v3", "github.com/crossplane/crossplane/v2"
# The folder package/crds of a checkout of provider-upjet-aws.
PROVIDER_CRDS = os.environ.get("REFOLD_PROVIDER_CRDS")


@functools.cache
def module(name):
    """The module's root in its zip file. Skips the test if Go is missing."""
    if not shutil.which("go"):
        pytest.skip(f"install Go, which fetches {name}")
    pins = map(str.split, (SCRIPTS / "pins/upstream-modules.txt").read_text().splitlines())
    version, checksum = next(pin[1:] for pin in pins if pin[0] == name)
    command = ["go", "mod", "download", "-json", f"{name}@{version}"]
    # The exit status is no guide: it is 1 if only building the module would need a newer Go.
    env = os.environ | {"GOTOOLCHAIN": "local", "GOPROXY": "off"}  # scripts/test has fetched it
    done = subprocess.run(command, cwd="/", env=env, capture_output=True, text=True, check=False)
    found = json.loads(done.stdout or "{}")
    assert found.get("Sum") == checksum, done.stdout + done.stderr
    return zipfile.Path(found["Zip"], f"{name}@{version}/")


def crossplane_crd(plural, group="apiextensions.crossplane.io"):
    return yaml.safe_load((module(CROSSPLANE) / f"cluster/crds/{group}_{plural}.yaml").read_text())


def _schema(node):
    """From a node of upstream/fields."""
    schema = {key: node[key] for key in ("default", "enum") if key in node}
    if node["t"] in ("array", "map"):
        key = "items" if node["t"] == "array" else "additionalProperties"
        return schema | {"type": node["t"].replace("map", "object"), key: _schema(node["of"])}
    if "f" in node:
        required = [name for name, each in node["f"].items() if each.get("req") is True]
        schema |= {"properties": {name: _schema(each) for name, each in node["f"].items()}}
        schema |= {"required": required} if required else {}
    return schema | {"type": node["t"]}


def _version(name, facts, stored):
    spec = {"t": "object", "f": facts["otherSpec"] | {"forProvider": facts["forProvider"]}}
    initial = {key: facts["forProvider"]["f"][key] for key in facts["initProviderFields"]}
    spec["f"]["initProvider"] = {
        "t": "object",
        "f": {k: v | {"req": 0} for k, v in initial.items()},
    }
    usage = crossplane_crd("usages")["spec"]["versions"][-1]["schema"]["openAPIV3Schema"]
    status = {
        "atProvider": _schema(facts["atProvider"]),
        "conditions": usage["properties"]["status"]["properties"]["conditions"],
        "observedGeneration": {"type": "integer"},
    }
    properties = {"spec": _schema(spec), "status": {"type": "object", "properties": status}}
    return {
        "name": name,
        "served": True,
        "storage": stored,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": {"type": "object", "properties": properties}},
    }


def provider_crd(shared, group, kind):
    """The provider's own file if PROVIDER_CRDS is set, and else one with its types and defaults."""
    facts = json.loads((shared / f"upstream/fields/{group}_{kind}.json").read_text())
    if PROVIDER_CRDS:
        return yaml.safe_load(Path(PROVIDER_CRDS, f"{group}_{facts['plural']}.yaml").read_text())
    last = max(facts["versions"])
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{facts['plural']}.{group}"},
        "spec": {
            "group": group,
            "scope": facts["scope"],
            "names": {"kind": kind, "plural": facts["plural"], "categories": ["managed"]},
            "versions": [_version(name, v, name == last) for name, v in facts["versions"].items()],
        },
    }


def _lua(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"[{_lua(k)}]={_lua(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ",".join(map(_lua, value)) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03}" for byte in value.encode()) + '"'
    return "nil" if value is None else json.dumps(value)


def argo_rule(found):
    """Argo CD's health.lua for the object: its kind's own, or else its domain's."""
    group = found["apiVersion"].split("/")[0]
    rules = module(ARGO) / "resource_customizations"
    own = rules / f"{group}/{found['kind']}/health.lua"
    domain = rules / f"_.{'.'.join(group.split('.')[-2:])}/_/health.lua"
    return (own if own.exists() else domain).read_text()


def health(objects, rule=None):
    """What Argo CD calls each object. Its Go code calls one that is being deleted Progressing."""
    program = [f"local function rule()\n{rule or argo_rule(objects[0])}\nend"]
    program += [f"obj = {_lua(each)}; print(rule().status)" for each in objects]
    lua = conda_bin("lua") / "lua"
    printed = subprocess.check_output([lua, "-"], input="\n".join(program), text=True).split()
    return [
        "Progressing" if "deletionTimestamp" in each["metadata"] else status
        for each, status in zip(objects, printed, strict=True)
    ]
