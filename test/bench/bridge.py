"""The time from an apply to the cloud's create, and a bridge's memory and writes at rest.

scripts/bench bridge [OBJECTS]
"""

import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import urlopen

from bench.rig import Stub, await_rest, cpu_of, memory_of, rig, user, users, watch
from harness.bridge import Bridged, is_ready
from harness.kubernetes import Cluster, Etcd
from harness.ports import HOST, free_port
from harness.refold import Process
from harness.servers import Broker

SAMPLES = 50
REST = 30  # seconds
MIB = 1 << 20


@contextmanager
def servers() -> Iterator[tuple[Cluster, Broker]]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folders = [Path(name) / each for each in ("etcd", "apiserver", "kafka")]
        for folder in folders:
            folder.mkdir()
        etcd, broker = Etcd(folders[0]), Broker(folders[2])
        cluster = Cluster(folders[1], etcd)
        for server in (etcd, cluster, broker):
            stack.callback(server.stop)
            server.start()
        yield cluster, broker


def latencies(bridged: Bridged, stub: Stub, prefix: str) -> str:
    """From before the request's TLS handshake to the create, which follows the first read."""
    times = []
    for number in range(SAMPLES):
        name = f"{prefix}-{number}"
        time.sleep(0.2)
        start = time.monotonic()
        bridged.put(user(name))
        time.sleep(0.1)
        watch(bridged.process, lambda name=name: stub.stats(name)["created"])
        times.append(stub.stats(name)["created"] / 1000 - 1000 * start)
    return f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"


def sent(port: int) -> int:
    """The bridge's writes to the cluster and requests to the log, so far."""
    with urlopen(f"http://{HOST}:{port}/metrics") as reply:
        text = reply.read().decode()
    return sum(map(int, re.findall(r"(?m)^refold_bridge_(?:writes|requests)_total (\d+)", text)))


def memory(bridge: Process) -> str:
    return f"{memory_of(bridge) / MIB:.1f} MiB, peak {memory_of(bridge, 'VmHWM') / MIB:.1f} MiB"


def measure(bridged: Bridged, stub: Stub, count: int) -> None:
    port = free_port()
    bridged.refold.run("init", "--replication", "1")
    bridged.install(user("any"))
    bridge = bridged.start("--listen", f"{HOST}:{port}")
    bridged.put(user("first"))
    bridged.ready(user("first"))
    print(f"apply to create, idle: {latencies(bridged, stub, 'early')}")

    start = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(bridged.put, users(count)))
    watch(bridge, lambda: stub.stats()["objects"] > count + SAMPLES, 1)
    await_rest(bridge)
    collection = bridged.path(user("any")).rpartition("/")[0]
    watch(bridge, lambda: all(map(is_ready, bridged.cluster.get(collection)["items"])), 5)
    print(f"{count} objects Ready: {time.monotonic() - start:.0f} s,", end=" ")
    print(f"{cpu_of(bridge):.1f} s of the bridge's CPU, {sent(port)} writes, {memory(bridge)}")

    await_rest(bridge)
    before, cpu = sent(port), cpu_of(bridge)
    time.sleep(REST)
    print(f"{REST} s at rest: {sent(port) - before} writes, {cpu_of(bridge) - cpu:.2f} s of CPU")

    bridged.stop()
    bridge = bridged.start("--listen", f"{HOST}:{port}")
    await_rest(bridge)
    print(f"restart: {sent(port)} writes, {cpu_of(bridge):.1f} s of CPU, {memory(bridge)}")
    print(f"apply to create, among them: {latencies(bridged, stub, 'late')}")


def main(count: int) -> None:
    with servers() as (cluster, broker), rig(broker.fresh_log()) as (refold, stub):
        measure(Bridged(cluster, refold), stub, count)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
