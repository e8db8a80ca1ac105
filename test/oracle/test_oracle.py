"""Each AWS kind against terraform-provider-aws, which Crossplane's provider is made from."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from harness.kind_cases import CASES
from harness.programs import conda_bin
from harness.proxy.replies import error
from harness.proxy.server import Proxy
from harness.refold import Refold
from harness.servers import Moto
from harness.services import by_kind
from oracle.batch import ERROR, REPLACEMENT, Batch
from oracle.tofu import Tofu
from oracle.translate import TYPES

KNOWN = by_kind("oracle")

pytestmark = [pytest.mark.xdist_group("oracle"), pytest.mark.timeout(3600)]


def deny_s3_control(proxy):
    """The provider asks S3 Control for a bucket's tags. If it is denied, it asks S3."""

    def deny(call, _):
        message = "The user is not authorized to perform: s3:ListTagsForResource"
        return error(replace(call, service="s3control"), "AccessDenied", message, 403)

    def matches(call):
        return "terraform" in call.user_agent and "/v20180820/tags/" in call.target

    proxy.when(matches, times=None).do(deny)


@pytest.fixture(scope="module")
def batch(request, build, tmp_path_factory):
    """Has run the kinds whose tests were selected."""
    prefix = conda_bin("tofu").parent
    tests = [item for item in request.session.items if "batch" in item.fixturenames]
    kinds = sorted(item.callspec.params["kind"] for item in tests if item.module is request.module)
    folder = tmp_path_factory.mktemp
    with ExitStack() as stack:
        moto = Moto(folder("moto"))
        moto.start()
        stack.callback(moto.stop)
        proxy = Proxy(moto.url)
        proxy.start()
        stack.callback(proxy.stop)
        deny_s3_control(proxy)
        tofu = stack.enter_context(Tofu(prefix, folder("tofu"), proxy.url))
        refold = stack.enter_context(closing(Refold(build / "refold", folder("refold"), proxy.url)))
        done = Batch(kinds, build, moto, proxy, tofu, refold)
        done.run()
    assert not proxy.crashes, "\n".join(proxy.crashes)
    return done


@pytest.mark.sampled(0)  # OpenTofu is slow to start, even for one kind
@pytest.mark.parametrize("kind", sorted(CASES))
def test_opentofu_agrees(batch, kind):
    known, findings = KNOWN.get(kind, {}), batch.findings[kind]
    listed = known.get("differences", {})
    news = [finding.text for finding in findings if finding.about not in listed]
    if "fails" in known:
        assert news, f"{kind} passes now: take its `fails` out of test/services/oracle/"
        pytest.xfail(known["fails"])
    if news:
        pytest.fail("\n".join(news), pytrace=False)
    assert batch.plans[kind] >= 2
    stale = listed.keys() - {finding.about for finding in findings}
    assert not stale, "these differences are gone: take them out of test/services/oracle/"


def test_every_kind_has_a_type():
    assert sorted(TYPES) == sorted(CASES)


def test_nine_kinds_in_ten_pass():
    assert KNOWN.keys() <= CASES.keys()
    assert sum("fails" in entry for entry in KNOWN.values()) <= len(CASES) / 10


def test_no_error_or_replacement_is_listed_as_a_difference():
    for kind, entry in KNOWN.items():
        assert entry.keys() <= {"differences", "fails"}, kind
        assert not entry.get("differences", {}).keys() & {ERROR, REPLACEMENT}, kind
