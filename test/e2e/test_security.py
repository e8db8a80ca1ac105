"""TLS, SASL and ACLs. The ACLs are read from docs/how-to/secure-kafka.md, to test that page."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress

import pytest
import yaml
from confluent_kafka import Consumer, KafkaError, Producer

from harness import ROOT
from harness.checks import assert_all_ready, only
from harness.compositions import composition, instance, template, xrd
from harness.manifests import manifest
from harness.secure import KEY_PASSWORD, PASSWORD, SecureBroker
from harness.teams import network, secret, team
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.xdist_group("secure-broker")

WRONG = "not-the-password"
SCRAM = {"sasl.mechanism": "SCRAM-SHA-512"}
NETWORK = manifest("ec2.VPC", "main", cidrBlock="10.0.0.0/16")
APPLY = ("apply", "-f", "-", "--timeout", "60s")


def documented_acls(heading):
    page = (ROOT / "docs/how-to/secure-kafka.md").read_text()
    page = page.split(f"## {heading}")[1].split("\n## ")[0]
    head, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in page.splitlines()
        if line.startswith("| ")
    )
    return {
        row[0]: [
            (operation, name)
            for name, cell in zip(head[2:], row[2:], strict=True)
            for operation in cell.split(", ")
            if operation
        ]
        for row in rows
    }


ACLS = documented_acls("The least ACLs")
TEAM_ACLS = documented_acls("ACLs for teams")


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    server = SecureBroker(tmp_path_factory.mktemp("secure-kafka"))
    server.start()
    yield server
    server.stop()


class Site:
    """A new log behind one of the listeners."""

    def __init__(self, secure, refold, listener):
        self.secure, self.refold, self.listener = secure, refold, listener
        refold.env["REFOLD_LOG"] = secure.log_at(listener)
        self.address, self.prefix = refold.log.split("/")[2:]

    def log_in(self, user="root", changes=None):
        """For the runs that follow. A change to None removes the property."""
        properties = self.secure.properties(self.listener, user) | (changes or {})
        file = self.refold.home / f"{len(self.refold.processes)}.properties"
        file.write_text("".join(f"{k}={v}\n" for k, v in properties.items() if v is not None))
        self.refold.flags = ("--kafka-config", file)
        return self.refold

    def take_role(self, role, without=None):
        self.secure.grant(role, self.prefix, [acl for acl in ACLS[role] if acl != without])
        return self.log_in(role)

    def produce(self, user, topic, value, headers=None):
        """With a stock client. Returns the broker's error, if any."""
        own = {"bootstrap.servers": self.address, "log_level": 0}
        # One who may write no topic at all gets no producer id, and so would never reach the ACL.
        own["enable.idempotence"] = user != "reader"
        producer = Producer(self.secure.properties(self.listener, user) | own)
        errors = []
        producer.produce(
            f"{self.prefix}.{topic}",
            value,
            headers=headers,
            on_delivery=lambda error, _: errors.append(error),
        )
        producer.flush(PATIENCE)
        return only(errors)


@pytest.fixture
def site(secure, refold):
    yield lambda listener="SASL": Site(secure, refold, listener)
    for process in refold.processes:
        for password in (PASSWORD, KEY_PASSWORD, WRONG):
            assert password not in process.stdout + process.stderr


def init(refold):
    refold.run("init", "--partitions", "2", "--replication", "1")


def assert_works(refold):
    init(refold)
    worker = refold.start("worker")
    refold.run(*APPLY, stdin=json.dumps(NETWORK))
    assert_all_ready(refold, 1)
    worker.stop()
    assert "warning" not in worker.stderr


def refusal(run):
    line = only(run.wait(None).stderr.splitlines())
    print(line)
    assert run.status in (1, 2)
    assert len(line) < 450
    return line


@pytest.mark.parametrize("listener", ["TLS", "MTLS"])
def test_a_resource_is_made_over_tls(site, listener):
    assert_works(site(listener).log_in())


