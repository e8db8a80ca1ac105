"""Runs a command until nobody holds a lock on the file USERS.

usage: run_while_used.py USERS ALIVE COMMAND...

ALIVE stays locked until the command has ended.
"""

import fcntl
import subprocess
import sys
import threading


def main(users_path: str, alive_path: str, *command: str) -> int:
    with open(users_path) as users, open(alive_path, "a") as alive:
        fcntl.flock(alive, fcntl.LOCK_EX)
        server = subprocess.Popen(["setpriv", "--pdeathsig", "TERM", *command])

        def stop_when_unused() -> None:
            fcntl.flock(users, fcntl.LOCK_EX)
            server.terminate()

        threading.Thread(target=stop_when_unused, daemon=True).start()
        return server.wait()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
