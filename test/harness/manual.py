"""Reads the pages of the manual, for the tests that run and check them."""

import re

from harness import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```")


def blocks(page, *languages):
    """The page's code blocks in those languages, in order, as (language, text)."""
    return [found for found in BLOCK.findall(page.read_text()) if found[0] in languages]


def exchanges(console):
    """The commands of a `console` block, each with the output that the page shows for it."""
    return re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", console)