def test_failures_to_authenticate_are_one_line_each(site, secure):
    stranger = {
        "ssl.certificate.location": secure.folder / "stranger.crt",
        "ssl.key.location": secure.folder / "stranger.key",
    }
    cases = [
        ("SASL", {"sasl.password": WRONG}, "Invalid username or password); check sasl."),
        ("SASL", {"sasl.mechanism": "SCRAM-SHA-256"}, "mechanism"),
        ("SASL", {"sasl.password": None}, "sasl.password must be set"),
        ("SASL", {"security.protocol": "SSL"}, "check that security.protocol"),
        ("TLS", {"security.protocol": "PLAINTEXT"}, "check that security.protocol"),
        ("TLS", {"ssl.ca.location": secure.folder / "stranger.crt"}, "check ssl.ca.location"),
        ("TLS", {"ssl.ca.location": secure.folder / "absent"}, "ssl.ca.location failed"),
        ("MTLS", dict.fromkeys(stranger), "check ssl.certificate.location"),
        ("MTLS", stranger, "check ssl.certificate.location"),
        ("MTLS", {"ssl.key.password": WRONG}, "ssl.key.location failed"),
    ]
    runs = [site(listener).log_in("root", changes).start("get") for listener, changes, _ in cases]
    for run, (_, _, said) in zip(runs, cases, strict=True):
        assert said in refusal(run)


def alert_once_then_hang_up(server, folder, greeted):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "broker.pem")
    context.verify_mode = ssl.CERT_REQUIRED
    with suppress(OSError):  # the test shuts the server down
        while True:
            with server.accept()[0] as client, suppress(OSError):
                with suppress(ssl.SSLError):
                    context.wrap_socket(client.dup(), server_side=True).close()
                greeted.append(context.verify_mode)
                # Closing over unread bytes would reset the connection, and lose the alert.
                while context.verify_mode == ssl.CERT_REQUIRED and client.recv(4096):
                    pass
            context.verify_mode = ssl.CERT_NONE


def test_a_later_hang_up_does_not_hide_a_refused_certificate(site, secure):
    refold, greeted = site("TLS").log_in(), []
    with socket.create_server(("127.0.0.1", 0)) as server:
        refold.env["REFOLD_LOG"] = f"kafka://127.0.0.1:{server.getsockname()[1]}/log"
        threading.Thread(
            target=alert_once_then_hang_up, args=(server, secure.folder, greeted), daemon=True
        ).start()
        line = refusal(refold.start("get"))
        server.shutdown(socket.SHUT_RDWR)
    assert ssl.CERT_NONE in greeted
    assert "check ssl.certificate.location" in line


def test_a_certificate_for_another_host_is_refused(site):
    refold = site("TLS").log_in()
    refold.env["REFOLD_LOG"] = refold.log.replace("127.0.0.1", "localhost")
    refold = refold.start("get", "-X", "broker.address.family=v4")
    assert "certificate names this host" in refusal(refold)


def test_scram_works_or_names_the_library(site):
    refold = site().log_in("root", SCRAM)
    version = subprocess.check_output(["pkg-config", "--modversion", "rdkafka"], text=True).strip()
    if [int(part) for part in version.split(".")] >= [2, 6, 1]:
        assert_works(refold)
    else:
        assert f"librdkafka {version} cannot do SCRAM with Kafka 4" in refusal(refold.start("get"))


@pytest.mark.skipif(not shutil.which("micromamba"), reason="the newer library needs micromamba")
def test_scram_works_once_linked_against_a_newer_library(site, build, tmp_path):
    script = "source scripts/lib.sh && need_conda librdkafka && echo $conda"
    libraries = (
        subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).strip() + "/lib"
    )
    relinked = tmp_path / "relinked"
    relinked.mkdir()
    (relinked / "obj").symlink_to(build / "obj")
    (relinked / "librefold.a").symlink_to(build / "librefold.a")
    make = ["make", f"BUILD={relinked}", f"LDFLAGS=-L{libraries} -Wl,-rpath,{libraries}"]
    make += [f"--old-file={relinked}/{part}" for part in ("librefold.a", "obj/engine/cli/main.o")]
    make += ["SANITIZE=1"] if build.name == "sanitize" else []
    subprocess.run(make, cwd=ROOT, check=True)

    place = site()
    place.refold.binary = relinked / "refold"
    assert_works(place.log_in("root", SCRAM))
    refold = place.log_in("root", SCRAM | {"sasl.password": WRONG})
    assert "; check sasl.mechanism, sasl.username" in refusal(refold.start("get"))


