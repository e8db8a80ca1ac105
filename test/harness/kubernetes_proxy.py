"""A proxy in front of a Cluster, at which a test can stop or change any call."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import PROTOCOL_TLS_SERVER, SSLContext

from harness.ports import HOST


@dataclass
class Call:
    method: str
    path: str
    body: object

    @property
    def writes(self):
        return self.method != "GET"


class ClusterProxy:
    """`before(call)` runs before a call is passed on, and `after(call)` before it is answered.

    Either may return (status, body) as the answer, or DROP to close the connection instead.
    """

    DROP = object()

    def __init__(self, cluster):
        self.cluster = cluster
        self.calls = []
        self.before = self.after = lambda _call: None
        self._server = ThreadingHTTPServer((HOST, 0), self._handler())
        self._server.handle_error = lambda *_: None  # refold is killed in mid-call
        tls = SSLContext(PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cluster.folder / "server.crt", cluster.folder / "server.key")
        self._server.socket = tls.wrap_socket(
            self._server.socket, server_side=True, do_handshake_on_connect=False
        )
        self.url = f"https://{HOST}:{self._server.server_port}"
        self.kubeconfig = cluster.write_kubeconfig({"token": "unused"}, server=self.url)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def writes(self):
        return [call for call in self.calls if call.writes]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, call, content_type):
        self.calls.append(call)
        if answer := self.before(call):
            return answer
        answer = self.cluster.request(call.method, call.path, call.body, content_type)
        return self.after(call) or answer

    def _handler(self):
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def serve(self):
                text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                call = Call(self.command, self.path, json.loads(text) if text else None)
                answer = proxy._answer(call, self.headers.get("Content-Type"))
                if answer is proxy.DROP:
                    self.close_connection = True
                    return
                status, body = answer
                data = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_PATCH = do_DELETE = serve

            def log_message(self, *_):
                pass

        return Handler
