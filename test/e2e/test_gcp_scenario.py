"""The scenario of the immutable edit, across both clouds, with a fault at any write."""

import json

import pytest

from harness import MANIFESTS
from harness.checks import assert_all_ready, assert_writes_were_intended
from harness.gcp import ReplyError
from harness.gcp_manifests import email

SCENARIO = MANIFESTS / "5-immutable-edit.yaml"
RUNNER = email("shop-runner")
ROLE = "roles/iam.workloadIdentityUser"
OUTSIDER = "user:Outside.Admin@example.com"
GCP_WRITES = ["create", *["setIamPolicy"] * 4, "delete"]
AWS_WRITES = ["CreateRepository", "PutLifecyclePolicy", "DeleteRepository"]


def workload(name):
    return f"serviceAccount:example-project.svc.id.goog[ns/{name}]"


@pytest.fixture
def play(engine, refold, gcp, cloud, proxy, tmp_path):
    def edited(*pairs):
        text = SCENARIO.read_text()
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "edited.yaml").write_text(text)
        return tmp_path / "edited.yaml"

    def run(before_edit=lambda: None):
        engine.apply(SCENARIO)
        assert gcp.grants(RUNNER) == [(ROLE, workload("ksa1"), "")]
        gcp.put_policy(RUNNER, [{"role": ROLE, "members": [OUTSIDER, workload("ksa1")]}])
        edits = [("ns/ksa1", "ns/ksa2"), ('"countNumber":30', '"countNumber":10')]
        before_edit()
        engine.apply(edited(*edits))
        assert_all_ready(refold, 4)
        assert [members for members in written(gcp) if OUTSIDER in members] == [
            [OUTSIDER, workload("ksa1"), workload("ksa2")],
            [OUTSIDER, workload("ksa2")],
        ]
        ecr = cloud.client("ecr", "us-east-1")
        policy = json.loads(
            ecr.get_lifecycle_policy(repositoryName="images")["lifecyclePolicyText"]
        )
        assert policy["rules"][0]["selection"]["countNumber"] == 10
        assert not proxy.calls_to("DeleteLifecyclePolicy")

        unmatched = edited(*edits, ("  labels: {app: shop}", "  labels: {app: other}"))
        engine.apply(unmatched, status=None)
        engine.delete(unmatched)
        assert written(gcp)[-1] == [OUTSIDER]
        assert [call.verb for call in one_per_intent(gcp.writes)] == GCP_WRITES
        assert (gcp.accounts, refold.resources()) == ({}, [])
        assert ecr.describe_repositories()["repositories"] == []
        assert_writes_were_intended(refold, proxy)
        intended = {event["token"] for event in refold.history() if event["type"] == "Intended"}
        assert {call.headers["User-Agent"].split()[-1] for call in gcp.writes} <= intended

    return run


def one_per_intent(calls):
    """A delete in doubt is sent again while its object is too new for an absence to prove much."""
    done = [call for call in calls if call.status == 200]
    return list({call.headers["User-Agent"]: call for call in done}.values())


def written(gcp):
    calls = one_per_intent(gcp.calls_to("setIamPolicy"))
    return [call.body["policy"]["bindings"][0]["members"] for call in calls]


def test_the_edits_converge(play):
    play()


@pytest.mark.sampled(2)
@pytest.mark.parametrize("fault", ["killed-before", "killed-after", "reply-lost"])
@pytest.mark.parametrize("nth", range(len(GCP_WRITES)))
def test_a_fault_at_a_gcp_write(play, engine, gcp, nth, fault):
    def strike(call):
        if call.writes and len(gcp.writes) == nth + 1:
            if fault != "reply-lost":
                engine.kill()
            raise ReplyError(0)

    setattr(gcp, "before" if fault == "killed-before" else "after", strike)
    play()
    assert engine.kills == (fault != "reply-lost")


@pytest.mark.sampled(1)
@pytest.mark.parametrize("drop", ["drop_request", "drop_reply"])
@pytest.mark.parametrize("write", [*AWS_WRITES, "the edit"])
def test_killed_at_an_aws_write(play, engine, proxy, write, drop):
    def arm(operation):
        getattr(proxy.when(operation), drop)(engine.kill)

    if write == "the edit":
        play(lambda: arm("PutLifecyclePolicy"))
    else:
        arm(write)
        play()
    assert engine.kills == 1
