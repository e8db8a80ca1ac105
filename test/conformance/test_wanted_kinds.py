"""The kinds of kinds-wanted.tsv, which public platforms use most."""

import csv

import pytest

from e2e.test_field_coverage import count_fields
from harness.kind_cases import WRITELESS
from harness.services import by_kind
from harness.tasks import kind_file


@pytest.fixture(scope="module")
def wanted(shared):
    """Their files, by names such as rds.Cluster."""
    rows = csv.DictReader((shared / "kinds-wanted.tsv").read_text().splitlines(), delimiter="\t")
    names = [".".join(row["kind"].split(".")[1::-1]) for row in rows]
    return {name: kind_file(name) for name in names}


def test_two_thirds_need_no_c(wanted):
    plain = [
        file for file in wanted.values() if "rules" not in file and "hooks" not in file["calls"]
    ]
    print(f"{len(plain)} of {len(wanted)} need no C")
    assert len(plain) >= len(wanted) * 2 / 3


def test_nine_in_ten_of_their_fields_count(wanted):
    count, _, total = count_fields(wanted.keys() - WRITELESS.keys())
    print(f"{count} of {total} fields count")
    assert count >= 0.9 * total


def test_most_pass_the_oracle(wanted):
    on_aws = {name for name, file in wanted.items() if ".aws." in file["group"]}
    failing = {name for name, known in by_kind("oracle").items() if "fails" in known}
    passing = on_aws - failing - WRITELESS.keys()
    print(f"{len(passing)} of {len(on_aws)} pass the oracle")
    assert len(passing) >= 0.85 * len(on_aws)
