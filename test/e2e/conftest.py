"""Fixtures for the end-to-end tests. Servers start when a test first needs them."""

import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from harness.bridge import bridged  # noqa: F401 - a fixture
from harness.cloud import Cloud
from harness.engines import EmbeddedEngine, Engine, KafkaEngine
from harness.functions import functions  # noqa: F401 - a fixture
from harness.gcp import Gcp
from harness.gcp_manifests import settings
from harness.gcp_services import PubSub, Storage
from harness.kubernetes import cluster  # noqa: F401 - a fixture
from harness.proxy.server import Proxy
from harness.refold import Refold
from harness.servers import Broker, Moto, StockMoto, shared_broker
from harness.tasks import Tasks
from harness.topics import Topics


def pytest_itemcollected(item: pytest.Item) -> None:
    """Keeps the tests that share an apiserver in one process, so that it starts only once."""
    if item.path.name.startswith("test_kube_") and "cluster" in getattr(item, "fixturenames", ()):
        item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.fixture(scope="session")
def moto_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Moto]:
    server = Moto(tmp_path_factory.mktemp("moto"))
    server.start()
    # moto loads each service at its first call, which takes longer than refold is told to wait.
    cloud = Cloud(server.url)
    cloud.client("ec2").describe_vpcs()
    cloud.client("ecr").describe_repositories()
    cloud.client("iam").list_users()
    cloud.client("lambda").list_functions()
    cloud.client("s3").list_buckets()
    cloud.client("sts").get_caller_identity()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def stock_moto(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Moto]:
    server = StockMoto(tmp_path_factory.mktemp("moto"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def moto(moto_server: Moto) -> Moto:
    """This pytest process's moto, emptied."""
    moto_server.reset()
    return moto_server


@pytest.fixture
def cloud(moto: Moto) -> Cloud:
    """boto3 clients that go straight to moto: cloud.client("ec2", "eu-north-1")."""
    return Cloud(moto.url)


@pytest.fixture
def proxy(moto: Moto) -> Iterator[Proxy]:
    """The fault proxy, in front of moto."""
    server = Proxy(moto.url)
    server.start()
    yield server
    server.stop()
    assert not server.crashes, "\n".join(server.crashes)


@pytest.fixture
def endpoint(request: pytest.FixtureRequest) -> str:
    """Where refold finds AWS: "proxy", or "moto" by indirect parametrisation."""
    return str(request.getfixturevalue(getattr(request, "param", "proxy")).url)


@pytest.fixture
def tasks(build: Path, endpoint: str) -> Iterator[Tasks]:
    """AWS's adapter, without the engine."""
    running = Tasks(build, endpoint)
    yield running
    running.close()


@pytest.fixture(scope="session")
def broker(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Broker]:
    """The Kafka of the whole run. Keep to the topics of broker.fresh_log()."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent
    with shared_broker(folder / "kafka") as shared:
        yield shared


@pytest.fixture
def private_broker(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Broker]:
    """A running Kafka that the test may stop() and start()."""
    private = Broker(tmp_path_factory.mktemp("private-kafka"))
    private.start()
    yield private
    private.stop()


@pytest.fixture
def refold(binary: Path, tmp_path: Path, endpoint: str) -> Iterator[Refold]:
    """refold on a new embedded log, or on the log of `engine` where the test has one."""
    wrapper = Refold(binary, tmp_path, endpoint)
    yield wrapper
    wrapper.close()


def engine_on(request: pytest.FixtureRequest, refold: Refold) -> Engine:
    if request.param == "kafka":
        refold.env["REFOLD_LOG"] = request.getfixturevalue("broker").fresh_log()
        return KafkaEngine(refold)
    return EmbeddedEngine(refold)


@pytest.fixture(params=["embedded", "kafka"])
def engine(request: pytest.FixtureRequest, refold: Refold) -> Iterator[Engine]:
    """Runs the test on each log, or without --full on one of them."""
    running = engine_on(request, refold)
    yield running
    running.stop()


@pytest.fixture
def served(engine: Engine) -> Refold:
    """refold on each log, with a worker where the log needs one."""
    if isinstance(engine, KafkaEngine):
        engine.worker()
    return engine.refold


@pytest.fixture(params=["embedded", *["kafka"] * bool(os.environ.get("REFOLD_FULL"))])
def kafka_in_full(request: pytest.FixtureRequest, refold: Refold) -> Iterator[None]:
    """As `served`, but only a full run takes Kafka too."""
    running = engine_on(request, refold)
    if isinstance(running, KafkaEngine):
        refold.env["REFOLD_KEY_FILE"] = str(refold.home / "keys")
        refold.run("keys", "generate")
        running.worker()
    yield
    running.stop()


@pytest.fixture
def fleet(refold: Refold, broker: Broker) -> Iterator[KafkaEngine]:
    """`engine`, on Kafka alone."""
    refold.env["REFOLD_LOG"] = broker.fresh_log()
    running = KafkaEngine(refold)
    yield running
    running.stop()


@pytest.fixture
def topics(fleet: KafkaEngine) -> Iterator[Topics]:
    """Stock Kafka clients on the topics of `fleet`."""
    clients = Topics(fleet.refold.log)
    yield clients
    clients.close()


@pytest.fixture
def edit(tmp_path):
    """Copies a manifest, without its comments, replacing several texts at once."""

    def edited(manifest, replacements):
        text = re.sub(r"(?m)^#.*\n", "", manifest.read_text())
        assert all(old in text for old in replacements)
        pattern = "|".join(map(re.escape, replacements))
        path = tmp_path / manifest.name
        path.write_text(re.sub(pattern, lambda found: replacements[found[0]], text))
        return path

    return edited


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Adds to a failure what refold said and did."""
    report = yield
    if report.failed and report.when == "call":
        for name, fixture in getattr(item, "funcargs", {}).items():
            if isinstance(fixture, Refold | Proxy):
                report.sections.append((name, fixture.report()))
    return report


@pytest.fixture
def gcp(refold: Refold) -> Iterator[Gcp]:
    """The fake of Google Cloud, with refold pointed at it."""
    fake = Gcp()
    fake.services |= {"pubsub": PubSub(fake), "storage": Storage(fake)}
    refold.env |= settings(fake)
    yield fake
    fake.stop()


@pytest.fixture
def gcp_tasks(build: Path, endpoint: str, gcp: Gcp) -> Iterator[Tasks]:
    """GCP's adapter, without the engine."""
    running = Tasks(build, endpoint, None, **settings(gcp))
    yield running
    running.close()
