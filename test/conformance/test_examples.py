"""Upstream's examples, unchanged: validate, apply, Ready, a sweep without writes, and delete."""

import csv
import json
import os
import subprocess
from fnmatch import fnmatchcase

import pytest
import yaml

from e2e.conftest import endpoint, gcp, moto_server, proxy, refold, stock_moto  # noqa: F401
from harness import ROOT
from harness.assumed import provide_what_is_assumed
from harness.cloud import Cloud
from harness.gcp import PROJECT
from harness.inventory import SERVICES, inventory
from harness.refold import condition
from harness.spellings import spellings

FOLDER = ROOT / os.environ["REFOLD_SHARED"] / "upstream"
SETS = ["examples", "next/examples"]
ROWS = [
    row | {"file": f"{name}/{row['file']}"}
    for name in SETS
    for row in csv.DictReader(
        (FOLDER / name / "index.tsv").read_text().splitlines(), delimiter="\t"
    )
]
RUNNABLE = [row["file"] for row in ROWS if row["runnable"] == "yes"]
# Those that fit their schema, and have no placeholder that the tests can't fill.
COMPLETE = [
    row["file"]
    for row in ROWS
    if row["schema_valid"] == "yes" and (row["placeholders"] == "no" or row["runnable"] == "yes")
]

# The index doesn't count these as placeholders, but no cloud takes them. Each comes with the
# field that `validate` must blame.
GAPS = {
    "<REPLACEME>": "data.credentials",
    "keybase:some_person_that_exists": "spec.forProvider.pgpKey",
    "region: my-aws-region": "spec.forProvider.region",
    "{ ... policy JSON ... }": "spec.forProvider.policy",
}


@pytest.fixture
def moto(request, file):
    """With AWS's managed policies only where needed: each reset then costs seconds."""
    needs_policies = ":iam::aws:policy/" in text_of(file)
    server = request.getfixturevalue("stock_moto" if needs_policies else "moto_server")
    server.reset()
    return server


def text_of(file):
    return (FOLDER / file).read_text().replace("${Rand.RFC1123Subdomain}", "any-name")


def gaps_in(file):
    listed = set(known(file).get("refused", []))
    return listed | {field for gap, field in GAPS.items() if gap in text_of(file)}


def known(file):
    """Why the file can't run, if its service's file says so."""
    entries = (each for file_ in SERVICES.values() for each in file_.get("fails", {}).items())
    return next((entry for pattern, entry in entries if fnmatchcase(file, pattern)), {})


def runs(file):
    return not gaps_in(file) and not known(file)


def resources(program):
    return json.loads(program.run("get", "-A", "-o", "json").stdout)["items"]


@pytest.mark.sampled(30)
@pytest.mark.parametrize("file", COMPLETE)
def test_an_example_validates(build, file):
    """But for the fields with a gap."""
    command = [build / "refold", "validate", "-f", "-"]
    run = subprocess.run(command, input=text_of(file), text=True, capture_output=True)
    problems = [line for line in run.stderr.splitlines() if not line.startswith("warning: ")]
    blamed = {line.split(": ")[1] for line in problems}
    assert (run.returncode, blamed) == (2 if gaps_in(file) else 0, gaps_in(file)), problems


@pytest.mark.parametrize(("name", "share"), [("examples", 0.95), ("next/examples", 0.9)])
def test_few_runnable_examples_have_a_gap(name, share):
    files = [file for file in RUNNABLE if file.startswith(name)]
    print(f"{sum(map(runs, files))} of {len(files)} run")
    assert sum(map(runs, files)) >= share * len(files)


@pytest.mark.sampled(4, rest_optimised=True)
@pytest.mark.parametrize(
    ("file", "emulator"),
    [(file, "corrected") for file in RUNNABLE if runs(file)]
    # Plain moto lacks many of the second set's kinds.
    + [(file, "plain") for file in RUNNABLE if runs(file) and file.startswith(SETS[0])],
)
def test_an_example_lives_and_goes(file, emulator, refold, proxy, gcp, tmp_path):  # noqa: F811
    text = text_of(file)
    documents = [each for each in yaml.safe_load_all(text) if each]
    if emulator == "plain":
        proxy.leave_moto_uncorrected()
    refold.env |= {"GOOGLE_CLOUD_PROJECT": PROJECT, "REFOLD_CALL_TIMEOUT": "30s"}
    cloud = Cloud(proxy.url)  # some objects exist only in the corrections
    provide_what_is_assumed(cloud, gcp, documents)
    before = inventory(cloud, gcp, documents)

    refold.run("apply", "-f", "-", "--timeout", "40s", stdin=text)
    ready = [condition(each, "Ready")["status"] for each in resources(refold)]
    assert ready == ["True"] * len(documents)
    if any(
        "forProvider" in each.get("spec", {}) for each in documents
    ):  # not a ProviderConfig alone
        assert inventory(cloud, gcp, documents) > before
    writes = proxy.writes + gcp.writes
    refold.run("worker", "--once")
    assert proxy.writes + gcp.writes == writes
    for spelling, saved in spellings(text).items():
        (tmp_path / spelling).write_bytes(saved)
        refold.run("plan", "-f", tmp_path / spelling, "--detailed-exitcode")

    refold.run("delete", "-f", "-", "--timeout", "40s", stdin=text)
    assert resources(refold) == []
    assert inventory(cloud, gcp, documents) == before
