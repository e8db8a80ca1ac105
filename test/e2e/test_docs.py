"""Runs the examples in the README and the manual. A block marked `text` is not an example."""

import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from harness import ROOT
from harness.crossplane import Estate
from harness.manifests import manifest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Pages whose examples need a setting of their own, and the tests that give it.
TESTED_ELSEWHERE = {
    "investigate-an-incident.md": "test_forensics.py",
    "add-a-kind.md": "test_kind_scripts.py",
    "testing.md": "test_scripts.py",
}


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())
    return [text for language, text in found if language in languages]


def commands(page):
    """Of its shell blocks, the lines that run refold or set a variable for it."""
    lines = [line for text in blocks(page, "sh") for line in text.splitlines()]
    lines += [
        line[2:]
        for text in blocks(page, "console")
        for line in text.splitlines()
        if line[:2] == "$ "
    ]
    return [line for line in lines if re.match(r"(build/)?refold |export REFOLD_", line)]


def pages_with(find):
    return [
        pytest.param(page, id=page.name)
        for page in PAGES
        if page.name not in TESTED_ELSEWHERE and find(page)
    ]


def manifests(page):
    return [text for text in blocks(page, "yaml") if text.startswith("apiVersion:")]


@pytest.mark.parametrize("page", pages_with(manifests))
def test_the_manifests_validate(refold, page):
    for text in manifests(page):
        assert refold.run("validate", "-f", "-", stdin=text).stdout


def provide_files(home):
    """What the pages call the reader's own."""
    shutil.copytree(ROOT / "docs" / "examples", home / "docs" / "examples")
    vpc = yaml.safe_dump(
        manifest("ec2.VPC", "core", labels={"stack": "shop"}, cidrBlock="10.0.0.0/16")
    )
    for name in ("network.yaml", "infra/network.yaml", "manifests/network.yaml"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(vpc)


@pytest.mark.parametrize("page", pages_with(commands))
def test_the_commands_succeed(request, refold, cloud, page):
    provide_files(refold.home)
    refold.run("init")
    if page.name == "migrate-from-crossplane.md":
        (refold.home / "estate.json").write_text(Estate(cloud, lost=0).as_list())
    for line in commands(page):
        first, *words = shlex.split(line.partition(" | ")[0], comments=True)
        if first == "export":
            name, _, value = words[0].partition("=")
            on_kafka = value.startswith("kafka://")
            refold.env[name] = request.getfixturevalue("broker").fresh_log() if on_kafka else value
        elif words == ["worker"]:
            refold.start(*words)
        else:
            refold.run(*words)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for link in re.findall(
        r"\]\(([^):]+)\)", re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "x", page.read_text())
    ):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_manual_has_every_command_and_flag(build):
    manual = "".join(page.read_text() for page in PAGES)
    script = subprocess.check_output([build / "refold", "completion", "zsh"], text=True)
    words = re.findall(r"(?m)^(\w+)\)$", script) + re.findall(r"'\*(--[\w-]+)", script)
    assert [word for word in words if not re.search(rf"[` ]{word}\b", manual)] == []
