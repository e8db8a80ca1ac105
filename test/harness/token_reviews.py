"""The webhook by which an apiserver checks bearer tokens, as EKS's does."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class TokenReviews:
    """A token that `is_valid` is an administrator's. Give `flags` to the apiserver."""

    def __init__(self, folder, is_valid):
        self.refused = 0
        self._is_valid = is_valid
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        cluster = {"server": f"http://127.0.0.1:{self._server.server_port}"}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "it",
            "contexts": [{"name": "it", "context": {"cluster": "it"}}],
            "clusters": [{"name": "it", "cluster": cluster}],
        }
        (folder / "reviews.json").write_text(json.dumps(config))
        self.flags = [
            f"--authentication-token-webhook-config-file={folder}/reviews.json",
            "--authentication-token-webhook-cache-ttl=0",
            "--authentication-token-webhook-version=v1",
        ]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, review):
        valid = self._is_valid(review["spec"]["token"])
        self.refused += not valid
        user = {"username": "reviewed", "groups": ["system:masters"]}
        return review | {"status": {"authenticated": valid, "user": user}}

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                body = json.dumps(answer(review)).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        return Handler
