"""`worker --listen` and `--log-format json`."""

import json
import os
import re
import socket
import subprocess
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from confluent_kafka import Producer

from harness.manifests import manifest, submit
from harness.ports import HOST
from harness.programs import promtool
from harness.refold import condition, external_name
from harness.waiting import PATIENCE, wait_until
from harness.watched import Watched

DOCS = Path(__file__).resolve().parents[2] / "docs"
VPC = manifest("ec2.VPC", "main", cidrBlock="10.0.0.0/16", tags={"Name": "main"})
AVAILABLE = 'refold_resources{condition="Ready",status="True",reason="Available"}'


def calls(outcome):
    return f'refold_cloud_calls_total{{cloud="aws",service="ec2",outcome="{outcome}"}}'


def census(metrics):
    return {key: n for key, n in metrics.items() if key.startswith("refold_resources") and n}


def census_by_get(refold):
    return Counter(
        'refold_resources{{condition="{type}",status="{status}",reason="{reason}"}}'.format(
            **condition(resource, name)
        )
        for resource in refold.resources()
        for name in ("Ready", "Synced")
    )


def test_metrics_follow_the_work(engine, refold, proxy):
    worker = Watched(refold, "--poll", "0", *engine.worker_flags).working()
    assert worker.ask("/readyz") == worker.ask("/healthz") == (200, "ok\n")
    during = []
    proxy.when("DescribeVpcs").throttle()
    proxy.when("CreateVpc").hold_reply(lambda: during.append(worker.metrics()))
    submit(refold, "apply", VPC)
    lost = manifest("ec2.Subnet", "lost", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "none"})
    submit(refold, "apply", lost, flags=("--no-wait",))
    waiting = 'refold_resources{condition="Synced",status="False",reason="WaitingForReference"}'
    after = worker.until(waiting, 1)

    assert during[0]["refold_open_intents"] == 1
    assert 0 < during[0]["refold_oldest_open_intent_age_seconds"] < PATIENCE
    assert after["refold_open_intents"] == after["refold_oldest_open_intent_age_seconds"] == 0
    assert after[calls("throttled")] == 1
    assert after[calls("ok")] == sum(call.service == "ec2" for call in proxy.calls) - 1
    assert after["refold_time_to_ready_seconds_count"] == 1
    assert 0 < after["refold_time_to_ready_seconds_sum"] < PATIENCE
    assert census(after) == census_by_get(refold)

    late = Watched(refold, "--poll", "0", *engine.worker_flags).until("refold_caught_up", 1)
    assert census(late) == census(after)
    assert late["refold_time_to_ready_seconds_count"] == 0


def test_drift_and_deletion_are_counted(refold, cloud):
    worker = Watched(refold, "--poll", "0.2s").working()
    submit(refold, "apply", VPC)
    assert worker.until(AVAILABLE, 1)["refold_drift_total"] == 0
    vpc = external_name(refold.get("vpc", "main"))
    cloud.client("ec2").create_tags(Resources=[vpc], Tags=[{"Key": "Name", "Value": "by-hand"}])
    wait_until(lambda: worker.metrics()["refold_drift_total"], "the drift")
    submit(refold, "delete", VPC)
    wait_until(lambda: not census(worker.metrics()), "an empty census")
    refold.run("pause")
    worker.until("refold_paused", 1)


def test_backlog_and_lag_show_while_it_is_live_but_not_ready(refold, broker):
    log = refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "1", "--replication", "1")
    total = 20000
    producer = Producer({"bootstrap.servers": broker.address})
    for _ in range(total):
        producer.produce(f"{log.rsplit('/', 1)[1]}.desired", b"not a manifest")
    assert producer.flush(PATIENCE) == 0

    def scrape_until(worker, done):
        seen = [worker.metrics()]
        while not done(seen[-1]):
            seen.append(worker.metrics())
        worker.process.stop()
        return seen

    seen = scrape_until(
        Watched(refold),
        lambda now: (
            now.get("refold_rejected_requests_total") == total
            and not now["refold_backlog_requests"]
        ),
    )
    assert 0 < max(each["refold_backlog_requests"] for each in seen) <= total

    # One small batch for each fetch, and no snapshot, make catching up take many turns.
    refold.env["REFOLD_SNAPSHOTS"] = "off"
    slow = ("-X", "fetch.message.max.bytes=1", "-X", "queued.min.messages=1")
    worker = Watched(refold, *slow)
    assert worker.ask("/healthz") == (200, "ok\n")
    assert worker.ask("/readyz") == (503, "catching up\n")
    behind = scrape_until(worker, lambda now: now["refold_journal_lag_events"])[-1]
    assert behind["refold_caught_up"] == 0
    assert AVAILABLE not in behind


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="starts a broker twice")
def test_it_is_live_but_not_ready_while_kafka_is_down(refold, private_broker):
    refold.env["REFOLD_LOG"] = private_broker.fresh_log()
    refold.run("init", "--partitions", "1", "--replication", "1")
    worker = Watched(refold).working()
    private_broker.stop()
    worker.until("refold_log_trouble", 1)
    assert worker.ask("/readyz") == (503, "the log is unavailable\n")
    assert worker.ask("/healthz")[0] == 200
    private_broker.start()
    wait_until(lambda: worker.ask("/readyz")[0] == 200, "it to be ready again")


