"""A request is admitted whole or not at all, and producers meet the command line's guards."""

import io
import json
import time
from pathlib import Path

import fastavro
import pytest
import yaml
from confluent_kafka import Producer
from fastavro.schema import fingerprint, to_parsing_canonical_form

from harness import ROOT
from harness.checks import clear_line, only
from harness.compositions import composition, instance, template, xrd
from harness.manifests import EXTERNAL_NAME, REGION, manifest, submit
from harness.waiting import PATIENCE, wait_until

BUCKET = Path(__file__).parent / "manifests" / "protected-bucket.yaml"
PROTECT = {"refold.io/protect": "true"}
DELETE = {"op": "delete"}
SAFER = {
    "protect": {"annotations": PROTECT},
    "paused": {"annotations": {"crossplane.io/paused": "true"}},
    "Orphan": {"spec": {"deletionPolicy": "Orphan"}},
    "orphan": {"spec": {"deletionPolicy": "orphan"}},
    "policies": {"spec": {"managementPolicies": ["Observe", "Create", "Update"]}},
}

pytestmark = pytest.mark.parametrize("endpoint", ["moto"], indirect=True)


def user(name, **more):
    return manifest("iam.User", name, **more)


def users(cloud):
    return sorted(each["UserName"] for each in cloud.client("iam").list_users()["Users"])


def table(name, **more):
    key = {"hashKey": "id", "attribute": [{"name": "id", "type": "S"}]}
    return manifest("dynamodb.Table", name, billingMode="PAY_PER_REQUEST", **key, **more)


def tables(cloud):
    return cloud.client("dynamodb", REGION).list_tables()["TableNames"]


def part(request, following, **more):
    return {"request-id": request, "refold-following": str(following), **more}


def send_request(topics, request, *values, **more):
    last = len(values) - 1
    return [topics.send(each, part(request, last - n, **more)) for n, each in enumerate(values)]


def causes(topics, offsets):
    return [topics.rejection_of(offset)["cause"] for offset in offsets]


def producer_for(topics, **settings):
    return Producer({"bootstrap.servers": topics.broker, "log_level": 0} | settings)


def assert_blocked(cloud):
    block = cloud.client("s3").get_public_access_block(Bucket="customer-files")
    assert block["PublicAccessBlockConfiguration"]["BlockPublicAcls"]


def test_a_protected_bucket_keeps_its_public_access_block(engine, refold, cloud):
    engine.apply(BUCKET)
    clear_line(engine.delete(BUCKET, status=1), "Bucket/customer-files: it is protected")
    assert_blocked(cloud)
    assert refold.history("--type", "DeleteRequested") == []


def test_one_refused_record_refuses_its_request_on_kafka(fleet, topics, refold, cloud):
    fleet.apply(BUCKET)
    bucket, block = yaml.safe_load_all(BUCKET.read_text())
    assert causes(topics, send_request(topics, "a", block, bucket, **DELETE)) == [
        "sibling",
        "protected",
    ]
    assert_blocked(cloud)

    definition = xrd("XTeam", "Team")
    offsets = send_request(topics, "b", definition, user("ann"), user("bob", pth="/"))
    assert causes(topics, offsets) == ["sibling", "sibling", "invalid"]
    unknown = topics.rejection_of(topics.send(instance("Team", "one")))
    assert "unknown kind Team" in unknown["reason"]
    assert users(cloud) == []


def test_an_unfinished_request_delays_nobody_and_is_refused_on_kafka(fleet, topics, refold, cloud):
    early = topics.send(user("ann"), part("slow", 1))
    lost = topics.send(user("ann-too"), part("lost", 1))
    junk = topics.send(b"junk", part("junk", 1))
    fleet.run("pause")
    fleet.run("resume")
    fleet.stop()
    assert refold.history("--type", "Rejected") == []

    topics.send(user("bob"), part("slow", 0))
    fleet.worker()
    wait_until(lambda: users(cloud) == ["ann", "bob"], "the request that a restart split")
    assert causes(topics, [lost, junk]) == ["incomplete", "incomplete"]
    late = topics.send(user("bob-too"), part("lost", 0))
    headless = topics.send(user("cy"), part("cut", 0, **{"refold-records": "2"}))
    assert causes(topics, [late, headless]) == ["incomplete", "incomplete"]
    nameless = [topics.send(user(f"di{n}"), {"refold-following": str(n)}) for n in (1, 0)]
    assert causes(topics, nameless) == ["malformed", "malformed"]
    assert early not in topics.rejections()
    assert users(cloud) == ["ann", "bob"]


