"""Reads that lag, go backwards and are throttled, for any cloud, on a clock that skips sleeps."""

import copy
import os
import random
import struct
import time
from collections import Counter, defaultdict

SWITCHES = 0.3  # the chance that a read goes to the other replica than the read before it
THROTTLED = 0.08  # the share of all calls


class FastClock:
    """The wall clock of refold's processes: see preload/clock_fast.c."""

    def __init__(self, refold):
        self._file = refold.home.parent / "clock"
        self._file.write_bytes(struct.pack("q", 0))
        refold.env |= {
            "CLOCK_FILE": str(self._file),
            "LD_PRELOAD": str(refold.tools / "clock_fast.so"),
            "ASAN_OPTIONS": f"{os.environ['ASAN_OPTIONS']}:verify_asan_link_order=0",
        }

    def _ahead(self):
        return struct.unpack("q", self._file.read_bytes())[0]

    def now(self):
        return time.time() + self._ahead() / 1000

    def skip(self, seconds):
        """Only while no process runs."""
        self._file.write_bytes(struct.pack("q", self._ahead() + round(seconds * 1000)))


class Lag:
    """For `seconds` after a write, a read may get the reply that it got before that write.

    Reads switch at random between a replica that lags and one that doesn't, so a newer reply is
    often followed by an older one. The first read after a write goes to the one that lags.
    """

    def __init__(self, clock, seconds, seed):
        self.on = False  # off, a test sees the cloud as it is
        self.counts = Counter()
        self.accepted = []  # the writes that the cloud has carried out
        self._clock, self._seconds = clock, seconds
        self._random = random.Random(seed)
        self._write_times = []
        self._replies = defaultdict(dict)  # by read, then by the number of writes before it
        self._newest_given = {}
        self._is_behind = False

    def forget(self):
        """After a change by hand, which reads show at once."""
        self._replies.clear()

    def throttles(self):
        throttled = self._random.random() < THROTTLED
        self.counts["throttled"] += throttled
        return throttled

    def wrote(self, write):
        """Gives the write's number."""
        self.accepted.append(write)
        self._is_behind = True
        self._write_times.append(self._clock.now())
        return len(self._write_times) - 1

    def may_hide(self, write_number):
        return self._clock.now() < self._write_times[write_number] + self._seconds

    def remember(self, read, reply, before_write):
        self._replies[read].setdefault(before_write, reply)

    def reply(self, read, fresh):
        """`fresh` is the cloud's true reply."""
        replies, given = self._replies[read], len(self._write_times)
        replies[given] = fresh
        earlier = [n for n in sorted(replies) if n < given and self.may_hide(n)]
        if earlier and self._is_behind:
            given = self._random.choice(earlier)
            self.counts["stale"] += 1
            self.counts["backwards"] += given < self._newest_given.get(read, 0)
        self._newest_given[read] = max(given, self._newest_given.get(read, 0))
        self._is_behind ^= self._random.random() < SWITCHES
        return copy.deepcopy(replies[given])
