"""Types the tutorial into one shell, and compares what each command prints with the page."""

import re
import shlex
import subprocess

import pytest

from harness.manual import DOCS, blocks, exchanges
from harness.waiting import PATIENCE

PAGE = DOCS / "tutorial" / "first-steps.md"
PAGES_ENDPOINT = "http://127.0.0.1:5000"
END_OF_OUTPUT = "<end of output>"
# Times, tokens, ids, the user and the host, and ages.
VARIES = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+Z|rf-[\w-]+|\b(?:vpc|subnet)-[0-9a-f]+|(?<=request )\S+"
    r"|(?<=by )\S+ from \S+|\b\d[\d.]*m?s\b"
)


def steps():
    """Each thing that the reader types, with the output that the page shows."""
    for language, text in blocks(PAGE, "sh", "yaml", "console"):
        if language == "console":
            yield from exchanges(text)
        elif language == "yaml":
            yield f"printf %s {shlex.quote(text)} > shop.yaml", ""
        else:
            yield text, ""


def outline(command, output):
    lines = [" ".join(VARIES.sub("*", line).split()) for line in output.strip().splitlines()]
    # Resources that don't depend on each other report their progress in any order.
    return sorted(lines) if re.match("refold (apply|approve|delete)", command) else lines


@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
def test_the_tutorial_shows_what_its_commands_print(refold, endpoint):
    # `(exit $status)` keeps the command's status for a later `echo $?`.
    script = "".join(
        f"{command}\nstatus=$?; echo '{END_OF_OUTPUT}'; (exit $status)\n" for command, _ in steps()
    )
    (refold.home / "build").symlink_to(refold.binary.parent)
    # The reader has none of the tests' settings, and gets the endpoint and keys from the page.
    from_tests = re.compile("REFOLD_|AWS_(?!EC2_METADATA_DISABLED)")
    env = {name: value for name, value in refold.env.items() if not from_tests.match(name)}
    printed = subprocess.run(
        ["bash", "-c", script.replace(PAGES_ENDPOINT, endpoint)],
        cwd=refold.home,
        env=env | {"TMPDIR": str(refold.home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE,
    ).stdout
    outputs = printed.replace(endpoint, PAGES_ENDPOINT).split(END_OF_OUTPUT)[:-1]
    for (command, shown), output in zip(steps(), outputs, strict=True):
        assert outline(command, output) == outline(command, shown), command
