"""A kind's whole life with its own windows, while reads lag, go backwards and are throttled.

Each command starts as soon as the last has ended, so it meets the lag that the last one left.
"""

import os
import re
from collections import Counter

from harness.lag import FastClock, Lag
from harness.life import Life

SHARE_OF_WINDOW = 0.9  # how long reads lag
LONGEST_WAIT = "2h"
MOST_RUNS = 20  # of a sweep, which asks to be run again if one of its reads has failed


def seconds(duration):
    units = {"s": 1, "m": 60, "h": 3600}
    return sum(int(count) * units[unit] for count, unit in re.findall(r"(\d+)([smh])", duration))


def shortest_window(file):
    holders = [file, *file["fields"].values()]
    given = [each["showsWithin"] for each in holders if "showsWithin" in each]
    return min(map(seconds, [file.get("visibility", "1m"), *given]))


class LaggingLife(Life):
    def __init__(self, refold, site, kind):
        super().__init__(refold, site, kind)
        del refold.env["REFOLD_VISIBILITY_WINDOW"]
        refold.env["REFOLD_CALL_TIMEOUT"] = "20m"  # a slow emulator must not lose a reply
        self.clock = FastClock(refold)
        self.window = shortest_window(self.it.file)
        seed = f"{kind} {os.environ.get('REFOLD_LAG_SEED', 0)}"
        self.lag = Lag(self.clock, SHARE_OF_WINDOW * self.window, seed)
        site.lag_by(self.lag)

    def dies(self, write, acted):
        return False

    def run(self, *args, status=0):
        """Gives the writes that the cloud carried out, none of them twice."""
        before = len(self.lag.accepted)
        self.lag.on = True
        try:
            for _ in range(MOST_RUNS):
                command = self.engine.run(*args, "--timeout", LONGEST_WAIT, status=None)
                if "drift may have been missed; run it again" not in command.stderr:
                    break
            command.wait(status)
        finally:
            self.lag.on = False
        writes = self.lag.accepted[before:]
        repeated = [write for write, count in Counter(writes).items() if count > 1]
        assert not repeated, f"carried out twice: {repeated}"
        return writes

    def catch_up(self):
        """Before a change by hand: the lag ends, and refold sees the cloud as it is."""
        self.clock.skip(self.window)
        self.lag.forget()
        assert self.sweep() == []
        self.lag.forget()

    def hold_still(self):
        """A read that goes backwards is journalled, but leads to no write."""
        for _ in range(2):
            assert self.sweep() == []
        self.check_one_object()

    def drift(self):
        self.catch_up()
        super().drift()

    def at_provider(self, names):
        self.catch_up()
        return super().at_provider(names)

    def vanish(self):
        self.catch_up()
        super().vanish()

    def be_adopted(self):
        """A resource can't adopt an object that it has never seen and that reads don't show."""
        self.catch_up()
        super().be_adopted()

    def come_back(self):
        """The manifest is applied again, while reads may still show the deleted object."""
        assert self.submit("apply")
        self.check_one_object()
        self.check_tags()
        self.hold_still()

    def live_through(self):
        super().live_through()
        if self.case.comes_back and not self.case.stays:
            self.come_back()
            self.delete()
        self.catch_up()
        self.check_gone()
