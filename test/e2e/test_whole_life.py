"""Every kind through its whole life, with crashes. The stages are in harness/life.py."""

import pytest

from harness.gcp.permissions import LeastPrivilegedGcpLife
from harness.kind_cases import WRITELESS
from harness.lagging_life import LaggingLife
from harness.permissions import LeastPrivilegedLife
from harness.sites import AwsSite, GcpSite
from harness.tasks import KIND_PATHS, kind_file

KINDS = sorted(KIND_PATHS.keys() - WRITELESS.keys())


@pytest.fixture
def site(request, kind):
    get = request.getfixturevalue
    if ".gcp." in kind_file(kind)["group"]:
        return GcpSite(get("gcp"))
    return AwsSite(get("tasks"), get("cloud"), get("proxy"))


@pytest.fixture
def life(refold, site, kind, proxy):
    if isinstance(site, AwsSite):
        return LeastPrivilegedLife(refold, site, kind, proxy)
    return LeastPrivilegedGcpLife(refold, site, kind)


def test_every_kind_has_a_case():
    assert sorted(AwsSite.cases | GcpSite.cases) == KINDS


@pytest.mark.sampled(2)
@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_life(life, proxy):
    life.live_through()
    assert life.engine.kills >= 4  # around a create and a delete, at the least


@pytest.mark.sampled(2, rest_optimised=True)
@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_life_while_reads_lag(refold, site, kind, proxy):
    life = LaggingLife(refold, site, kind)
    life.live_through()
    assert life.lag.counts["stale"] and life.lag.counts["throttled"]
