"""A Kafka cluster that, like some managed ones, keeps a topic's setting to itself."""

import socket
import threading
from contextlib import suppress

import pytest
from confluent_kafka.admin import AdminClient

from harness.cluster import Node, Relay
from harness.ports import HOST

ELECTION = "unclean.leader.election.enable"


def pump_without_the_setting(_, source, sink):
    """Misspells the setting, so that the broker refuses it and the client never sees it."""
    with suppress(OSError):
        while len(size := source.recv(4, socket.MSG_WAITALL)) == 4:
            frame = source.recv(int.from_bytes(size, "big"), socket.MSG_WAITALL)
            sink.sendall(size + frame.replace(ELECTION.encode(), ELECTION.upper().encode()))
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def managed(tmp_path, monkeypatch):
    monkeypatch.setattr(Relay, "_pump", pump_without_the_setting)
    node = Node(tmp_path / "node", 1, threading.Event())
    node.voters = f"1@{HOST}:{node.controller}"
    try:
        node.start()
        yield node
    finally:
        node.kill()
        node.relay.close()


def test_init_does_without_a_setting_that_kafka_refuses_and_hides(refold, managed):
    refold.env["REFOLD_LOG"] = f"kafka://{HOST}:{managed.relay.port}/p"
    said = refold.run("init", "--partitions", "1", "--replication", "1").stderr
    assert said.count("does not show") == 1
    assert f"does not show {ELECTION} for the journal p.events" in said
    admin = AdminClient({"bootstrap.servers": managed.address, "log_level": 0})
    assert {"p.desired", "p.events", "p.status", "p.rejected"} <= set(admin.list_topics().topics)
