"""The files of test/services/, which its README describes."""

import yaml

from harness import ROOT


def by_service(folder):
    paths = sorted((ROOT / "test" / "services" / folder).glob("*.yaml"))
    return {path.stem: yaml.load(path.read_text(), yaml.CSafeLoader) for path in paths}


def by_kind(folder):
    return {kind: each for file in by_service(folder).values() for kind, each in file.items()}