def test_each_role_works_with_exactly_its_acls(site, cloud):
    place = site()
    init(place.take_role("init"))
    worker = place.take_role("worker").start("worker")

    place.take_role("producer")
    assert place.produce("producer", "desired", "not a manifest") is None
    assert place.produce("producer", "desired", yaml.safe_dump(NETWORK)) is None

    refold = place.take_role("apply")
    other = json.dumps(manifest("ec2.VPC", "other", cidrBlock="10.1.0.0/16"))
    assert "warning" not in refold.run(*APPLY, stdin=other).stderr
    refold.run("pause")
    refold.run("resume")
    refold.run("delete", "vpc", "other")

    place.take_role("reader")
    assert_all_ready(refold, 1)
    refold.run("describe", "vpc", "main")
    assert "Rejected" in {event["type"] for event in refold.history()}
    assert "10.0.0.0/16" in {
        vpc["CidrBlock"] for vpc in cloud.client("ec2").describe_vpcs()["Vpcs"]
    }
    assert str(worker.pid) in place.take_role("status").run("status").stdout
    worker.stop()
    assert "warning" not in worker.stderr


def test_only_workers_write_the_journal(site, proxy):
    place = site()
    refold = place.log_in()
    init(refold)
    before = refold.history()
    for role in ("producer", "apply", "reader"):
        place.take_role(role)
        for topic in ("events", "status", "rejected"):
            assert place.produce(role, topic, "x").code() == KafkaError.TOPIC_AUTHORIZATION_FAILED
    place.log_in("producer")
    assert f"denies access to the topic {place.prefix}.events" in refusal(refold.start("worker"))
    assert place.log_in().history() == before
    assert not proxy.calls


def each_acl_of(*roles):
    return [pytest.param(r, acl, id="-".join((r, *acl))) for r in roles for acl in ACLS[r]]


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("role", "acl"), each_acl_of("apply", "reader", "init"))
def test_a_command_names_what_it_is_denied(site, role, acl):
    place = site()
    if role != "init":
        init(place.log_in())
    command = {"apply": APPLY, "reader": ("get",), "init": ("init", "--replication", "1")}[role]
    run = place.take_role(role, without=acl).start(*command, stdin=json.dumps(NETWORK))
    assert f"{place.prefix}.{acl[1]}" in refusal(run)


@pytest.mark.sampled(3)
@pytest.mark.parametrize(("role", "acl"), each_acl_of("worker"))
def test_a_worker_names_what_it_is_denied(site, proxy, role, acl):
    place = site()
    init(place.log_in())
    for value in (json.dumps(NETWORK), "not a manifest"):
        assert place.produce("root", "desired", value) is None
    worker = place.take_role(role, without=acl).start("worker")
    name = f"{place.prefix}.{acl[1]}"
    wait_until(lambda: name in worker.stderr, f"a line about {name}", 20)
    line = only([line for line in worker.stderr.splitlines() if name in line])
    print(line)
    assert acl[0] in line
    if acl[1] in ("desired", "events", "workers"):
        assert not proxy.writes


def test_a_worker_composes_once_it_may_write_requests(site, cloud):
    place = site()
    init(place.log_in())
    user = template("user", manifest("iam.User", ""))
    for each in (xrd("XTeam"), composition("XTeam", user), instance("XTeam", "one")):
        assert place.produce("root", "desired", json.dumps(each)) is None
    worker = place.take_role("worker").start("worker")
    name = f"{place.prefix}.desired"
    wait_until(lambda: name in worker.stderr, f"a line about {name}", 20)
    assert "Write" in only([line for line in worker.stderr.splitlines() if name in line])
    place.secure.grant("worker", place.prefix, [("Write", "desired")])
    wait_until(lambda: cloud.client("iam").list_users()["Users"], "the composed user")


def share_between_teams(place):
    """Sets a log up with the least ACLs: `bank` runs commands, and `shop` only produces."""
    roles = {"bank": "team", "shop": "team producer"}
    for name, role in roles.items():
        for user, row in {name: role, "worker": "worker", "init": "init"}.items():
            grants = [(op, topic.replace("shop", name)) for op, topic in TEAM_ACLS[row]]
            place.secure.grant(user, place.prefix, grants)
    init(place.take_role("init"))
    worker = place.take_role("worker").start("worker")
    for name in roles:
        place.log_in("init").run("init", "--team", name)
    place.take_role("apply").run(*APPLY, stdin=yaml.safe_dump_all(map(team, roles)))
    return worker


def everything_of(refold, namespace):
    return json.loads(refold.run("get", "-n", namespace, "-o", "json").stdout)["items"]


def is_stopped(refold, name, request_id):
    """Whether the request for that resource has been rejected, or admitted and then held."""
    events = [each for each in refold.history() if str(each["resource"]).endswith(f"/{name}")]
    answered = any(each.get("requestId") == request_id for each in events)
    return answered and events[-1]["type"] in ("Held", "Rejected")


