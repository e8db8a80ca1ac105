"""Runs the examples in the README and the manual, and checks that what the pages name exists.

A block marked `text` is not an example.
"""

import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from harness import ROOT
from harness.crossplane import Estate
from harness.manifests import manifest
from harness.manual import BLOCK, DOCS, PAGES, blocks, exchanges
from harness.tasks import kind_file

# Pages whose examples need a setting of their own, and the tests that give it.
TESTED_ELSEWHERE = {
    "adopt-an-account.md": "test_discover.py",
    "first-steps.md": "test_tutorial.py",
    "investigate-an-incident.md": "test_forensics.py",
}
# A path from the project's root, unless it continues another path or is a parameter's value.
REPOSITORY_PATH = re.compile(
    r"(?<![\w./=-])(?:adapters|docs|engine|include|schemas|scripts|test|\.ci)/[\w./*-]*[\w/*]"
)
# A source file that a page names without its folder, such as `fold.c` or `wire/xml.c`.
SOURCE_FILE = re.compile(r"`([\w/*]+\.(?:c|h|py))`")
PLACEHOLDER = re.compile(r"(?:\b|_)(?:API|CLOUD|SERVICE|NAME|TARGET|Kind|N)\b")


def commands(page):
    """Of its shell blocks, the lines that run refold or set a variable for it."""
    lines = [line for _, text in blocks(page, "sh") for line in text.splitlines()]
    lines += [command for _, text in blocks(page, "console") for command, _ in exchanges(text)]
    return [line for line in lines if re.match(r"(build/)?refold |export REFOLD_", line)]


def pages_with(find):
    return [
        pytest.param(page, id=page.name)
        for page in PAGES
        if page.name not in TESTED_ELSEWHERE and find(page)
    ]


def manifests(page):
    return [text for _, text in blocks(page, "yaml") if text.startswith("apiVersion:")]


@pytest.mark.parametrize("page", pages_with(manifests))
def test_the_manifests_validate(refold, page):
    for text in manifests(page):
        assert refold.run("validate", "-f", "-", stdin=text).stdout


def test_the_guide_to_adding_a_field_quotes_the_kinds_file():
    [(_, text)] = blocks(DOCS / "how-to" / "add-a-field.md", "yaml")
    quoted, queue = yaml.safe_load(text), kind_file("sqs.Queue")
    assert quoted["fields"].items() <= queue["fields"].items()
    assert quoted["calls"]["updates"].items() <= queue["calls"]["updates"].items()


def provide_files(home):
    """What the pages call the reader's own."""
    shutil.copytree(DOCS / "examples", home / "docs" / "examples")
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
    if page.name in ("commands.md", "output-formats.md"):
        refold.run("apply", "-f", "network.yaml")
    if page.name == "share-a-log.md":
        (refold.home / "teams.yaml").write_text(manifests(page)[0])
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
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text()))
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Its relative links, each as the file that it leads to and the anchor in that file."""
    prose = re.sub(r"`[^`\n]*`", "x", BLOCK.sub("", page.read_text()))
    for link in re.findall(r"\]\(([^):]+)\)", prose):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
def test_the_links_lead_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_index_links_to_every_page():
    index = DOCS / "README.md"
    linked = {target for page in (index, DOCS / "reference/kinds.md") for target, _ in links(page)}
    assert set(DOCS.rglob("*.md")) - linked == {index}


def sources():
    folders = ("adapters", "engine", "include", "schemas", "scripts", "test", "docs/deploy")
    files = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return [path for path in files if path.is_file() and "__pycache__" not in path.parts]


@each_page
def test_the_files_that_it_names_exist(page):
    text, files = page.read_text(), sources()
    missing = [
        path
        for path in REPOSITORY_PATH.findall(text)
        if not any(ROOT.glob(PLACEHOLDER.sub("*", path).replace("**", "*")))
    ]
    missing += [
        name
        for name in SOURCE_FILE.findall(text)
        if not any(file.match(PLACEHOLDER.sub("*", name).replace("**", "*")) for file in files)
    ]
    assert missing == []


def test_the_pages_that_the_sources_name_exist():
    missing = [
        (str(file), page)
        for file in sources()
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(errors="replace"))
        if not (ROOT / page).exists()
    ]
    assert missing == []


def test_the_manual_has_every_command_and_flag(build):
    manual = "".join(page.read_text() for page in PAGES)
    script = subprocess.check_output([build / "refold", "completion", "zsh"], text=True)
    words = re.findall(r"(?m)^(\w+)\)$", script) + re.findall(r"'\*(--[\w-]+)", script)
    assert [word for word in words if not re.search(rf"[` ]{word}\b", manual)] == []
