"""refold as a service with only a Kafka client sees it."""

import io
import json
import socket
import subprocess
import sys
from pathlib import Path

import fastavro
import pytest
import yaml
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from fastavro.schema import fingerprint, to_parsing_canonical_form

from harness.manifests import manifest, submit
from harness.refold import condition
from harness.topics import Registry
from harness.waiting import PATIENCE, wait_until

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples" / "producers"
DESIRED = json.loads((ROOT / "schemas" / "events" / "Desired.v1.avsc").read_text())
DELETE = {"op": "delete"}

pytestmark = pytest.mark.parametrize("endpoint", ["moto"], indirect=True)


@pytest.fixture
def registry(fleet):
    server = Registry()
    fleet.worker_flags += ("--schema-registry", server.url)
    yield server
    server.stop()


def vpc(name, **more):
    return manifest("ec2.VPC", name, cidrBlock="10.0.0.0/16", **more)


def key(name):
    return f"vpc.ec2.aws.upbound.io/{name}"


def single_object(**fields):
    body = io.BytesIO()
    fastavro.schemaless_writer(body, DESIRED, fields)
    mark = fingerprint(to_parsing_canonical_form(DESIRED), "CRC-64-AVRO")
    return b"\xc3\x01" + bytes.fromhex(mark) + body.getvalue()


def confluent(registry, schema, **fields):
    client = SchemaRegistryClient({"url": registry.url})
    serialize = AvroSerializer(client, json.dumps(schema))
    return serialize(fields, SerializationContext("desired", MessageField.VALUE))


def await_fold_on_status(refold, topics):
    def equal():
        folded = {key(each["metadata"]["name"]): each for each in refold.resources()}
        shown = {name: value for name, value in topics.statuses().items() if value}
        ready = all(condition(each, "Ready")["status"] == "True" for each in folded.values())
        return ready and shown == folded

    wait_until(equal, "P.status to equal the fold")


def test_each_bad_record_is_answered_and_the_next_proceeds(fleet, topics, refold, cloud):
    avro = single_object(manifest=yaml.safe_dump(vpc("avro")), actor="ann", requestId="r-avro")
    topics.send(vpc("kept", annotations={"refold.io/protect": "true"}))
    bad = [
        (None, None, "the value is null"),
        (b"", None, "the value is empty"),
        (b"\xff\xfe\xfd", None, "record"),
        (b"[" * 5000, None, "64"),
        (vpc("typo", cidrBlok="x"), None, "cidrBlok"),
        (vpc("kept"), {"op": "remove"}, "header op"),
        (vpc("kept"), DELETE, "it is protected"),
        (vpc("nobody"), {"op": "approve"}, "no such resource"),
        (avro[:-3], None, "cut short"),
        (avro + b"\0", None, "bytes follow"),
        (avro[:4] + b"\0" + avro[5:], None, "unknown schema fingerprint"),
        (single_object(manifest="kind: [", requestId="r-bad"), None, "record"),
        (b"\0\0\0\0\7x", None, "schema id 7, but the worker has no --schema-registry"),
    ]
    offsets = [topics.send(value, headers) for value, headers, _ in bad]
    topics.send(avro)
    topics.send(yaml.safe_dump(vpc("yaml")), {"request-id": "r-yaml"})
    topics.send(vpc("nobody"), DELETE)
    fleet.worker()
    for offset, (_, _, reason) in zip(offsets, bad, strict=True):
        assert reason in topics.rejection_of(offset)["reason"]
    assert topics.rejection_of(offsets[6])["resource"] == key("kept")
    assert topics.rejection_of(offsets[11])["requestId"] == "r-bad"
    assert topics.status_of("r-avro")["metadata"]["name"] == "avro"
    assert topics.status_of("r-yaml")["metadata"]["name"] == "yaml"
    assert "ann" in refold.run("history", "vpc", "avro").stdout

    topics.send(avro, {"request-id": "again"})
    assert topics.status_of("again")["metadata"]["generation"] == 1
    topics.send(avro, DELETE)
    wait_until(lambda: topics.statuses()[key("avro")] is None, "the tombstone")
    await_fold_on_status(refold, topics)
    assert sorted(topics.rejections()) == offsets
    assert sum(not each["IsDefault"] for each in cloud.client("ec2").describe_vpcs()["Vpcs"]) == 2


