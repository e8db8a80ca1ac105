"""Matching the names that upstream, Terraform and the clouds give to one thing."""

import re
from collections.abc import Iterable

from drafting import FieldPath


def folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def folded_path(path: Iterable[str]) -> FieldPath:
    return tuple(map(folded, path))


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", name)]


def stems(name: str) -> list[str]:
    return [re.sub(r"(?<=ss)es$|(?<!s)s$", "", re.sub("ies$", "y", word)) for word in words(name)]


def find(names: Iterable[str], *guesses: str) -> str | None:
    """The name that equals the earliest guess, apart from case and plurals."""
    names = list(names)
    for guess in guesses:
        exact = [name for name in names if folded(name) == folded(guess)]
        alike = [name for name in names if "".join(stems(name)) == "".join(stems(guess))]
        if exact or alike:
            return (exact or alike)[0]
    return None


def likeness(one: str, other: str) -> float:
    """The share of their words that both have."""
    ours, theirs = set(stems(one)), set(stems(other))
    return len(ours & theirs) / max(len(ours | theirs), 1)


def nearest(names: Iterable[str], name: str) -> str | None:
    """A name that shares at least half of the words."""
    best = max(names, key=lambda each: likeness(each, name), default=None)
    return best if best and likeness(best, name) >= 0.5 else None
