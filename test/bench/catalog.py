"""Compares the CPU time of `refold get KIND NAME` with today's kinds and with 1,400 kinds.

scripts/bench catalog

The larger binary has renamed copies of today's kinds compiled in. Runs of the two alternate, so a
busy machine slows both alike. It fails if the larger one costs over 1.2 times as much.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT

LIMIT = 1.2
MANIFEST = """
apiVersion: sqs.aws.upbound.io/v1beta1
kind: Queue
metadata: {name: jobs, annotations: {crossplane.io/paused: "true"}}
spec: {forProvider: {region: us-east-1, name: jobs}}
"""


def write_copies(originals: list[Path], folder: Path, count: int) -> None:
    for number in range(count):
        original = originals[number % len(originals)]
        name = f"{original.stem}Copy{number}"
        text = re.sub(r"(?m)^kind: .*", f"kind: {name}", original.read_text())
        text = re.sub(r"(?m)^plural: .*", f"plural: {name.lower()}s", text)
        copy = folder / original.relative_to(ROOT / "schemas").with_stem(name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)


def build_with(copies: Path, folder: Path) -> Path:
    binary = folder / "many/refold"
    settings = [f"CATALOGS={folder}", f"ROOTS_many={copies}"]
    subprocess.run(["make", "--silent", *settings, binary], cwd=ROOT, check=True)
    return binary


def cpu_milliseconds(command: list[str], env: dict[str, str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, env, file_actions=quiet), 0)
    if status:
        sys.exit(f"{command} failed")
    return 1000 * (usage.ru_utime + usage.ru_stime)


def measure(binaries: list[Path], folder: Path, runs: int) -> list[float]:
    """Each binary's median. The resource is paused, so `apply` calls no cloud."""
    env = {"HOME": str(folder), "REFOLD_LOG": str(folder / "log")}
    env["AWS_EC2_METADATA_DISABLED"] = "true"
    for arguments in (["init"], ["apply", "-f", "-"]):
        command = [str(binaries[0]), *arguments]
        subprocess.run(command, input=MANIFEST, env=env, text=True, check=True, stdout=sys.stderr)
    rounds = [
        [cpu_milliseconds([str(binary), "get", "queue", "jobs"], env) for binary in binaries]
        for _ in range(runs)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", type=int, default=1400)
    parser.add_argument("--runs", type=int, default=500)
    options = parser.parse_args()
    originals = sorted(ROOT.glob("schemas/kinds/*/*/*.yaml"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_copies(originals, folder / "copies", options.kinds - len(originals))
        binaries = [ROOT / "build/refold", build_with(folder / "copies", folder)]
        few, many = measure(binaries, folder, options.runs)
    print(f"{len(originals):5} kinds: {few:.2f} ms of CPU")
    print(f"{options.kinds:5} kinds: {many:.2f} ms of CPU, {many / few:.2f} times as much")
    if many > LIMIT * few:
        sys.exit(f"the limit is {LIMIT} times")


if __name__ == "__main__":
    main()
