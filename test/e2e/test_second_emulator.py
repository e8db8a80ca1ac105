"""Each AWS kind's whole life on ministack, which shares no code with moto.

No correction stands between: where ministack is wrong, test/services/ministack/ leaves that part out.
"""

from dataclasses import replace

import pytest

from harness.life import Life
from harness.servers import Ministack
from harness.services import by_kind
from harness.sites import AwsSite

GAPS = by_kind("ministack")
KINDS = [kind for kind in sorted(AwsSite.cases) if GAPS.get(kind, {}).keys() != {"because"}]


@pytest.fixture(scope="module")
def moto_server(tmp_path_factory):
    server = Ministack(tmp_path_factory.mktemp("ministack"))
    server.start()
    yield server
    server.stop()


def around(gap, case):
    """A case that lacks something can't expect what the cloud shows for the whole case."""
    edits = [(edit, {}) for edit, _ in case.edits if edit.keys().isdisjoint(gap.get("without", ()))]

    def inputs(n):
        merged = case.inputs(n) | gap.get("inputs", {})
        return {name: value for name, value in merged.items() if value is not None}

    return replace(case, edits=edits, inputs=inputs) if gap else case


def test_every_gap_is_in_a_kind():
    assert GAPS.keys() <= AwsSite.cases.keys()


@pytest.mark.sampled(2, rest_optimised=True)
@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_life(refold, tasks, cloud, proxy, kind):
    proxy.leave_moto_uncorrected()
    site = AwsSite(tasks, cloud, proxy)
    site.cases = {kind: around(GAPS.get(kind, {}), site.cases[kind])}
    Life(refold, site, kind).live_through()
