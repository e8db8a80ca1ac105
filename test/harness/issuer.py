"""A fake of each source of credentials: STS, a container's agent, IMDSv2, GCP's IAM."""

import json
import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

ACCOUNT = "111111111111"
ROLES = "/latest/meta-data/iam/security-credentials/"


class Handler(BaseHTTPRequestHandler):
    server: "Issuer"

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, text = self.server.reply(self.command, self.path, self.headers, body)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_PUT = do_POST = answer

    def log_message(self, *_: Any) -> None:
        pass


class Issuer(ThreadingHTTPServer):
    """Issues the keys KEY1, KEY2 and so on. `seen` has each STS call, with its "signer"."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen: list[dict[str, Any]] = []
        self.issued = 0
        self.life = 3600
        self.open = threading.Event()  # while it is clear, no keys are issued
        self.open.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def keys(self, token: str) -> dict[str, str]:
        self.open.wait()
        self.issued += 1
        end = datetime.now(UTC) + timedelta(seconds=self.life)
        return {
            "AccessKeyId": f"KEY{self.issued}",
            "SecretAccessKey": "secret",
            token: f"session{self.issued}",
            "Expiration": end.isoformat(),
        }

    def sts(self, headers: Any, form: dict[str, str]) -> tuple[int, str]:
        signer = re.search(r"Credential=(\w+)/", headers.get("Authorization", ""))
        token = headers.get("X-Amz-Security-Token")
        self.seen.append(form | {"signer": signer and signer[1], "session": token})
        action = form["Action"]
        result = f"<Account>{ACCOUNT}</Account>"
        if action == "GetUser":
            return 404, "<ErrorResponse><Error><Code>NoSuchEntity</Code></Error></ErrorResponse>"
        if action != "GetCallerIdentity":
            members = "".join(f"<{k}>{v}</{k}>" for k, v in self.keys("SessionToken").items())
            result = f"<Credentials>{members}</Credentials>"
        return (
            200,
            f"<{action}Response><{action}Result>{result}</{action}Result></{action}Response>",
        )

    def reply(self, method: str, path: str, headers: Any, body: str) -> tuple[int, str]:
        bearer = headers.get("Authorization")
        if path == "/":
            return self.sts(headers, dict(parse_qsl(body)))
        if path.startswith("/v1/"):
            self.seen.append({"path": path, "bearer": bearer, "body": body})
            if path.endswith(":generateAccessToken"):
                return 200, json.dumps({"accessToken": "borrowed"})
            return 404, json.dumps({"error": {"code": 404, "status": "NOT_FOUND"}})
        if path == "/token":
            return 200, json.dumps({"access_token": "own", "expires_in": 3600})
        if path == "/container" and bearer == "pod-token":
            return 200, json.dumps(self.keys("Token"))
        if (method, path) == ("PUT", "/latest/api/token"):
            return (200 if headers["X-aws-ec2-metadata-token-ttl-seconds"] else 400), "imds"
        if path.startswith(ROLES) and headers["X-aws-ec2-metadata-token"] == "imds":
            return 200, json.dumps(self.keys("Token")) if path == f"{ROLES}node" else "node\n"
        return 401, ""
