"""What every suite shares. Because this file is here, pytest puts test/ on sys.path."""

import gc
import hashlib
import os
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("REFOLD_BUILD", "build")
SHARED = os.environ.get("REFOLD_SHARED")
BINARY = pytest.StashKey[Path]()

# At the default of 700, collections that walk botocore's models take a quarter of Python's time.
gc.set_threshold(100_000)

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["NO_GCE_CHECK"] = "true"
# A sanitizer's default exit status, 1, would pass for one of refold's own failures.
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")


def pytest_configure(config):
    config.build = BUILD  # for collection, which can't use fixtures


def pytest_ignore_collect(collection_path):
    if collection_path == ROOT / "test" / "conformance" and not SHARED:
        return True
    return None


def draw(item):
    """A case's place in the sample, the same in every process."""
    return hashlib.sha256(f"{os.environ.get('REFOLD_SEED', '1')} {item.name}".encode()).digest()


def beyond_samples(items):
    tests = defaultdict(list)
    for item in items:
        if marker := item.get_closest_marker("sampled"):
            group = marker.kwargs.get("group", item.originalname)
            tests[item.parent, group, marker.args[0]].append(item)
        elif hasattr(item, "callspec") and "engine" in item.callspec.params:  # on one of the logs
            others = {k: v for k, v in item.callspec.params.items() if k != "engine"}
            tests[item.parent, (item.originalname, repr(others)), 1].append(item)
    return {
        case for (_, _, size), cases in tests.items() for case in sorted(cases, key=draw)[size:]
    }


@pytest.hookimpl(trylast=True)  # after -k, so that a case asked for by name is never dropped
def pytest_collection_modifyitems(config, items):
    rest = beyond_samples(items)
    if not os.environ.get("REFOLD_FULL"):
        config.hook.pytest_deselected(items=[item for item in items if item in rest])
        items[:] = [item for item in items if item not in rest]
    elif BUILD.name == "sanitize":
        for item in rest:
            if any(each.kwargs.get("rest_optimised") for each in item.iter_markers("sampled")):
                item.stash[BINARY] = BUILD.parent / "refold"


@pytest.fixture
def binary(request, build):
    """The refold that this case runs."""
    return request.node.stash.get(BINARY, build / "refold")


@pytest.fixture(scope="session")
def build():
    """The folder that holds refold, unit/ and tools/."""
    return BUILD


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party conformance data."""
    if not SHARED:
        pytest.skip("set REFOLD_SHARED to the folder of conformance data")
    return ROOT / SHARED