def test_packages_are_skipped_as_on_the_command_line(fleet, topics, refold):
    package = {"apiVersion": "pkg.crossplane.io/v1", "kind": "Function", "metadata": {"name": "f"}}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}

    def send(name, *values):
        last = len(values) - 1
        return [
            topics.send(value, {"request-id": name, "refold-following": str(last - i)})
            for i, value in enumerate(values)
        ]

    topics.send(package)
    topics.send(package, DELETE)
    send("only", namespace, package)
    *_, sibling, typo = send("bad", package, vpc("never"), package | {"kind": "Funtion"})
    send("good", package, vpc("a"), namespace, vpc("b"), package)
    worker = fleet.worker()
    assert "unknown kind Funtion" in topics.rejection_of(typo)["reason"]
    assert topics.rejection_of(sibling)["cause"] == "sibling"
    topics.status_of("good")
    await_fold_on_status(refold, topics)
    assert [each["metadata"]["name"] for each in refold.resources()] == ["a", "b"]
    assert sorted(topics.rejections()) == [sibling, typo]
    assert "--function f=HOST:PORT" in worker.stderr


def test_confluent_avro_is_read_with_the_writers_schema(fleet, topics, registry, refold):
    node = {"type": "record", "name": "Node", "fields": [{"name": "n", "type": ["null", "Node"]}]}
    extra = {
        "chain": (node, {"n": {"n": None}}),
        "again": ("com.example.Node", {"n": None}),
        "costs": ({"type": "map", "values": {"type": "array", "items": "double"}}, {"a": [1.5]}),
        "tier": ({"type": "enum", "name": "Tier", "symbols": ["A", "B"]}, "B"),
        "hash": ({"type": "fixed", "name": "Hash", "size": 3}, b"abc"),
        "rest": ({"type": "array", "items": ["boolean", "long", "float"]}, [True, -(2**60), 0.5]),
        "requestId": (["null", "string"], "own"),
        "manifest": ("string", json.dumps(vpc("own"))),
    }
    fields = [{"name": name, "type": kind} for name, (kind, _) in extra.items()]
    own = {"type": "record", "name": "com.example.Order", "fields": fields}
    with_op = DESIRED | {"fields": [*DESIRED["fields"], {"name": "op", "type": "string"}]}
    stock = confluent(registry, DESIRED, manifest=json.dumps(vpc("a")), actor="", requestId="stock")
    refold.env["REFOLD_SCHEMA_REGISTRY_AUTH"] = "ann:secret"
    fleet.worker()

    early = topics.send(b"\0\0\0\0\2" + stock[5:])
    assert "schema id 2, but the schema registry has no" in topics.rejection_of(early)["reason"]
    topics.send(confluent(registry, own, **{name: value for name, (_, value) in extra.items()}))
    refused = topics.send(
        confluent(registry, with_op, manifest="{}", actor="", requestId="", op="delete")
    )
    topics.send(stock)
    assert topics.status_of("own")["metadata"]["name"] == "own"
    assert topics.status_of("stock")["metadata"]["name"] == "a"
    assert "only the header op" in topics.rejection_of(refused)["reason"]
    topics.send(stock, DELETE)
    wait_until(lambda: topics.statuses()[key("a")] is None, "the tombstone")
    assert registry.fetches == [(number, "Basic YW5uOnNlY3JldA==") for number in (2, 2, 3, 1)]


