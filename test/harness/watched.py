"""A worker whose probes and metrics a test can read."""

from http.client import HTTPConnection
from typing import Any

from harness.ports import HOST, free_port, listening
from harness.refold import Refold
from harness.waiting import PATIENCE, wait_until


class Watched:
    """A worker that listens."""

    def __init__(self, refold: Refold, *flags: str) -> None:
        self.port = free_port()
        self.process = refold.start("worker", "--listen", f"{HOST}:{self.port}", *flags)
        wait_until(lambda: self.process.status is not None or listening(self.port), "the listener")

    def ask(self, path: str, method: str = "GET", **more: Any) -> tuple[int, str]:
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        connection.request(method, path, **more)
        with connection.getresponse() as reply:
            return reply.status, reply.read().decode()

    def metrics(self) -> dict[str, float]:
        lines = self.ask("/metrics")[1].splitlines()
        pairs = (line.rsplit(" ", 1) for line in lines if line[0] != "#")
        return {name: float(value) for name, value in pairs}

    def until(self, name: str, value: float) -> dict[str, float]:
        def reached() -> dict[str, float] | None:
            found = self.metrics()
            return found if found.get(name) == value else None

        return wait_until(reached, f"{name} to be {value}")

    def working(self) -> "Watched":
        wait_until(lambda: self.metrics()["refold_owned_partitions"], "partitions")
        return self
