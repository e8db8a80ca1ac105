"""How soon a change by hand is repaired after its message, and with how many reads.

scripts/bench changes [COUNT]

The exit status is 1 if any repair takes over 2 s or over 5 reads.
"""

import json
import queue
import random
import statistics
import sys
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from bench.rig import Stub, await_rest, cpu_of, memory_of, rig, user, watch
from bench.scale import admit, converge
from harness.cloud import ACCOUNT
from harness.cloudtrail import ANN, api_call
from harness.ports import HOST
from harness.refold import Process, Refold

CHANGES, FLOOD = 20, 2000
MOST_SECONDS, MOST_READS = 2, 5
AFTERWARDS = 35  # seconds, by which any further read that a message leads to has been made
BODIES: queue.Queue[str] = queue.Queue()


class Sqs(BaseHTTPRequestHandler):
    """A queue that answers a long poll as soon as it has a message."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply: dict[str, Any] = {}
        if "Entries" in request:
            reply = {"Successful": [{"Id": entry["Id"]} for entry in request["Entries"]]}
        else:
            with suppress(queue.Empty):
                body = BODIES.get(timeout=request["WaitTimeSeconds"])
                reply = {"Messages": [{"ReceiptHandle": "handle", "Body": body}]}
        text = json.dumps(reply).encode()
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

    def log_message(self, *args: Any) -> None:
        pass


def repair_time(worker: Process, stub: Stub, name: str) -> float:
    """Moves the user by hand, and gives the seconds from the message to refold's write."""
    with closing(HTTPConnection(HOST, stub.port)) as connection:
        connection.request("POST", "/", f"Action=UpdateUser&UserName={name}&NewPath=/by-hand/")
        assert connection.getresponse().status == 200
    writes = stub.stats()["writes"]
    start = time.monotonic()
    BODIES.put(api_call("iam:UpdateUser", {"userName": name, "newPath": "/by-hand/"}))
    watch(worker, lambda: stub.stats()["writes"] > writes, 0.001)
    return time.monotonic() - start


def report(what: str, times: list[float]) -> None:
    median, worst = 1000 * statistics.median(times), 1000 * max(times)
    print(f"{what}: repaired after a median of {median:.0f} ms, at most {worst:.0f} ms", flush=True)


def at_rest(refold: Refold, stub: Stub, url: str, names: list[str]) -> tuple[list[float], float]:
    """Gives the times, and the reads for each change. No sweep runs, so every read counts."""
    plain = refold.start("worker", "--poll", "0")
    await_rest(plain)
    memory, cpu = memory_of(plain), cpu_of(plain)
    plain.stop()
    worker = refold.start("worker", "--poll", "0", "--changes-queue", url)
    await_rest(worker)
    memory, cpu = memory_of(worker) - memory, cpu_of(worker) - cpu
    print(f"the queue and the index: {memory / 2**20:.1f} MiB, {cpu:.2f} s of CPU at the start")
    stub.stats(latency=20)
    repair_time(worker, stub, names[0])  # also signs in
    time.sleep(1)
    before = stub.stats()
    times = [repair_time(worker, stub, name) for name in names[1:]]
    time.sleep(AFTERWARDS)
    after = stub.stats()
    worker.stop()
    writes = after["writes"] - before["writes"]
    assert writes == 2 * len(times)
    return times, (after["calls"] - before["calls"] - writes) / len(times)


def during_a_sweep(refold: Refold, stub: Stub, url: str, names: list[str]) -> list[float]:
    BODIES.put("{}")  # for the poll that the last worker left open
    calls = stub.stats()["calls"]
    worker = refold.start("worker", "--poll", "1s", "--changes-queue", url)
    watch(worker, lambda: stub.stats()["calls"] > calls + 500)
    times = [repair_time(worker, stub, name) for name in names]
    worker.stop()
    return times


def flood(refold: Refold, stub: Stub, url: str) -> None:
    """False messages, each about another user."""
    BODIES.put("{}")
    worker = refold.start("worker", "--poll", "0", "--changes-queue", url)
    await_rest(worker)
    before, start = stub.stats(), time.monotonic()
    for n in range(FLOOD):
        BODIES.put(api_call("iam:UpdateUser", {"userName": f"user-{n}"}))
    watch(worker, BODIES.empty)
    drained = time.monotonic() - start
    time.sleep(max(0, 10 - drained))
    after, took = stub.stats(), time.monotonic() - start
    worker.stop()
    assert after["writes"] == before["writes"]
    reads = after["calls"] - before["calls"]
    print(f"{FLOOD} false messages: taken in {drained:.1f} s, with {reads} reads in {took:.0f} s")


def main(count: int) -> int:
    names = [f"user-{n}" for n in random.Random(1).sample(range(count), 2 * CHANGES + 1)]
    with rig() as (refold, stub), ThreadingHTTPServer((HOST, 0), Sqs) as sqs:
        threading.Thread(target=sqs.serve_forever, daemon=True).start()
        refold.env["AWS_ENDPOINT_URL_SQS"] = f"http://{HOST}:{sqs.server_port}"
        url = f"{refold.env['AWS_ENDPOINT_URL_SQS']}/{ACCOUNT}/changes"
        # An hour ago, since refold waits for reads to settle before it repairs a new object.
        past = {"CLOCK_AHEAD": "-3600", "LD_PRELOAD": str(refold.tools / "clock_ahead.so")}
        present, refold.env = refold.env, refold.env | past
        admit(refold, (user(f"user-{n}", path="/") for n in range(count)))
        converge(refold, stub, count).stop()
        refold.env = present
        print(f"{count} users", flush=True)
        resting, reads = at_rest(refold, stub, url, names[: CHANGES + 1])
        report("at rest", resting)
        print(f"  with {reads:.1f} reads for each change")
        sweeping = during_a_sweep(refold, stub, url, names[CHANGES + 1 :])
        report("during a sweep", sweeping)
        flood(refold, stub, url)
        assert ANN in refold.run("history", "user", names[1]).stdout
    return int(max(resting + sweeping) > MOST_SECONDS or reads > MOST_READS)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
