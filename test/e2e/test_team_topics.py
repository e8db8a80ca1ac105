"""How a team's requests reach the journal. test_security.py has the broker's side of it."""

import json

import pytest
from confluent_kafka import Producer, admin

from harness.manifests import submit
from harness.teams import network, team
from harness.upkeep import finish
from harness.waiting import PATIENCE, wait_until
from harness.watched import Watched

SHOP = ("--team", "shop")


class Shared:
    """A log on Kafka with the Teams shop and bank. Only shop has a topic at first."""

    def __init__(self, refold, broker):
        refold.env["REFOLD_LOG"] = broker.fresh_log()
        self.refold, self.prefix = refold, refold.log.rsplit("/", 1)[1]
        self.settings = {"bootstrap.servers": broker.address, "log_level": 0}
        self.admin = admin.AdminClient(self.settings)
        refold.run("init", "--partitions", "2", *SHOP)
        self.worker = refold.start("worker")
        warnings = submit(refold, "apply", team("shop"), team("bank")).stderr
        assert "init --team bank" in warnings
        assert "init --team shop" not in warnings

    def produce(self, name, request_id, value="garbage", **settings):
        producer = Producer(self.settings | settings)
        producer.produce(f"{self.prefix}.desired.{name}", value, headers={"request-id": request_id})
        assert producer.flush(PATIENCE) == 0

    def await_answers(self, name, *ids):
        def answered():
            return [event["requestId"] for event in self.refold.history("--team", name)]

        wait_until(lambda: ids[-1] in answered(), f"the answer to {ids[-1]}")
        assert answered() == list(ids)


def lag(refold):
    return json.loads(refold.run("status", "-o", "json", status=None).stdout)["lag"]


@pytest.fixture
def shared_log(refold, broker):
    return Shared(refold, broker)


def test_the_history_shows_the_team_beside_the_actor(refold):
    submit(refold, "apply", team("shop"))
    refold.env["REFOLD_TEAM"] = "shop"
    submit(refold, "apply", network("shop", "main"), flags=("--actor", "ann"))
    for command in ("history", "why"):
        asked = (command, "vpc.ec2.aws.m.upbound.io", "main", "-n", "shop")
        assert "applied for team shop by ann" in refold.run(*asked).stdout
        assert '"team":"shop"' in refold.run(*asked, "-o", "json").stdout.replace(": ", ":")
    assert [event["type"] for event in refold.history(*SHOP)] == ["Applied"]
    for command in ("plan", "apply"):
        run = submit(refold, command, network("bank", "main"), status=1)
        assert "team shop may not change the namespace bank" in run.stdout + run.stderr


@pytest.mark.parametrize("name", ["", "Shop", "shop.eu", "shpo"])
def test_a_mistaken_team_is_not_the_administrators(refold, name):
    submit(refold, "apply", team("shop"))
    before = refold.history()
    submit(refold, "apply", network("shop", "main"), flags=("--team", name), status=2)
    refold.env["REFOLD_TEAM"] = name
    refold.run("pause", status=2)
    del refold.env["REFOLD_TEAM"]
    assert refold.history() == before


def test_a_running_worker_follows_topics_that_come_and_go(shared_log):
    log, refold = shared_log, shared_log.refold
    wait_until(lambda: "refold init --team bank" in log.worker.stderr, "a warning about bank", 30)
    assert f"{log.prefix}.desired.bank is missing" in refold.run("doctor", status=1).stdout
    typo = refold.run("pause", "--no-wait", "--team", "shpo", status=2)
    assert f"{log.prefix}.desired.shpo is missing" in typo.stderr
    submit(refold, "apply", network("shop", "main"), flags=(*SHOP, "--request-id", "first"))

    refold.run("init", "--team", "bank")
    log.produce(
        "bank",
        "bomb",
        "x" * (20 << 20),
        **{"compression.type": "zstd", "message.max.bytes": 1 << 25},
    )
    log.produce("bank", "after")
    log.await_answers("bank", "", "after")

    finish(log.admin.delete_topics([f"{log.prefix}.desired.shop"]))
    wait_until(
        lambda: f"{log.prefix}.desired.shop" not in log.admin.list_topics().topics, "no topic"
    )
    refold.run("init", *SHOP)
    again = submit(
        refold, "apply", network("shop", "other"), flags=(*SHOP, "--request-id", "again")
    )
    assert "created" in again.stdout

    log.worker.stop()
    log.produce("shop", "later")
    assert lag(refold) == 1
    refold.run("worker", "--once")
    assert lag(refold) == 0
    assert [event["requestId"] for event in refold.history(*SHOP)] == ["first", "again", "later"]
    assert len(refold.history("--team", "bank")) == 2


@pytest.mark.sampled(0)
def test_the_backlog_metric_counts_what_waits_in_a_teams_topic(shared_log):
    shared_log.worker.stop()
    producer = Producer(shared_log.settings)
    for _ in range(20000):
        producer.produce(f"{shared_log.prefix}.desired.shop", b"not a manifest")
    assert producer.flush(PATIENCE) == 0
    worker = Watched(shared_log.refold)
    # PREFIX.desired holds at most one burst of them.
    wait_until(lambda: worker.metrics().get("refold_backlog_requests", 0) > 1000, "the backlog")
    worker.process.stop()


@pytest.mark.sampled(0)
def test_an_import_makes_the_teams_topics(shared_log, broker):
    refold = shared_log.refold
    for number in range(3):
        shared_log.produce("shop", f"old{number}")
    shared_log.await_answers("shop", "old0", "old1", "old2")
    shared_log.worker.stop()
    refold.run("export", "backup.avro")
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("import", "backup.avro")
    worker = refold.start("worker")
    assert "created" in submit(refold, "apply", network("shop", "main"), flags=SHOP).stdout
    worker.stop()


@pytest.mark.sampled(0)
def test_a_teams_bridge_sends_through_its_topic(bridged, refold, broker):
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    refold.run("init", "--partitions", "2", "--team", "default")
    own, foreign = network("default", "own"), network("kube-public", "foreign")
    bridged.install(own)
    bridged.start("--team", "default")
    submit(refold, "apply", team("default"))
    bridged.put(own, foreign)
    bridged.ready(own)
    assert "may not change the namespace" in bridged.synced(foreign, "Rejected")["message"]
    bridged.remove(own)
    bridged.gone(own)
    types = [event["type"] for event in refold.history("--team", "default")]
    assert types == ["Applied", "DeleteRequested"]
