"""Which of upstream's fields a test has seen to work, by docs/reference/coverage.md's method."""

import re
from contextlib import closing

import pytest

from harness import ROOT
from harness.field_cases import FORGOTTEN, UNSENT, VARIANTS
from harness.field_cases.common import SAMPLED, some_tags
from harness.field_watch import GcpTap, SeenFields, Tap, Watched
from harness.kind_cases import CASES, GCP_CASES, WRITELESS
from harness.tasks import KIND_PATHS, MOST_STEPS, REGION, Tasks, kind_file

KINDS = sorted(KIND_PATHS.keys() - WRITELESS.keys())
SIBLING = re.compile(r"(?<!Secret)Refs?$|Selector$")
# Accepted fields that no request holds. The manual says what each does.
UNCOUNTED = UNSENT | {
    "ec2.EIP": {"vpc"},
    "lambda.Function": {
        "codeSha256",
        "publish",
        "sourceCodeHash",
        "useResourceTimeoutForPropagation",
    },
    "rds.Instance": {"autoGeneratePassword"},
    "route53.Record": {"allowOverwrite"},
    "s3.BucketObject": {"etag", "sourceHash"},
    "s3.Object": {"etag", "sourceHash"},
    "sns.TopicSubscription": {"confirmationTimeoutInMinutes", "endpointAutoConfirms"},
    "ssm.Parameter": {"overwrite"},
}


def accepted(kind):
    fields = kind_file(kind)["fields"]
    return {name for name in fields if not fields[name].keys() & {"internal", "unsupported"}}


def counted(kind):
    return accepted(kind) - UNCOUNTED.get(kind, set())


def count_fields(kinds):
    """How many count, how many are refused, and how many there are."""
    unsupported = [name for kind in kinds for name in kind_file(kind).get("unsupported", [])]
    refused = sum(not SIBLING.search(name) for name in unsupported)
    total = refused + sum(len(accepted(kind)) for kind in kinds)
    return sum(len(counted(kind)) for kind in kinds), refused, total


def test_nine_in_ten_of_upstreams_fields_count():
    assert set(KINDS) == CASES.keys() | GCP_CASES.keys()
    count, refused, total = count_fields(KINDS)
    forgotten = sum(map(len, FORGOTTEN.values()))
    print(f"{count} of {total} count, {forgotten} of them unread; {refused} are refused")
    assert count >= 0.9 * total


def test_the_manual_explains_each_field_that_is_not_sent():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/reference/notes/*.md"))
    assert [
        name for names in UNCOUNTED.values() for name in names if f"`{name}" not in manual
    ] == []


def live(it, case):
    it.create()
    it.converge()
    for edit, _ in case.edits:
        it.converge(**edit)
    it.do("delete")


def make(it):
    it.create()
    it.settle()


def vary(it, variant, cloud):
    if variant.refused:
        with pytest.raises(AssertionError, match=r"'outcome': '(refused|unknown)'"):
            make(it)
        return
    make(it)
    it.inputs |= variant.edit
    it.settle()
    if variant.shows:
        [shown] = CASES[it.kind].look(cloud.client(it.kind.split(".")[0], REGION), it)
        assert {name: shown.get(name) for name in variant.shows} == variant.shows
    variant.use(it)
    for _ in range(MOST_STEPS):
        if it.attempt("delete")["outcome"] != "partly":
            break


@pytest.mark.sampled(4)
@pytest.mark.parametrize("kind", CASES)
def test_each_aws_field_is_sent_and_read_back(build, proxy, cloud, kind):
    tap, seen = Tap(proxy), SeenFields()
    case, fields = CASES[kind], kind_file(kind)["fields"]
    with closing(Tasks(build, proxy.url)) as tasks:
        parents = case.parents(tasks)
        tags = {"tags": {"team": "checkout"}} if "tags" in fields else {}
        live(Watched(tasks, kind, parents | case.inputs(0) | tags, tap, seen), case)
        for n, variant in enumerate(VARIANTS.get(kind, []), 1):
            own = variant.inputs(tasks, parents) if callable(variant.inputs) else variant.inputs
            inputs = {k: v for k, v in (parents | case.inputs(n) | own).items() if v is not None}
            vary(Watched(tasks, kind, inputs, tap, seen), variant, cloud)

    forgotten = FORGOTTEN.get(kind, set())
    kept = forgotten & (seen.read_back | seen.overlooked)
    assert kept == set(), "moto does keep these"
    unread = forgotten | {name for name in fields if fields[name].keys() & {"writeOnly", "local"}}
    assert sorted(seen.read_back | (seen.spelled & unread)) == sorted(counted(kind))


@pytest.mark.sampled(4)
@pytest.mark.parametrize("endpoint", ["http://127.0.0.1:1"])  # so that no moto starts
@pytest.mark.parametrize("kind", sorted(GCP_CASES.keys() - SAMPLED))
def test_each_gcp_field_is_sent_and_read_back(gcp_tasks, gcp, kind):
    tap, seen = GcpTap(gcp), SeenFields()
    case, file = GCP_CASES[kind], kind_file(kind)
    parents = case.parents(gcp)
    live(Watched(gcp_tasks, kind, parents | case.inputs(0) | some_tags(file), tap, seen), case)
    for n, variant in enumerate(VARIANTS.get(kind, []), 1):
        own = variant.inputs(gcp, parents) if callable(variant.inputs) else variant.inputs
        inputs = {k: v for k, v in (parents | case.inputs(n) | own).items() if v is not None}
        it = Watched(gcp_tasks, kind, inputs, tap, seen)
        it.create()
        it.converge()
        it.converge(**variant.edit)
        [shown] = case.look(gcp, it)
        assert {name: shown.get(name) for name in variant.shows} == variant.shows
        variant.use(it)
        it.do("delete")

    fields = file["fields"]
    unread = {name for name in fields if fields[name].keys() & {"writeOnly", "local"}}
    # The project is the task's account, which no trial alters.
    worked = seen.read_back | (seen.steering & unread) | {"project"}
    assert sorted(counted(kind) - worked) == []