def journal(topics, name, **fields):
    """Appends a request's event, as a worker that died right afterwards."""
    schema = json.loads((ROOT / "schemas" / "events" / f"{name}.v2.avsc").read_text())
    blanks = {each["name"]: "" for each in schema["fields"] if each["type"] == "string"}
    blanks["provenance"] = []
    body = io.BytesIO()
    fastavro.schemaless_writer(body, schema, blanks | {"time": int(time.time() * 1000)} | fields)
    mark = bytes.fromhex(fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO"))
    producer = producer_for(topics, partitioner="murmur2")
    value = b"\xc3\x01" + mark + body.getvalue()
    producer.produce(f"{topics.prefix}.events", value, key=fields["resource"])
    assert producer.flush(PATIENCE) == 0


def test_a_successor_follows_the_verdict_in_the_journal_on_kafka(fleet, topics, refold, cloud):
    fleet.worker()
    submit(refold, "apply", user("ann"), user("bob"))
    fleet.stop()
    key = "user.iam.aws.upbound.io/"
    first, last = send_request(topics, "a", user("cy"), user("di"))
    refused = {"refusal": "sibling", "reason": "another record was refused"}
    journal(topics, "Rejected", resource=key + "cy", source=first, requestEnd=last, **refused)
    start, end = send_request(topics, "b", user("ann"), user("bob", **SAFER["Orphan"]), **DELETE)
    asked = {"source": start, "requestEnd": end, "sideEffect": False, "rollbackTo": 0}
    journal(topics, "DeleteRequested", resource=key + "ann", **asked)
    fleet.worker()
    assert causes(topics, [first, last]) == ["sibling", "sibling"]
    wait_until(lambda: users(cloud) == [], "both deletions")
    assert sorted(topics.rejections()) == [first, last]


def test_delete_refuses_a_file_that_is_safer_than_the_record(refold, cloud):
    submit(refold, "apply", table("orders"), user("ann"))
    for safer in SAFER.values():
        refused = submit(refold, "delete", user("ann"), table("orders", **safer), status=1)
        clear_line(refused, "^Table/orders: .* which the applied one lacks")
    submit(refold, "delete", table("orders"), table("orders", **SAFER["Orphan"]), status=1)
    assert (tables(cloud), users(cloud)) == (["orders"], ["ann"])
    submit(refold, "apply", table("orders", **SAFER["Orphan"]))
    submit(refold, "delete", table("orders", **SAFER["Orphan"]), user("ann", pth="/"))
    assert (tables(cloud), users(cloud)) == (["orders"], [])


def test_a_producer_meets_the_guards_of_a_delete_on_kafka(fleet, topics, refold, cloud):
    fleet.worker()
    orders = template("table", table("", annotations={EXTERNAL_NAME: "orders"}))
    claim = instance("Team", "one", {"annotations": PROTECT})
    submit(refold, "apply", xrd("XTeam", "Team"), composition("XTeam", orders), claim, user("ann"))
    cloud.client("dynamodb", REGION).put_item(TableName="orders", Item={"id": {"S": "1"}})
    child = only([each for each in refold.resources() if each["kind"] == "Table"])
    named = table(child["metadata"]["name"])
    parent = f"xteam.test.example.org/{child['metadata']['ownerReferences'][0]['name']}"

    def cause_of(value, **headers):
        return only(causes(topics, [topics.send(value, DELETE | headers)]))

    assert cause_of(user("ann", **SAFER["Orphan"])) == "unapplied"
    assert cause_of(named) == cause_of(named, composed="true") == "protected"
    submit(refold, "apply", instance("Team", "one"))
    assert cause_of(named) == "composed"
    assert cause_of(named, composed="yes") == "malformed"
    assert cause_of(named, **{"refold-parent": parent}) == "malformed"
    assert cause_of(named, **{"refold-parent": parent, "refold-seen": "9999"}) == "malformed"
    seen = topics.send(b"junk")
    topics.send(named, DELETE | {"refold-parent": parent, "refold-seen": str(seen)})
    wait_until(lambda: refold.history("--type", "Reinstated"), "the composite to call it off")
    assert cloud.client("dynamodb", REGION).scan(TableName="orders")["Count"] == 1

    topics.send(named, DELETE | {"composed": "true"})
    wait_until(lambda: refold.history("--type", "Deleted"), "the deletion that was meant")


def test_a_guard_sees_the_request_just_before_it_on_kafka(fleet, topics, cloud):
    topics.send(user("ann", annotations=PROTECT))
    topics.send(user("bob"))
    offsets = send_request(topics, "a", user("bob"), user("ann"), **DELETE)
    fleet.worker()
    assert causes(topics, offsets) == ["sibling", "protected"]
    wait_until(lambda: users(cloud) == ["ann", "bob"], "both users")


def peak_memory(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) << 10


@pytest.mark.sampled(2)
@pytest.mark.parametrize("codec", ["zstd", "gzip", "lz4"])
def test_a_batch_that_inflates_is_refused_on_kafka(fleet, topics, refold, cloud, codec):
    worker = fleet.worker()
    submit(refold, "apply", user("ann"))
    before = peak_memory(worker)
    sizes = dict.fromkeys(["message.max.bytes", "batch.size"], 1 << 28)
    producer = producer_for(topics, **sizes, **{"compression.type": codec, "linger.ms": 60000})
    offsets = []

    def send_batch(*values):
        for value in values:
            producer.produce(
                f"{topics.prefix}.desired",
                value,
                on_delivery=lambda _, record: offsets.append(record.offset()),
            )
        assert producer.flush(PATIENCE) == 0

    send_batch(json.dumps(user("bob")))
    send_batch(bytes(64 << 20))
    assert "compressed batch" in topics.rejection_of(offsets[1])["reason"]
    assert peak_memory(worker) - before < 48 << 20 or "sanitize" in str(refold.binary)

    fleet.stop()
    worker = fleet.worker()  # which looks for the last record that was read, just before the batch
    submit(refold, "apply", user("ann"))
    assert peak_memory(worker) - before < 48 << 20 or "sanitize" in str(refold.binary)

    fleet.stop()
    for name in ("cy", "di", "ed"):  # each is within the limit, and one fetch brings them all
        send_batch(*[json.dumps(user(name)) + " " * 1000000] * 6)
    send_batch(*[b" " * 900000] * 21)
    refused = [offsets[1], *offsets[-21:]]
    send_batch(json.dumps(user("flo")))
    fleet.worker()
    everyone = ["ann", "bob", "cy", "di", "ed", "flo"]
    wait_until(lambda: users(cloud) == everyone, "the records around it")
    assert set(causes(topics, refused)) == {"tooLarge"}
    assert sorted(topics.rejections()) == refused


def test_a_flood_starves_no_claim_on_kafka(fleet, topics, refold, cloud):
    fleet.worker()
    team = composition("XTeam", template("user", user("")))
    submit(refold, "apply", xrd("XTeam", "Team"), team)
    producer = producer_for(topics)
    claims = [json.dumps(instance("Team", f"t{n}")) for n in range(5)]
    sent = 0

    def flood_until_built():
        nonlocal sent
        for _ in range(10):
            sent += 1
            unused = composition("XTeam", name="zzz", labels={"n": str(sent)})
            invalid = team | {"spec": {"nonsense": sent}}
            for value in (unused, invalid, team):
                producer.produce(f"{topics.prefix}.desired", json.dumps(value))
            if claims:
                producer.produce(f"{topics.prefix}.desired", claims.pop())
            producer.flush(PATIENCE)
        return len(users(cloud)) == 5

    wait_until(flood_until_built, "the claims' users")
    assert not [each for each in refold.history("--type", "Held") if "no effect" in str(each)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tag_directives_are_limited(refold, tmp_path, encoding):
    path = tmp_path / "tags.yaml"
    for count, status in ((100, 0), (101, 2), (60000, 2)):
        directives = "".join(f"%TAG !t{n}! a:\n" for n in range(count))
        path.write_text(f"{directives}---\n{yaml.safe_dump(user('ann'))}", encoding=encoding)
        said = refold.run("validate", "-f", path, status=status).stderr
        assert ("more than 100 %TAG directives" in said) == bool(status)
    assert int(said.split(":")[1]) < 3000  # the line at which it stopped reading
