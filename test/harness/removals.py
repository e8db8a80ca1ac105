"""The ways to take one thing out of a manifest, and how to tell that the cloud has lost it.

A path is a tuple of names and indexes. Its pattern has "*" for each index and map key.
"""

import copy

UNSETTABLE = ("internal", "unsupported", "local")


def _spelled_out(field):
    return {"type": field} if isinstance(field, str) else field


def _members(field):
    members = field.get("fields", {}).items()
    return {name: each for name, each in members if not any(map(each.get, UNSETTABLE))}


def lists_secrets(field):
    return _spelled_out(field.get("of", {})).get("secretRef", False)


def patterns(field, above=()):
    """Of every optional field, member, list item and map key in a kind's file."""
    field = _spelled_out(field)
    for name, member in _members(field).items():
        if not member.get("required"):
            yield (*above, name)
        yield from patterns(member, (*above, name))
    if "of" in field:
        yield (*above, "*")
        yield from patterns(field["of"], (*above, "*"))


def paths(field, value, above=(), pattern=()):
    """Each (path, pattern) that a value has, innermost first."""
    field = _spelled_out(field)
    if "of" in field:
        for key in list(value if isinstance(value, dict) else range(len(value)))[-1:]:
            yield from paths(field["of"], value[key], (*above, key), (*pattern, "*"))
            yield (*above, key), (*pattern, "*")
    for name, member in _members(field).items():
        if name in value:
            yield from paths(member, value[name], (*above, name), (*pattern, name))
            if not member.get("required"):
                yield (*above, name), (*pattern, name)


def at(value, path):
    for step in path:
        value = value[step]
    return value


def without(inputs, path):
    rest = copy.deepcopy(inputs)
    del at(rest, path[:-1])[path[-1]]
    return rest


def written(path):
    """As refold prints it."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:]


def found(value, path):
    """All that a reading has at the path, at any index."""
    if not path:
        return [value]
    if isinstance(path[0], int):
        items = value if isinstance(value, list) else []
        return [each for item in items for each in found(item, path[1:])]
    has_it = isinstance(value, dict) and path[0] in value
    return found(value[path[0]], path[1:]) if has_it else []


def defaults_at(field, pattern):
    """What the kind's file gives for the pattern, on the field or on what is around it."""
    values = []
    for step in pattern:
        field = _spelled_out(field["of"] if step == "*" else field["fields"][step])
        values = [each for value in values for each in found(value, (0 if step == "*" else step,))]
        values += [field[key] for key in ("reset", "default") if key in field]
    return values


def sample(name, field, n=1):
    """A value with each member that reads show. It differs with `n`."""
    field = _spelled_out(field)
    match field.get("type"):
        case "object":
            return {key: sample(key, member, n) for key, member in _members(field).items()}
        case "list":
            return [sample(name, field["of"], n)]
        case "map":
            return {"key": f"v{n}"}
        case "boolean":
            return n == 1
        case "integer":
            return 10 + n
    if name.endswith(("Duration", "Backoff", "ttl")):
        return f"60{n}.500s"
    return field["choices"][n - 1] if "choices" in field else f"{n}00"
