"""The proxy's HTTP server, and what tests call on it."""

import socket
import socketserver
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any

from harness.cloud import ACCESS_KEY, SECRET_KEY
from harness.corrections import all_corrections
from harness.corrections.chain import Upstream
from harness.ports import HOST, free_port
from harness.proxy import model, signature
from harness.proxy.calls import Call, parse_call
from harness.proxy.hiding import Hiding
from harness.proxy.replies import Reply
from harness.proxy.rules import Rule


class Proxy:
    def __init__(self, moto_url: str) -> None:
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.secrets = {ACCESS_KEY: SECRET_KEY}  # the credentials that it accepts
        self.max_skew = signature.MAX_SKEW
        self.calls: list[Call] = []  # in order of arrival; a test may clear it
        self.hiding = Hiding()
        self.crashes: list[str] = []  # exceptions in the proxy or in a test's callback
        self._upstream = Upstream(moto_url, all_corrections())
        self._rules: list[Rule] = []
        self._arrival = threading.Lock()
        self._acting = threading.Lock()  # moto isn't thread-safe, and a correction must be atomic
        self._listener: _Listener | None = None

    def start(self) -> None:
        self._listener = _Listener(self)
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        """Refuses new connections and cuts open ones, until start()."""
        if self._listener:
            self._listener.close()
            self._listener = None

    def leave_moto_uncorrected(self) -> None:
        self._upstream.corrections = []

    def forget(self) -> None:
        """Drops what the corrections remember. Call it when moto is reset."""
        self._upstream.memories.clear()

    def hide_new_objects(self, seconds: float) -> None:
        self.hiding.seconds = seconds

    def when(
        self, match: str | Callable[[Call], bool], *, nth: int = 1, times: int | None = 1
    ) -> Rule:
        """A rule for an operation, or for calls that pass a test.

        It starts at the nth such call from now and takes `times` of them, or all for None. The
        oldest rule that takes a call gets it.
        """
        rule = Rule(match if callable(match) else lambda call: call.operation == match, nth, times)
        self._rules.append(rule)
        return rule

    def at_write(self, nth: int = 1, *, times: int | None = 1) -> Rule:
        return self.when(lambda call: call.mutating, nth=nth, times=times)

    def calls_to(self, operation: str) -> list[Call]:
        return [call for call in self.calls if call.operation == operation]

    @property
    def writes(self) -> list[Call]:
        return [call for call in self.calls if call.mutating]

    def report(self) -> str:
        calls = self.calls[-200:]
        return "\n".join(f"{call.time - calls[0].time:7.3f} {call!r:.300}" for call in calls)

    def answer(self, call: Call) -> Reply | None:
        with self._arrival:
            self.calls.append(call)
            action = next((rule.action for rule in self._rules if rule.takes(call)), None)
        reply = action(call, lambda: self._act(call)) if action else self._act(call)
        call.status = reply.status if reply else None
        return reply

    def _act(self, call: Call) -> Reply:
        if refusal := signature.refusal(call, self.secrets, self.max_skew):
            return refusal
        if refusal := self._check_model(call):
            return refusal
        with self._acting:
            return self.hiding.answer(call, self._upstream.send)

    def _check_model(self, call: Call) -> Reply | None:
        """Only refold's calls: boto3 and OpenTofu build theirs from the same model."""
        if not (call.service and call.user_agent.startswith("refold")):
            return None
        found = model.violations(call)
        self.crashes += [violation.text for violation in found if violation.of_form]
        return model.refusal(call, found[0]) if found else None


class _Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    request_queue_size = 512

    def __init__(self, proxy: Proxy) -> None:
        super().__init__((HOST, proxy.port), _Connection)
        self.proxy = proxy
        self._open: set[socket.socket] = set()

    def process_request(self, request: Any, client_address: Any) -> None:
        self._open.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        self._open.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        self.proxy.crashes.append(traceback.format_exc())

    def close(self) -> None:
        """Returns when every call under way has ended, so none reaches the next test's moto."""
        self.shutdown()
        self.socket.close()
        for connection in self._open.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Listener

    def handle(self) -> None:
        with suppress(ConnectionResetError, BrokenPipeError):  # tests kill clients
            super().handle()

    def log_message(self, *args: Any) -> None:
        pass

    def _serve(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        reply = None
        if len(body) == length:
            target = self.requestline.split()[1]  # self.path has lost any doubled first slash
            reply = self.server.proxy.answer(parse_call(self.command, target, self.headers, body))
        if reply:
            self._send(reply)
        else:
            self.close_connection = True

    def _send(self, reply: Reply) -> None:
        bodiless = self.command == "HEAD" or reply.status in (204, 304)
        self.send_response(reply.status)
        for name, value in reply.headers:
            if bodiless or name.lower() != "content-length":
                self.send_header(name, value)
        if not bodiless:
            self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        if not bodiless:
            self.wfile.write(reply.body)

    do_GET = do_HEAD = do_PATCH = do_PUT = do_POST = do_DELETE = _serve
