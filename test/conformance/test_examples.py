"""Upstream's examples, unchanged: validate, apply, Ready, a sweep without writes, and delete."""

import csv
import json
import os
import subprocess
from contextlib import suppress
from fnmatch import fnmatchcase

import jmespath
import pytest
import yaml

from e2e.conftest import endpoint, gcp, moto_server, proxy, refold  # noqa: F401
from harness import ROOT
from harness.assumed import provide_what_is_assumed
from harness.cloud import Cloud
from harness.gcp import PROJECT
from harness.refold import condition
from harness.servers import Moto
from harness.services import by_service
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
SERVICES = by_service("examples")
RUNNABLE = [row["file"] for row in ROWS if row["runnable"] == "yes"]

# The index doesn't count these as placeholders, but no cloud takes them. Each comes with the
# field that `validate` must blame.
GAPS = {
    "<REPLACEME>": "data.credentials",
    "keybase:some_person_that_exists": "spec.forProvider.pgpKey",
    "region: my-aws-region": "spec.forProvider.region",
    "{ ... policy JSON ... }": "spec.forProvider.policy",
}


class StockMoto(Moto):
    def command(self):
        return [ROOT / "scripts" / "dev-cloud", str(self.port)]


@pytest.fixture(scope="module")
def stock_moto(tmp_path_factory):
    server = StockMoto(tmp_path_factory.mktemp("moto"))
    server.start()
    yield server
    server.stop()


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


def fields_of(document):
    return document.get("spec", {}).get("forProvider", {})


def parts_of(client, listings, name):
    for each in listings:
        yield from jmespath.search(each["at"], getattr(client, each["call"])(**{each["by"]: name}))


def listed(service, client):
    for operation, path in SERVICES[service]["listings"].items():
        scope = {"Scope": "Local"} if operation == "list_policies" else {}
        for name in jmespath.search(path, getattr(client, operation)(**scope)) or []:
            if operation == "list_keys":
                if "DeletionDate" in client.describe_key(KeyId=name)["KeyMetadata"]:
                    continue
            elif operation == "describe_repositories":
                with suppress(client.exceptions.LifecyclePolicyNotFoundException):
                    yield client.get_lifecycle_policy(repositoryName=name.partition("/")[2])[
                        "lifecyclePolicyText"
                    ]
            yield name
            yield from parts_of(client, SERVICES[service].get("parts", {}).get(operation, []), name)


def inventory(aws, google, documents):
    """What the clouds hold in the documents' services and regions, read without refold."""
    places = {
        (each["apiVersion"].partition(".")[0], fields_of(each).get("region", "us-east-1"))
        for each in documents
        if ".aws." in each["apiVersion"]
    }
    found = {name for place in places for name in listed(place[0], aws.client(*place))}
    return found.union(google.accounts, *(each.inventory() for each in google.services.values()))


def resources(program):
    return json.loads(program.run("get", "-A", "-o", "json").stdout)["items"]


def test_the_examples_validate(build):
    """All that fit their schema and have no placeholder, but for the fields with a gap."""
    rows = [row for row in ROWS if row["schema_valid"] == "yes"]
    files = [row["file"] for row in rows if row["placeholders"] == "no" or row["runnable"] == "yes"]
    assert files
    wrong = {}
    for file in files:
        command = [build / "refold", "validate", "-f", "-"]
        run = subprocess.run(command, input=text_of(file), text=True, capture_output=True)
        problems = [line for line in run.stderr.splitlines() if not line.startswith("warning: ")]
        blamed = {line.split(": ")[1] for line in problems}
        if (run.returncode, blamed) != (2 if gaps_in(file) else 0, gaps_in(file)):
            wrong[file] = problems
    assert not wrong, "\n".join(f"{file}: {problems}" for file, problems in wrong.items())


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