def test_an_outage_of_the_registry_loses_and_reorders_nothing(fleet, topics, registry, refold):
    first = json.dumps(vpc("a", tags={"v": "1"}))
    topics.send(vpc("before"))
    topics.send(confluent(registry, DESIRED, manifest=first, actor="", requestId="first"))
    topics.send(vpc("a", tags={"v": "2"}), {"request-id": "second"})
    registry.outage = 404  # as from a proxy, which says nothing of the id
    worker = fleet.worker()
    wait_until(lambda: len(registry.fetches) >= 3, "retries")
    registry.outage = "hang"
    await_fold_on_status(refold, topics)
    assert list(topics.statuses()) == [key("before")]
    assert worker.stderr.count("admission is waiting: cannot fetch schema 1") == 1
    fleet.stop()

    # Bound and not listening, so that connections are refused.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        worker = refold.start("worker", "--schema-registry", url)
        wait_until(lambda: f"from the registry at {url}" in worker.stderr, "the warning")
        worker.stop()

    registry.outage = None
    fleet.worker()
    status = topics.status_of("second")
    assert status["metadata"]["generation"] == 2
    assert status["spec"]["forProvider"]["tags"] == {"v": "2"}
    assert not topics.rejections()


def test_owners_repair_the_status_and_rewrite_nothing_else(fleet, topics, refold):
    fleet.worker()
    submit(refold, "apply", *map(vpc, ["stale", "lost", "gone", "sound"]))
    submit(refold, "delete", vpc("gone"))
    await_fold_on_status(refold, topics)
    right = topics.statuses()
    firsts = {each.key().decode(): each for each in reversed(topics.records("status"))}

    def spoil_and_await_repair(repair):
        before = len(topics.records("status"))
        old = right[key("stale")] | {"status": {}}
        for name, value in {"stale": old, "lost": None, "gone": old}.items():
            partition = firsts[key(name)].partition()
            topics.send(value, topic="status", key=key(name), partition=partition)
        repair()
        wait_until(lambda: len(topics.records("status")) >= before + 6, "three repairs")
        assert topics.statuses() == right
        assert len(topics.records("status")) == before + 6

    spoil_and_await_repair(lambda: None)
    fleet.stop()
    spoil_and_await_repair(fleet.sweep)


def test_a_status_that_the_broker_refuses_stops_nothing_and_comes_later(fleet, topics, refold):
    admin = AdminClient({"bootstrap.servers": topics.broker})

    def limit_statuses(size):
        entry = ConfigEntry("max.message.bytes", size, incremental_operation=AlterConfigOpType.SET)
        topic = ConfigResource("topic", f"{topics.prefix}.status", incremental_configs=[entry])
        admin.incremental_alter_configs([topic])[topic].result()

    limit_statuses("100")
    worker = fleet.worker()
    submit(refold, "apply", vpc("a"))
    wait_until(lambda: f"{topics.prefix}.status" in worker.stderr, "the warning")
    assert not topics.statuses()
    limit_statuses("1000000")
    await_fold_on_status(refold, topics)


def test_the_examples_work(fleet, topics):
    def tool(function, variable):
        script = f'source scripts/lib.sh && {function} && echo "${variable}"'
        return subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).strip()

    def run(command, request_id, value):
        return subprocess.run(
            [*command, topics.broker, topics.prefix, request_id],
            input=yaml.safe_dump(value),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    jars = tool("need_kafka", "kafka_jars")
    commands = {
        "java": ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{jars}/*", EXAMPLES / "Producer.java"],
        "go": [tool("need_go_producer", "go_producer")],
        "python": [sys.executable, EXAMPLES / "producer.py"],
        "kcat": [EXAMPLES / "kcat.sh"],
    }
    fleet.worker()
    for name, command in commands.items():
        result = run(command, name, vpc(name))
        assert result.returncode == 0, result.stderr
        assert topics.status_of(name)["metadata"]["name"] == name
    assert not topics.rejections()
    refused = run(commands["python"], "typo", vpc("typo", cidrBlok="x"))
    assert refused.returncode == 1
    assert "cidrBlok" in refused.stderr
