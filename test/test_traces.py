"""The traces of test/traces, and the runner's own promises."""

import subprocess
from pathlib import Path

import pytest

TRACES = sorted((Path(__file__).parent / "traces").rglob("*.txt"))
TRACE_TEXT = "# A comment.\napply Net/a\nconverge\n----\n{}\n\ncloud\n----\n"


def run(build, *arguments):
    return subprocess.run([build / "trace", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("trace", TRACES, ids=lambda path: path.stem)
def test_trace(build, trace):
    result = run(build, trace)
    assert result.returncode == 0, result.stderr
    # --rewrite would accept these too.
    assert "NEVER COMES TO REST" not in trace.read_text()
    assert " CAME\n" not in trace.read_text()
    assert "unknown field" not in trace.read_text()


def test_a_wrong_expectation_fails_until_it_is_rewritten(build, tmp_path):
    trace = tmp_path / "trace.txt"
    trace.write_text(TRACE_TEXT.format("Net/a     is wrong"))
    result = run(build, trace)
    assert result.returncode == 1
    assert "line 5\n  expected: Net/a     is wrong\n       got: Net/a     Applied" in result.stderr

    assert run(build, "--rewrite", trace).returncode == 0
    assert trace.read_text().startswith(
        TRACE_TEXT.format("Net/a     Applied\nNet/a     is Available as Net#1.")
    )
    assert run(build, trace).returncode == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("aply Net/a", "no such command"),
        ("run Net/b", "no resource is named 'Net/b'"),
        ("reply Net/a write lsot", "no such reply"),
        ("run for 5", "needs a duration"),
        ("apply Net/b", "need a line ---- after them"),
    ],
)
def test_a_mistake_in_a_trace_is_named_and_rewrites_nothing(build, tmp_path, line, cause):
    trace = tmp_path / "trace.txt"
    trace.write_text(text := f"apply Net/a\n----\n\n{line}\n")
    result = run(build, "--rewrite", trace)
    assert result.returncode == 1 and cause in result.stderr
    assert trace.read_text() == text
