"""`refold doctor`: each check's findings, and that it changes nothing."""

import json
from datetime import timedelta
from pathlib import Path

from harness.checks import only
from harness.cloud import ACCOUNT
from harness.compositions import composition, instance, xrd
from harness.gcp_manifests import account
from harness.manifests import manifest, submit
from harness.ports import HOST, free_port
from harness.waiting import wait_until

CHECKS = [
    "log",
    "topics",
    "workers",
    "keys",
    "functions",
    "credentials",
    "read",
    "changes",
    "clock",
]
NETWORKS = [manifest("ec2.VPC", name, cidrBlock="10.0.0.0/16") for name in ("a", "b")]
QUEUE = manifest("sqs.Queue", "jobs")
SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "ops"}}


def doctor(refold, *flags, status=0):
    """Each check's findings, as "RESULT: MESSAGE"."""
    found = {}
    for line in refold.run("doctor", "-o", "json", *flags, status=status).stdout.splitlines():
        each = json.loads(line)
        found.setdefault(each["check"], []).append(f"{each['result']}: {each['message']}")
    assert list(found) == CHECKS
    return found


def assert_says(lines, start, *parts):
    line = only([line for line in lines if line.startswith(start)])
    for part in parts:
        assert part in line


def files_in(folder):
    """SQLite's readers keep their locks in the -shm file, and leave an empty -wal file."""
    files = (each for each in Path(folder).iterdir() if not each.name.endswith("-shm"))
    return {each.name: each.read_bytes() for each in files if each.stat().st_size}


def test_a_newcomer_learns_who_they_are_and_gets_no_log(refold):
    del refold.env["REFOLD_LOG"]
    lines = [" ".join(line.split()) for line in refold.run("doctor").stdout.splitlines()]
    assert_says(lines, "ok log", "the first apply makes ./.refold")
    assert_says(lines, "ok credentials", "aws: arn:aws:", f", in {ACCOUNT}")
    assert_says(lines, "skipped credentials gcp is not in use")
    assert_says(lines, "skipped credentials kubernetes is not in use", "--kubeconfig")
    assert_says(lines, "ok clock")
    assert_says(doctor(refold, "--log", "typo/log")["log"], "warning", "check --log")

    del refold.env["AWS_ACCESS_KEY_ID"], refold.env["AWS_SECRET_ACCESS_KEY"]
    assert_says(doctor(refold, status=1)["credentials"], "failed: aws", "set AWS_ACCESS_KEY_ID")
    assert not list(refold.home.iterdir())


def test_each_kind_is_read_once_and_nothing_changes(refold, proxy, gcp):
    submit(refold, "apply", *NETWORKS, QUEUE, account(), SECRET | {"stringData": {"k": "v"}})
    before, writes = files_in(refold.log), len(proxy.writes)
    found = doctor(refold)
    assert_says(found["log"], "ok", "has format", "5 resources")
    assert_says(found["keys"], "ok", "opens the secrets of 1 resource")
    assert_says(found["credentials"], "ok: gcp", "GOOGLE_OAUTH_ACCESS_TOKEN")
    assert [line.split("/")[0].lower() for line in found["read"]] == [
        f"ok: {kind}" for kind in ("queue", "serviceaccount", "vpc")
    ]
    assert (files_in(refold.log), len(proxy.writes)) == (before, writes)


def test_every_check_runs_after_a_failure(refold, proxy):
    submit(refold, "apply", NETWORKS[0], QUEUE, SECRET | {"stringData": {"k": "v"}})
    refold.run("pause")
    keys = Path(refold.log) / "keys"
    keys.unlink()
    proxy.when("DescribeVpcs", times=None).fail("UnauthorizedOperation", "not authorized", 403)
    proxy.max_skew = timedelta(days=1)
    refold.skip(600)
    found = doctor(refold, status=1)
    assert "3 checks failed" in refold.processes[-1].stderr
    assert_says(found["workers"], "warning", "refold resume")
    assert_says(found["keys"], "failed", "put the log's key file back")
    assert_says(found["clock"], "failed: 10m", "ahead of aws's", "NTP")
    assert_says(found["read"], "failed", "DescribeVpcs")
    assert_says(found["read"], "ok", "jobs")
    assert not keys.exists()

    refold.run("keys", "generate")
    proxy.max_skew = timedelta(minutes=5)
    found = doctor(refold, status=1)
    assert_says(found["keys"], "failed", "use the log's newest key file")
    assert_says(found["credentials"], "failed: aws")
    assert_says(found["clock"], "failed: 10m")  # from the very reply that refused the signature
    assert all(line.startswith("skipped") for line in found["read"])


