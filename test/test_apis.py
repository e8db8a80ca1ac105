"""The API tables hold what the kinds call."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness.cloud import API_NAMES

ROOT = Path(__file__).resolve().parent.parent

# Its `set` and `remove` are parameters.
DELTA = r"delta: \{[^}]*\}|(?m:^( +)delta:\n(\1 .*\n)+)"


def check(root):
    command = [sys.executable, ROOT / "scripts/generate-apis", "--check", "--root", root]
    return subprocess.run(command, capture_output=True, text=True)


def test_tables_are_current():
    result = check(ROOT)
    assert result.returncode == 0, result.stderr


def test_a_new_call_makes_its_table_stale(tmp_path):
    shutil.copytree(ROOT / "schemas/apis", tmp_path / "schemas/apis")
    service = tmp_path / "schemas/kinds/aws/sts"
    service.mkdir(parents=True)
    (service / "Session.yaml").write_text("create: {call: GetSessionToken}\n")
    result = check(tmp_path)
    assert result.returncode == 1
    assert "aws.sts.json" in result.stderr


def test_every_call_of_a_kind_is_in_its_table():
    """The generator passes over a misspelt name, as over any word that is no operation."""
    calls = {
        (path.parent.name, call)
        for path in ROOT.glob("schemas/kinds/aws/*/*.yaml")
        for call in re.findall(
            r"\b(?:call|list|set|remove|clear): ([A-Z]\w+)(?![\w.])",
            re.sub(DELTA, "", path.read_text()),
        )
    }
    assert calls
    for service, call in calls:
        table = (ROOT / f"schemas/apis/aws.{API_NAMES.get(service, service)}.json").read_text()
        assert f'\n"{call}":{{"method"' in table, f"{service} has no {call}"
