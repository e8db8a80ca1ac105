"""Drives test/tools/kube_client, and a scripted server for what an apiserver won't do on demand."""

import json
import os
import queue
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from harness.ports import HOST
from harness.waiting import PATIENCE


class KubeClient:
    def __init__(self, build, home, env=None, **options):
        inherited = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS")
        self.process = subprocess.Popen(
            [build / "tools/kube_client", json.dumps(options, default=str)],
            env={name: os.environ[name] for name in inherited} | {"HOME": str(home)} | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(json.loads(line))
        self._lines.put(None)

    def next(self):
        line = self._lines.get(timeout=PATIENCE)
        assert line, self.process.stderr.read()
        return line

    def until(self, event):
        """The lines up to the next such event, and that one."""
        lines = [self.next()]
        while lines[-1]["event"] != event:
            lines.append(self.next())
        return lines

    def send(self, method, path, body=None, content_type=None):
        call = {"method": method, "path": path, "type": content_type}
        self.process.stdin.write(json.dumps(call | ({"body": body} if body else {})) + "\n")
        self.process.stdin.flush()

    def call(self, *call):
        self.send(*call)
        return self.until("reply")[-1]

    def close(self):
        """Returns the exit status and the standard error."""
        with self.process:
            self.process.stdin.close()
            errors = self.process.stderr.read()
            self._reader.join()
        return self.process.returncode, errors


def story(lines):
    """Such as ["listing", "changed a", "synced", "failed 410"]."""

    def tell(line):
        detail = line["object"]["metadata"]["name"] if "object" in line else line.get("code", "")
        return f"{line['event']} {detail}".strip()

    return [tell(line) for line in lines]


class Scripted(ThreadingHTTPServer):
    """Answers each GET with the next (status, headers, pieces) of its script, and then hangs."""

    daemon_threads = True

    def __init__(self, *script):
        super().__init__((HOST, 0), _Handler)
        self.script = list(script)
        self.queries = []
        self.closing = threading.Event()
        self.url = f"http://{HOST}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.queries.append(dict(parse_qsl(urlsplit(self.path).query)))
        if not self.server.script:
            self.server.closing.wait()
            return
        status, headers, pieces = self.server.script.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in pieces:
            self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass
