"""Google's discovery documents: their routes, and the shapes of their bodies."""

import functools
import json
import re
from importlib.resources import files

from harness.gcp.protocol import require

TYPES = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool]}
TYPES |= {"array": [list], "object": [dict]}
FORMATS = {"int64": r"-?\d+", "uint64": r"\d+", "byte": r"[-\w+/]*=*"}
OUTPUT_ONLY = re.compile(r"\[?output[ -]only", re.I)


@functools.cache
def document(name, version="v1"):
    path = files("googleapiclient") / f"discovery_cache/documents/{name}.{version}.json"
    return json.loads(path.read_text())


def methods_of(source, names):
    return functools.reduce(lambda at, name: at["resources"][name], names, source)["methods"]


def pattern_of(source, method):
    pattern = "/" + source["servicePath"] + method["path"]
    for plus, name in re.findall(r"\{(\+?)(\w+)\}", pattern):
        shape = method["parameters"][name].get("pattern", "[^/]+").strip("^$")
        shape = re.sub(r"\((?!\?)", "(?:", shape) if plus else "[^/]+"
        pattern = pattern.replace(f"{{{plus}{name}}}", f"({shape})")
    # A colon in the last segment starts a custom verb.
    return re.compile(pattern if ":" in method["path"] else rf"(?!/v\d.*:[a-zA-Z]+$){pattern}")


@functools.cache
def routes(name, version, resource):
    """(path pattern, method, schemas) for each method of a resource, such as projects.topics."""
    source = document(name, version)
    methods = methods_of(source, resource.split(".")).values()
    return [(pattern_of(source, method), method, source["schemas"]) for method in methods]


def resolved(schema, schemas):
    return schemas[schema["$ref"]] if "$ref" in schema else schema


def member_of(schema, name):
    return schema.get("properties", {}).get(name, schema.get("additionalProperties"))


def check_value(value, schema, schemas):
    schema = resolved(schema, schemas)
    if value is None or schema["type"] == "any":
        return
    if type(value) is int and schema.get("format") in ("int64", "uint64"):
        return
    require(type(value) in TYPES[schema["type"]], f"Invalid value {value!r}")
    for item in value if schema["type"] == "array" else ():
        check_value(item, schema["items"], schemas)
    for name in value if schema["type"] == "object" else ():
        require(inner := member_of(schema, name), f'Unknown name "{name}": Cannot find field.')
        check_value(value[name], inner, schemas)


def is_output_only(member):
    return member.get("readOnly") or OUTPUT_ONLY.match(member.get("description", ""))


def accepted(value, schema, schemas):
    """What a server takes from a request: no read-only members, and 64-bit integers as text."""
    schema = resolved(schema, schemas)
    if value is None or schema["type"] == "any":
        return value
    if isinstance(value, list):
        return [accepted(item, schema["items"], schemas) for item in value]
    if isinstance(value, dict):
        members = {name: member_of(schema, name) for name in value}
        kept = [name for name in value if not is_output_only(members[name])]
        return {name: accepted(value[name], members[name], schemas) for name in kept}
    if schema["type"] != "string":
        return value
    require(value in schema.get("enum", [value]), f"Invalid value {value!r} for an enum")
    if schema.get("format") == "google-duration":
        require(re.fullmatch(r"-?\d+(\.\d{1,9})?s", value), f"Invalid duration {value!r}")
        return re.sub(r"(\.000)?000000$|000$", "", f"{float(value[:-1]):.9f}") + "s"
    shape = FORMATS.get(schema.get("format"), "(?s).*")
    require(re.fullmatch(shape, str(value)), f"Invalid value {value!r}")
    return str(value)


def without_defaults(value, schema, schemas):
    """As proto3 writes JSON. An empty message stays."""
    schema = resolved(schema, schemas)
    if isinstance(value, list) and "items" in schema:
        return [without_defaults(item, schema["items"], schemas) for item in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    shown = {}
    for name, each in value.items():
        member = resolved(member_of(schema, name), schemas)
        zero = "0" if "int64" in member.get("format", "") else member.get("enum", [None])[0]
        if (each and each != zero) or (each == {} and "properties" in member):
            shown[name] = without_defaults(each, member, schemas)
    return shown
