"""A manifest's fields as the arguments of a Terraform resource, by the provider's schema."""

from harness.cloud import ACCOUNT
from harness.services import by_kind

TYPES = by_kind("terraform")
EMPTY = ("", [], {})


def members(block):
    return block.get("attributes", {}) | block.get("block_types", {})


def argument_name(field, names):
    """Upjet's names are the provider's in camel case, with a suffix on those that take a Secret."""
    wanted = field.removesuffix("SecretRef").lower()
    found = [name for name in names if name.replace("_", "") == wanted]
    assert found, f"the provider has no argument for {field}"
    return found[0]


def is_required(field, block):
    member = members(block)[argument_name(field, members(block))]
    return bool(member.get("required") or member.get("min_items"))


def arguments(fields, block):
    # Upjet's types leave out a string that is empty, even where the provider requires it.
    attributes = block.get("attributes", {}).items()
    given = {k: "" for k, each in attributes if each.get("required") and each["type"] == "string"}
    for field, value in fields.items():
        name = argument_name(field, members(block))
        member = members(block)[name]
        if "block" in member:
            given[name] = [arguments(item, member["block"]) for item in _as_list(value)]
        # A manifest clears a field with an empty value, which the provider's validation may
        # refuse. Leaving the argument out means the same, unless the cloud may choose it.
        elif value not in EMPTY or member.get("computed"):
            given[name] = _value(value, member["type"])
    return given


def _as_list(value):
    return value if isinstance(value, list) else [value]


def _value(value, type_):
    match type_:
        case ["list" | "set", element]:
            return [_value(item, element) for item in _as_list(value)]
        case ["map", element]:
            return {key: _value(item, element) for key, item in value.items()}
        case ["object", types]:
            named = {argument_name(field, types): item for field, item in value.items()}
            return dict.fromkeys(types) | {k: _value(v, types[k]) for k, v in named.items()}
    return _literal(value) if isinstance(value, str) else value


def _literal(text):
    return text.replace("${", "$${").replace("%{", "%%{")


def _respelled(it):
    for rule in TYPES[it.kind].get("respell", []):
        if all(it.inputs.get(name) == value for name, value in rule["if"].items()):
            it = it.edited(rule["then"])
    return it.inputs


def resource(label, it, schemas):
    """The configuration that asks for what `it`, a Thing, asks for."""
    row, fields = TYPES[it.kind], _respelled(it) | ({"region": it.region} if it.region else {})
    name = fields.pop("_name", None)
    given = arguments(fields, schemas[row["type"]])
    if name and "name" in row:
        given[row["name"]] = row.get("prefix", "") + name
    return {"resource": {row["type"]: {label: given}}}


def imported(label, it, schemas):
    """The same, with the import of the object whose external name is `it.id`."""
    row, fields = TYPES[it.kind], _respelled(it)
    joint = row.get("joint", "_")
    words = {k: joint.join(map(str, v)) if isinstance(v, list) else v for k, v in fields.items()}
    words |= {"id": it.id, "region": it.region, "account": ACCOUNT}
    id_ = row.get("import", "{id}").format(**words) + (f"@{it.region}" if it.region else "")
    source = {"to": f"{row['type']}.{label}", "id": _literal(id_)}
    return resource(label, it, schemas) | {"import": [source]}
