"""scripts/check-layers, on a tiny tree that each test spoils in one way."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parent.parent / "scripts" / "check-layers"
TABLE = "| `engine/low/` | a job | {} |\n| `engine/mid/` | a job | low |\n| `engine/top/` | a job | mid |\n"
TREE = {
    "docs/architecture.md": TABLE.format(""),
    "engine/low/a.c": '// Not rf_top.\nint rf_low(void) {\n    return *"rf_top";\n}\n',
    "engine/mid/a.c": '#include "engine/mid/sub/a.h"\n',
    "engine/mid/sub/a.h": "",
    "engine/top/a.c": "int rf_top(void) {\n    return rf_low();\n}\n",
}


def check(root, changes):
    for name, text in (TREE | changes).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)


def test_a_folder_may_use_what_its_dependencies_use(tmp_path):
    result = check(tmp_path, {})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"engine/low/b.c": '#include "engine/top/a.h"\n'}, "engine/low may not use engine/top"),
        ({"engine/mid/b.c": "int x = rf_top();\n"}, "uses rf_top, but engine/mid may not"),
        ({"engine/mid/sub/a.h": '#include "engine/mid/a.h"\n'}, "depend on each other"),
        ({"engine/new/a.c": ""}, "has no row"),
        ({"docs/architecture.md": TABLE.format("top")}, "not a row above it"),
        ({"include/refold/a.h": '#include "engine/low/a.h"\n'}, "includes only contracts"),
        ({f"engine/low/{n}.c": "" for n in range(40)}, "41 source files; split it"),
    ],
)
def test_a_break_of_the_layers_is_named(tmp_path, changes, problem):
    result = check(tmp_path, changes)
    assert result.returncode == 1 and problem in result.stderr
