"""Runs refold on either log, and hides from the tests which process does the work."""

import threading
from abc import ABC, abstractmethod
from pathlib import Path

from harness.refold import Argument, Process, Refold
from harness.waiting import wait_until


class Engine(ABC):
    worker_flags: tuple[str, ...] = ()

    def __init__(self, refold: Refold) -> None:
        self.refold = refold
        self.kills = 0
        self._working: Process | None = None
        self._worker: Process | None = None
        self._lock = threading.RLock()

    def apply(self, manifest: Path, *flags: str, status: int | None = 0) -> Process:
        return self.run("apply", "-f", manifest, *_with_timeout(flags), status=status)

    def delete(self, manifest: Path, *flags: str, status: int | None = 0) -> Process:
        return self.run("delete", "-f", manifest, *_with_timeout(flags), status=status)

    def sweep(self, status: int | None = 0) -> Process:
        """One drift sweep, and whatever it leads to."""
        self.stop()
        return self.refold.run("worker", "--once", *self.worker_flags, status=status)

    def worker(self) -> Process:
        """A running `refold worker`, started if need be, which takes `env` as it is then."""
        with self._lock:
            if not self._worker or self._worker.killed:
                self._worker = self.refold.start("worker", "--poll", "1h", *self.worker_flags)
                self._working = self._worker
            assert self._worker.status is None, f"the worker gave up:\n{self._worker}"
            return self._worker

    def stop(self) -> None:
        """Stops the worker, if there is one."""
        worker, self._worker = self._worker, None
        if worker and not worker.killed:
            worker.stop()

    def kill(self) -> None:
        """kill -9 of the process that does the work, from any thread. run() starts it again."""
        with self._lock:
            assert self._working, "nothing is at work"
            self._working.kill()
            self.kills += 1

    @abstractmethod
    def start(self, *args: Argument) -> Process:
        """Starts a command that needs work done, and a worker if the log needs one."""

    @abstractmethod
    def run(self, *args: Argument, status: int | None = 0) -> Process:
        """Sees such a command through, restarting whatever kill() ends."""


class EmbeddedEngine(Engine):
    """The command itself does the work."""

    def start(self, *args: Argument) -> Process:
        with self._lock:
            self._working = self.refold.start(*args)
            return self._working

    def run(self, *args: Argument, status: int | None = 0) -> Process:
        while (command := self.start(*args).wait(None)).killed:
            pass
        return command.wait(status)


class KafkaEngine(Engine):
    """A worker does the work. It starts with the first command."""

    # A dead worker's partitions pass to its successor after the session time-out.
    worker_flags = ("-X", "session.timeout.ms=3000", "-X", "heartbeat.interval.ms=300")

    def __init__(self, refold: Refold) -> None:
        super().__init__(refold)
        refold.run("init", "--partitions", "4", "--replication", "1")

    def start(self, *args: Argument) -> Process:
        self.worker()
        return self.refold.start(*args)

    def run(self, *args: Argument, status: int | None = 0) -> Process:
        command = self.start(*args)
        wait_until(lambda: self.worker() and command.status is not None, f"refold {args[0]}")
        return command.wait(status)


def _with_timeout(flags: tuple[str, ...]) -> tuple[str, ...]:
    """refold's own time-out explains more than the harness's."""
    return flags if "--timeout" in flags else (*flags, "--timeout", "90s")