def test_it_is_live_but_not_ready_while_it_stops(refold, proxy):
    worker = Watched(refold).working()
    sent, answer = threading.Event(), threading.Event()
    proxy.when("CreateVpc").hold_reply(lambda: (sent.set(), answer.wait(PATIENCE)))
    submit(refold, "apply", VPC, flags=("--no-wait",))
    assert sent.wait(PATIENCE)
    stopper = threading.Thread(target=worker.process.stop)
    stopper.start()
    try:
        wait_until(lambda: worker.ask("/readyz") == (503, "stopping\n"), "it to be unready")
        assert worker.ask("/healthz")[0] == 200
    finally:
        answer.set()
        stopper.join()
    assert worker.process.status == 0


def test_promtool_accepts_the_metrics_and_the_docs_name_them(refold):
    worker = Watched(refold).working()
    submit(refold, "apply", VPC)
    text = worker.ask("/metrics")[1]
    served = set(re.findall(r"# TYPE (\w+)", text))
    manual = (DOCS / "reference/monitoring.md").read_text()
    assert set(re.findall(r"`(refold_(?!bridge_)\w+)", manual)) == served
    assert set(re.findall(r"refold_\w+", (DOCS / "deploy/alerts.yaml").read_text())) <= served
    subprocess.run([promtool(), "check", "metrics"], input=text, text=True, check=True)


def test_the_listener_is_read_only_and_bounded(refold):
    worker = Watched(refold).working()
    assert worker.ask("/healthz?verbose", "HEAD") == (200, "")
    assert worker.ask("/")[0] == 404
    assert {worker.ask("/metrics", verb)[0] for verb in ("POST", "PUT", "DELETE")} == {405}
    assert worker.ask("/healthz", headers={"Content-Length": str(1 << 40)})[0] == 200


@pytest.mark.parametrize("count", [16, 300])
def test_slow_clients_do_not_keep_a_probe_out(refold, count):
    worker = Watched(refold).working()
    with ExitStack() as stack:
        for _ in range(count):
            slow = stack.enter_context(socket.create_connection((HOST, worker.port), PATIENCE))
            slow.sendall(b"GET /heal")
        assert worker.ask("/healthz")[0] == 200
        slow.sendall(b"thz HTTP/1.0\r\n\r\n")  # so the probe didn't wait for a time-out
        assert b" 200 " in slow.recv(100)


def test_a_request_that_never_ends_is_cut(refold):
    worker = Watched(refold).working()
    with socket.create_connection((HOST, worker.port), PATIENCE) as slow:

        def is_cut():
            try:
                slow.sendall(b"a")
            except ConnectionError:
                return True
            return False

        slow.sendall(b"GET /")
        wait_until(is_cut, "the end of the connection")


@pytest.mark.parametrize("address", ["8080", "x:", "x:0", "x:65536", "::1:80", "http://x:80"])
def test_a_malformed_address_is_refused_before_the_log_is_made(refold, address):
    assert "write HOST:PORT" in refold.run("worker", "--listen", address, status=2).stderr
    assert not Path(refold.log).exists()


def test_a_taken_port_is_an_error_and_once_does_not_listen(refold):
    with socket.create_server((HOST, 0)) as taken:
        flags = ("--listen", f"{HOST}:{taken.getsockname()[1]}", "--log-format", "json")
        line = json.loads(refold.run("worker", *flags, status=1).stderr)
        assert line["level"] == "error"
        assert "already in use" in line["message"]
        assert "--once" in refold.run("worker", "--once", *flags, status=2).stderr


def test_every_line_is_json_and_points_into_the_journal(refold, proxy):
    worker = Watched(refold, "--log-format", "json").working()
    proxy.when("CreateVpc").fail("InvalidParameterValue", 'a "quoted" \\ caf\u00e9')
    submit(refold, "apply", VPC, flags=("--no-wait",))
    wait_until(lambda: "quoted" in worker.process.stderr, "the refusal")
    worker.process.stop()
    lines = [json.loads(line) for line in worker.process.stderr.splitlines()]
    assert all({"time", "level", "message"} <= line.keys() for line in lines)
    assert any('a "quoted" \\ caf\u00e9' in line["message"] for line in lines)
    assert lines[-1]["message"] == "stopped"

    def places(events):
        keys = ("partition", "offset", "type", "resource", "time")
        return {tuple(event.get(key) for key in keys) for event in events if "type" in event}

    assert places(lines)
    assert places(lines) <= places(refold.history())