def assert_neither_reads_requests_nor_works(place, user, *topics):
    own = {
        "bootstrap.servers": place.address,
        "group.id": f"{place.prefix}.workers",
        "log_level": 0,
    }
    with closing(Consumer(place.secure.properties("SASL", user) | own)) as consumer:
        for name in (f"{place.prefix}.{topic}" for topic in topics):  # Read would imply Describe
            error = consumer.list_topics(name, PATIENCE).topics[name].error
            assert error.code() == KafkaError.TOPIC_AUTHORIZATION_FAILED
        consumer.subscribe([f"{place.prefix}.events"])
        assert consumer.poll(PATIENCE).error().code() == KafkaError.GROUP_AUTHORIZATION_FAILED


def test_a_team_reaches_nothing_of_another(site, cloud):
    place = site()
    place.refold.env["REFOLD_KEY_FILE"] = str(place.refold.home / "keys")
    place.refold.run("keys", "generate")
    worker = share_between_teams(place)
    vault = network("bank", "vault")
    refold = place.log_in("bank")
    refold.run(*APPLY, "--team", "bank", stdin=yaml.safe_dump_all([vault, secret("bank", "pin")]))
    before = everything_of(refold, "bank")
    vpc_id = only([each for each in before if each["kind"] == "VPC"])["status"]["atProvider"]["id"]
    for flags in ((), ("--team", "shop")):
        assert "denies access" in refusal(refold.start(*APPLY, *flags, stdin=json.dumps(vault)))

    refold.run("export", "journal.avro")
    token = re.search(rb"\$\{sealed:[^}]*}", (refold.home / "journal.avro").read_bytes())[
        0
    ].decode()
    copied = secret("shop", "copy") | {"stringData": {}, "data": {"value": token}}
    reader = network("shop", "reader") | {
        "apiVersion": "ssm.aws.m.upbound.io/v1beta1",
        "kind": "Parameter",
    }
    pointer = {"namespace": "bank", "name": "pin", "key": "value"}
    reader["spec"] = {
        "forProvider": {"region": "us-east-1", "type": "SecureString", "valueSecretRef": pointer}
    }
    edit = network("bank", "vault", tags={"taken": "yes"})
    attempts = {
        "change": (edit, {}),
        "delete": (vault, {"op": "delete", "composed": "true"}),
        "approve": (vault, {"op": "approve"}),
        "pause": (vault, {"op": "pause"}),
        "widen": (team("shop", "bank"), {}),
        "point-at-secret": (reader, {}),
        "copy-secret": (copied, {}),
        "as-team": (edit, {"refold-team": "bank", "actor": "bank"}),
        "as-administrator": (edit, {"refold-team": "", "refold-relayed": "0 0 -1 0"}),
        "as-worker": (edit, {"refold-parent": "team.refold.io/bank", "refold-seen": "1"}),
    }
    for name, (value, headers) in attempts.items():
        headers["request-id"] = name
        assert place.produce("shop", "desired.shop", json.dumps(value), headers) is None
    thief = network("shop", "thief")
    thief["metadata"]["annotations"] = {"crossplane.io/external-name": vpc_id}
    for op in ("apply", "approve"):
        headers = {"op": op, "refold-adopt": "true", "request-id": f"adopt-{op}"}
        assert place.produce("shop", "desired.shop", json.dumps(thief), headers) is None
        wait_until(lambda op=op: is_stopped(refold, "thief", f"adopt-{op}"), "the thief's failure")

    events = refold.history("--team", "shop")
    verdicts = {e["requestId"]: e.get("refusal") for e in events if e["requestId"] in attempts}
    assert verdicts == dict.fromkeys(attempts, "notAllowed")
    assert "Adopted" not in {e["type"] for e in refold.history()}
    assert everything_of(refold, "bank") == before
    (vpc,) = cloud.client("ec2").describe_vpcs(VpcIds=[vpc_id])["Vpcs"]
    assert "taken" not in {tag["Key"] for tag in vpc["Tags"]}

    denied = KafkaError.TOPIC_AUTHORIZATION_FAILED
    for topic in ("desired", "desired.bank", "events", "status", "rejected"):
        assert place.produce("shop", topic, "x").code() == denied
    assert_neither_reads_requests_nor_works(place, "bank", "desired", "desired.shop")

    refold.run("delete", "--team", "bank", "-f", "-", stdin=json.dumps(vault))
    worker.stop()
    assert "warning" not in worker.stderr
