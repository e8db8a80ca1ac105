"""Runs the refold binary as a user would, in a clean environment."""

import json
import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.cloud import ACCESS_KEY, SECRET_KEY
from harness.waiting import PATIENCE

Argument = str | Path

# Long enough for moto on a busy machine. An unknown outcome may take the sum of both to settle.
CALL_TIMEOUT = 4
VISIBILITY_WINDOW = 1

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ")


class Process:
    """One run of refold. Its output can be read while it runs."""

    def __init__(
        self, command: Sequence[Argument], env: Mapping[str, str], stem: Path, stdin: str
    ) -> None:
        self.command = [str(word) for word in command]
        self.killed = False
        self._stem = stem
        stem.with_suffix(".in").write_text(stdin)
        with (
            stem.with_suffix(".in").open() as source,
            stem.with_suffix(".out").open("w") as out,
            stem.with_suffix(".err").open("w") as err,
        ):
            self._process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *self.command],
                stdin=source,
                stdout=out,
                stderr=err,
                env=env,
                cwd=env["HOME"],
            )
        self.pid = self._process.pid

    @property
    def stdout(self) -> str:
        return self._stem.with_suffix(".out").read_text()

    @property
    def stderr(self) -> str:
        return self._stem.with_suffix(".err").read_text(errors="replace")

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def wait(self, status: int | None = 0) -> "Process":
        """Waits for the end, and checks the exit status unless that is None."""
        actual = self._process.wait(PATIENCE)
        assert status in (None, actual), f"expected exit status {status} from\n{self}"
        return self

    def stop(self) -> None:
        """SIGTERM, which a worker answers by exiting cleanly."""
        self._process.terminate()
        self.wait()

    def kill(self) -> None:
        """kill -9. Returns once the process is gone."""
        self.killed = self.killed or self.status is None
        self._process.kill()
        self._process.wait()

    @property
    def crashed(self) -> bool:
        signalled = (self.status or 0) < 0 and self.status != -signal.SIGTERM and not self.killed
        return signalled or bool(SANITIZER_REPORT.search(self.stderr))

    def __str__(self) -> str:
        state = "running" if self.status is None else f"exit status {self.status}"
        return f"$ {' '.join(self.command)}  ({state})\n{self.stderr[-6000:]}"


class Refold:
    """refold with one log and one cloud. Tests may change `env` between runs."""

    def __init__(self, binary: Path, folder: Path, endpoint: str, log: str | None = None) -> None:
        self.binary = binary.resolve()
        self.tools = self.binary.parent / "tools"  # stays when a test changes the binary
        self.home = folder / "home"  # also the working directory
        self.processes: list[Process] = []
        self.flags: Sequence[Argument] = ()  # added to every run
        self._output = folder / "output"
        self.home.mkdir(parents=True)
        self._output.mkdir()
        inherited = ("PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")
        self.env = {name: os.environ[name] for name in inherited if name in os.environ} | {
            "HOME": str(self.home),
            "USER": "tester",
            "LANG": "C.UTF-8",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_GCE_CHECK": "true",
            "REFOLD_LOG": log or str(folder / "log"),
            "REFOLD_RATE_LIMIT": "off",
            "REFOLD_CALL_TIMEOUT": f"{CALL_TIMEOUT}s",
            "REFOLD_VISIBILITY_WINDOW": f"{VISIBILITY_WINDOW}s",
        }

    @property
    def log(self) -> str:
        return self.env["REFOLD_LOG"]

    def skip(self, seconds: int) -> None:
        """Later runs find that much more time gone by. A proxy needs its `max_skew` raised."""
        self.env |= {
            "CLOCK_AHEAD": str(int(self.env.get("CLOCK_AHEAD", 0)) + seconds),
            "LD_PRELOAD": str(self.tools / "clock_ahead.so"),
            "ASAN_OPTIONS": f"{os.environ['ASAN_OPTIONS']}:verify_asan_link_order=0",
        }

    def start(self, *args: Argument, stdin: str = "", under: Sequence[str] = ()) -> Process:
        """Runs in the background. `under` is a command that execs it, such as prlimit."""
        stem = self._output / str(len(self.processes))
        self.processes.append(
            Process([*under, self.binary, *args, *self.flags], self.env, stem, stdin)
        )
        return self.processes[-1]

    def run(self, *args: Argument, status: int | None = 0, stdin: str = "") -> Process:
        return self.start(*args, stdin=stdin).wait(status)

    def get(self, kind: str, name: str) -> Any:
        return json.loads(self.run("get", kind, name, "-o", "json").stdout)

    def resources(self) -> list[Any]:
        return list(json.loads(self.run("get", "-o", "json").stdout)["items"])

    def history(self, *args: str) -> list[Any]:
        lines = self.run("history", *args, "-o", "json").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def report(self) -> str:
        """What a failed test shows: every run's standard error, and the journal."""
        runs = "\n".join(str(process) for process in self.processes)
        history = self.start("history")
        try:
            history._process.wait(15)
        except subprocess.TimeoutExpired:
            history.kill()
        return f"{runs}\n{history}{history.stdout[-30000:]}"

    def close(self) -> None:
        """Ends what still runs. Fails if any run crashed or upset a sanitizer."""
        for process in self.processes:
            process.kill()
        crashes = [str(process) for process in self.processes if process.crashed]
        assert not crashes, "refold crashed:\n" + "\n".join(crashes)
        # The loader only warns, and the test would then run on the real clock.
        unloaded = [str(each) for each in self.processes if "cannot be preloaded" in each.stderr]
        assert not unloaded, unloaded[0]


def condition(resource: Any, name: str) -> Any:
    """The Ready or Synced condition of an object from `get -o json`."""
    (found,) = (each for each in resource["status"]["conditions"] if each["type"] == name)
    return found


def external_name(resource: Any) -> str:
    return str(resource["metadata"]["annotations"]["crossplane.io/external-name"])
