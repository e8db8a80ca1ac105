"""Loopback ports for servers that bind them later, or again after a stop."""

import fcntl
import os
import random
import socket
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

HOST = "127.0.0.1"
# Below the ephemeral range, so that no client takes a port while its server is down.
PORTS = range(10000, 32000)

# A lock on byte N reserves port N from other processes. It doesn't from this one, hence the set.
_reservations = Path(tempfile.gettempdir(), f"refold-ports-{os.getuid()}").open("a")  # noqa: SIM115
_ours: set[int] = set()
_lock = threading.Lock()


def free_port(among: Sequence[int] = PORTS) -> int:
    """A port that no other call gets, in any process, until this process ends."""
    start = random.SystemRandom().randrange(len(among))
    with _lock:
        for step in range(len(among)):
            port = among[(start + step) % len(among)]
            if port not in _ours and _reserve(port):
                _ours.add(port)
                return port
    raise RuntimeError("no port is free")


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _reserve(port: int) -> bool:
    try:
        # The lock comes first: a probe of another's port could make its server's bind fail.
        fcntl.lockf(_reservations, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
        with socket.socket() as probe:
            probe.bind((HOST, port))
    except OSError:
        return False
    return True