def test_a_provider_config_is_checked_before_it_has_made_anything(refold):
    reference = {"name": "s", "namespace": "ops", "key": "k"}
    config = {
        "apiVersion": "aws.upbound.io/v1beta1",
        "kind": "ProviderConfig",
        "metadata": {"name": "shop"},
        "spec": {"credentials": {"source": "Secret", "secretRef": reference}},
    }
    queue = manifest("sqs.Queue", "jobs", spec={"providerConfigRef": {"name": "shop"}})
    submit(refold, "apply", SECRET | {"stringData": {"k": "[default]"}}, config, queue, status=1)
    found = doctor(refold, status=1)
    assert_says(found["credentials"], "failed", "shop", "is not a credentials file")
    assert len(found["credentials"]) == 1


def test_a_kafka_log_needs_its_topics_and_a_worker(refold, broker):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    for _ in range(2):  # the first run made no topic
        found = doctor(refold, status=1)
        assert_says(found["log"], "failed", "run `refold init`")
        assert_says(found["credentials"], "ok: aws")
    refold.run("init", "--partitions", "1", "--replication", "1")
    found = doctor(refold, status=1)
    assert_says(found["topics"], "warning", "has one replica")
    assert_says(found["workers"], "failed", "start `refold worker`")
    worker = refold.start("worker", "--name", "first")
    wait_until(lambda: "is working on" in worker.stderr, "the worker to join")
    assert doctor(refold)["workers"] == ["ok: 1 running: first"]


def test_a_cloud_that_is_out_of_reach_is_a_failure(refold):
    refold.env["AWS_ENDPOINT_URL"] = f"http://{HOST}:{free_port()}"
    found = doctor(refold, status=1)
    assert_says(found["credentials"], "failed: aws", "cannot reach")
    assert_says(found["clock"], "skipped")


def test_functions_are_probed_and_matched_with_compositions(refold, functions):
    assert_says(doctor(refold)["functions"], "skipped")
    pipeline = composition("XThing")
    del pipeline["spec"]["resources"]
    names = ["function-old", "function-down", "function-lacking", "function-auto-ready"]
    steps = [{"step": name, "functionRef": {"name": name}} for name in names]
    pipeline["spec"] |= {"mode": "Pipeline", "pipeline": steps}
    submit(refold, "apply", xrd("XThing"), pipeline)
    old, typo = functions("function-old", version="v1beta1"), functions("function-lackng")
    down = f"function-down={HOST}:{free_port()}"
    refold.env["REFOLD_FUNCTIONS"] = f"{down}, function-old={HOST}:{free_port()}"
    found = doctor(refold, *old.flags, *typo.flags, status=1)["functions"]
    assert_says(found, "ok", f"function-old answers at {old.address}")
    assert_says(found, "warning", "function-lackng", "no Composition names it")
    assert_says(found, "failed: function function-down", "Connection refused")
    assert_says(found, "failed: Composition xthing needs function-lacking")
    assert len(found) == 4
    assert old.calls == typo.calls == []

    found = doctor(refold, "--function", "no-address", status=1)
    assert_says(found["functions"], "failed", "NAME=HOST:PORT")
    assert_says(found["log"], "ok")


def test_a_function_of_a_revision_that_a_composite_still_follows_is_needed(refold, functions):
    def calling(name):
        made = composition("XThing")
        del made["spec"]["resources"]
        step = {"step": "only", "functionRef": {"name": name}}
        made["spec"] |= {"mode": "Pipeline", "pipeline": [step]}
        return made

    old, new = functions("function-old"), functions("function-new")
    pinned = instance("XThing", "pinned", compositionUpdatePolicy="Manual")
    submit(refold, "apply", xrd("XThing"), calling("function-unused"))
    submit(refold, "apply", calling("function-old"), pinned, flags=old.flags)
    submit(refold, "apply", calling("function-new"), flags=[*old.flags, *new.flags])
    found = doctor(refold, *new.flags, status=1)["functions"]
    assert_says(found, "failed: CompositionRevision xthing-", "needs function-old")
    assert len(found) == 2
    assert_says(doctor(refold, *old.flags, *new.flags)["functions"], "ok: function-old")
