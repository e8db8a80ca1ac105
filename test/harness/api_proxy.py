"""A proxy in front of the apiserver, which records calls and can lose them or their replies."""

import socket
import ssl
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPException, HTTPSConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.kubernetes import TOKENS
from harness.ports import HOST


class DropError(Exception):
    """Raised by a hook, to close the connection without a reply."""


class FailError(Exception):
    """Raised by a hook, to answer 500."""


@dataclass
class ApiCall:
    method: str
    path: str  # a `before` hook may change it
    body: bytes
    reply: bytes = b""  # as far as it has been passed on

    @property
    def watches(self):
        return "watch=" in self.path


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call, proxy = ApiCall(self.command, self.path, body), self.server
        proxy.calls.append(call)
        try:
            proxy.before(call)
            with closing(HTTPSConnection(HOST, proxy.upstream, context=proxy.trust)) as server:
                server.request(call.method, call.path, body or None, dict(self.headers))
                reply = server.getresponse()
                proxy.after(call)
                self._relay(call, reply)
        except FailError:
            self.send_error(500)
        except (DropError, OSError, HTTPException):
            self.close_connection = True

    def _relay(self, call, reply):
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "transfer-encoding", "content-length"):
                self.send_header(name, value)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while (data := reply.read1()) and not (call.watches and self.server.ends_watch(call)):
            call.reply += data
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = _forward

    def log_message(self, *args):
        pass


class ApiProxy(ThreadingHTTPServer):
    """Tests replace `before`, `after`, and `ends_watch`, which is asked before each event."""

    request_queue_size = 128
    block_on_close = False

    def __init__(self, cluster):
        super().__init__((HOST, 0), _Handler)
        own = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        own.load_cert_chain(cluster.folder / "server.crt", cluster.folder / "server.key")
        self.socket = own.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.trust = ssl.create_default_context(cadata=cluster.ca)
        self.trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        self.upstream = cluster.port
        self.kubeconfig = cluster.write_kubeconfig(
            {"token": TOKENS["refold"]}, server=f"https://{HOST}:{self.server_port}"
        )
        self.calls, self._connections = [], []
        self.before = self.after = self.ends_watch = lambda call: None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def finish_request(self, request, client_address):
        self._connections.append(request)
        with suppress(OSError):  # a killed client
            super().finish_request(request, client_address)

    def break_connections(self):
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self.shutdown()
        self.server_close()
        self.break_connections()
