"""Differences between two states of a resource, each as a path and the two values."""

import json
import re

from oracle.translate import members

RANDOM_ID = re.compile(
    r"(?<=-)[0-9a-f]{17}\b|(?<=fs-)[0-9a-f]{8}\b|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
NOTHING = (None, "", [], {}, False, 0)  # the provider's older resources can't tell these apart


def differences(one, other, path=()):
    one, other = _decoded(one), _decoded(other)
    if one == other or (one in NOTHING and other in NOTHING):
        return
    if isinstance(one, dict) and isinstance(other, dict):
        for name in sorted(one.keys() | other.keys()):
            yield from differences(one.get(name), other.get(name), (*path, name))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from differences(*pair, path)
    else:
        yield ".".join(path), one, other


def _decoded(value):
    """A JSON document in a string, such as a policy, is compared without its layout."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return json.dumps(json.loads(value), sort_keys=True)
        except ValueError:
            pass
    return value


def planned(change):
    """What a plan would change. An attribute that only follows from a change doesn't count."""
    if change["actions"] == ["no-op"]:
        return []
    after = _known(change["after"], change["after_unknown"], change["before"])
    return list(differences(change["before"], after))


def _known(after, unknown, before):
    """`after`, with the old value wherever the new one is unknown."""
    if unknown is True:
        return before
    if isinstance(unknown, dict) and isinstance(after, dict) and isinstance(before, dict):
        return after | {k: _known(after.get(k), v, before.get(k)) for k, v in unknown.items()}
    if all(isinstance(each, list) and len(each) == len(after) for each in (after, unknown, before)):
        return [_known(*each) for each in zip(after, unknown, before, strict=True)]
    return after


def settable(state, block):
    """Without the id, and whatever else only the cloud can set."""
    kept = {}
    for name, member in members(block).items():
        if "block" in member and isinstance(state.get(name), list):
            kept[name] = [settable(item, member["block"]) for item in state[name]]
        elif name not in ("id", "tags_all") and (member.get("optional") or member.get("required")):
            kept[name] = state.get(name)
    return kept


def without_ids(state):
    """Those of what the cloud makes beside an object, such as an instance's interface."""
    return json.loads(RANDOM_ID.sub("ID", json.dumps(state)))
