"""moto and Apache Kafka, started by the scripts that users run."""

import fcntl
import subprocess
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from confluent_kafka import KafkaException
from confluent_kafka.admin import AdminClient

from harness import ROOT
from harness.ports import HOST, free_port, listening
from harness.waiting import PATIENCE, wait_until

FIRST_START = 600.0  # may download the server


class Server:
    """A child process that listens on a port, and ends with this one at the latest."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder
        self.port = port or free_port()
        self._process: subprocess.Popen[bytes] | None = None

    def command(self) -> Sequence[str | Path]:
        raise NotImplementedError

    def ready(self) -> bool:
        return listening(self.port)

    def start(self) -> None:
        self._launch(["setpriv", "--pdeathsig", "TERM", *self.command()])

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait(PATIENCE)
            self._process = None

    def _launch(self, command: Sequence[str | Path]) -> None:
        log = self.folder / "server.log"
        with log.open("ab") as output:
            process = self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        wait_until(lambda: process.poll() is not None or self.ready(), str(log), FIRST_START)
        if process.returncode is not None:
            raise RuntimeError(f"the server stopped as it started:\n{log.read_text()[-4000:]}")


class Moto(Server):
    control_path = "/moto-api"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def command(self) -> Sequence[str | Path]:
        # moto would load these catalogues again after every reset.
        lean = ["MOTO_IAM_LOAD_MANAGED_POLICIES=false", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"]
        return ["env", *lean, ROOT / "scripts" / "dev-cloud", str(self.port)]

    def reset(self) -> None:
        self._control("reset")

    def seed(self, number: int) -> None:
        """After the same seed, the same calls get the same ids."""
        self._control(f"seed?a={number}")

    def _control(self, command: str) -> None:
        with closing(HTTPConnection(HOST, self.port, timeout=PATIENCE)) as connection:
            connection.request("POST", f"{self.control_path}/{command}")
            assert connection.getresponse().status == 200


class StockMoto(Moto):
    """With AWS's managed policies and images, so each reset costs seconds."""

    def command(self) -> Sequence[str | Path]:
        return [ROOT / "scripts" / "dev-cloud", str(self.port)]


class Ministack(Moto):
    """The second emulator, in moto's place."""

    control_path = "/_ministack"

    def command(self) -> Sequence[str | Path]:
        return ["env", f"TMPDIR={self.folder}", ROOT / "scripts" / "dev-ministack", str(self.port)]


class Broker(Server):
    """A single Kafka node. Its data outlives stop(), so start() restarts it."""

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    def fresh_log(self) -> str:
        """A value for --log whose topics don't exist yet."""
        return f"kafka://{self.address}/t{uuid.uuid4().hex[:12]}"

    def command(self) -> Sequence[str | Path]:
        return [ROOT / "scripts" / "dev-kafka", str(self.port), "--data", self.folder / "data"]

    def ready(self) -> bool:
        if not listening(self.port):
            return False
        try:
            client = AdminClient({"bootstrap.servers": self.address, "log_level": 0})
            return bool(client.list_topics(timeout=2).brokers)
        except KafkaException:
            return False

    def start_shared(self, users: Path, alive: Path) -> None:
        wrapper = Path(__file__).with_name("run_while_used.py")
        self._launch([sys.executable, "-P", wrapper, users, alive, *self.command()])


@contextmanager
def shared_broker(folder: Path) -> Iterator[Broker]:
    """One broker for all the processes that name this folder, for as long as any of them uses it.

    Each user holds a shared lock, which even a killed process lets go of, and run_while_used.py
    stops the broker when no such lock is left.
    """
    folder.mkdir(exist_ok=True)
    port, users, alive = folder / "port", folder / "users", folder / "alive"
    with users.open("a") as membership:
        with _locked(folder / "turn"):
            fcntl.flock(membership, fcntl.LOCK_SH)
            if port.exists() and listening(int(port.read_text())):
                broker = Broker(folder, int(port.read_text()))
            else:
                broker = Broker(folder)
                broker.start_shared(users, alive)
                port.write_text(str(broker.port))
        try:
            yield broker
        finally:
            with _locked(folder / "turn"):
                try:
                    fcntl.flock(membership, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    pass  # others still use it
                else:
                    fcntl.flock(membership, fcntl.LOCK_UN)
                    with _locked(alive):
                        port.unlink()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
