"""Cloud tasks against a scripted server: what goes over the wire, and what a failure becomes."""

import json
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import pytest

ACCOUNT = "123456789012"
CONNECT = {"type": "connect"}
CREATE = {
    "type": "create",
    "kind": "ec2.VPC",
    "identity": {"account": ACCOUNT, "region": "eu-north-1"},
    "inputs": {"cidrBlock": "10.0.0.0/16"},
    "marks": {"log": "log", "uid": "0-1", "token": "rf-log-0-2-n"},
    "token": "rf-log-0-2-n",
}
READ = {
    "type": "read",
    "kind": "iam.User",
    "identity": {"account": ACCOUNT, "id": "ann", "locator": {"_name": "ann"}},
    "inputs": {"_name": "ann"},
}
SUCCESS = {
    "GetCallerIdentity": "<GetCallerIdentityResponse><GetCallerIdentityResult>"
    f"<Account>{ACCOUNT}</Account></GetCallerIdentityResult></GetCallerIdentityResponse>",
    "CreateVpc": "<CreateVpcResponse><requestId>request-1</requestId>"
    "<vpc><vpcId>vpc-1</vpcId></vpc></CreateVpcResponse>",
}
PAGE = "<html><body><h1>Something\nwent wrong</h1></body></html>"
DROP, HANG = object(), object()


def error(status, code, message="No."):
    detail = f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"
    return status, f"<ErrorResponse>{detail}<RequestId>request-2</RequestId></ErrorResponse>"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        action = form["Action"][0]
        self.server.seen.append((action, self.headers))
        script = self.server.script.get(action)
        reply = script.pop(0) if script else (200, SUCCESS[action])
        if reply is HANG:
            self.rfile.read()
        if reply in (DROP, HANG):
            self.close_connection = True
            return
        self.send_response(reply[0])
        self.send_header("Content-Length", str(len(reply[1])))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(reply[1].encode())

    def log_message(self, *_):
        pass


class Scripted(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = {}
        self.seen = []
        self.tls = None
        self.url = f"http://127.0.0.1:{self.server_port}"

    def get_request(self):
        connection, address = super().get_request()
        if self.tls:
            connection = self.tls.wrap_socket(connection, server_side=True)
        return connection, address

    def requests(self, action):
        return [headers for seen, headers in self.seen if seen == action]


@pytest.fixture
def server():
    with Scripted() as scripted:
        threading.Thread(target=scripted.serve_forever, args=(0.01,)).start()
        yield scripted
        scripted.shutdown()


@pytest.fixture
def run(build, server):
    def run_tasks(*lines, timeout="30s", **settings):
        env = {
            "AWS_ACCESS_KEY_ID": "AKIATEST",
            "AWS_SECRET_ACCESS_KEY": "not-a-real-secret",
            "AWS_ENDPOINT_URL": server.url,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        done = subprocess.run(
            [build / "tools" / "cloud_task", timeout],
            input="".join(json.dumps(line) + "\n" for line in lines),
            env=env | settings,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        results = [json.loads(line) for line in done.stdout.splitlines()]
        return results if len(lines) > 1 else results[0]

    return run_tasks


def verdict(result):
    return result["outcome"], result.get("fault")


def test_a_write_carries_its_token_and_names_its_call(run, server):
    result = run(CREATE)
    assert verdict(result) == ("done", None)
    assert (result["call"], result["request_id"]) == ("CreateVpc", "request-1")
    [headers] = server.requests("CreateVpc")
    assert headers["User-Agent"].startswith("refold/")
    assert headers["User-Agent"].endswith(" rf-log-0-2-n")
    assert "/eu-north-1/ec2/aws4_request" in headers["Authorization"]
    assert "Expect" not in headers


@pytest.mark.parametrize(
    ("reply", "outcome", "fault"),
    [
        (DROP, "unknown", "unknown"),
        ((502, PAGE), "unknown", "unknown"),
        ((200, PAGE), "unknown", "unknown"),
        ((307, PAGE), "unknown", "invalid"),
        ((403, PAGE), "refused", "denied"),
        (error(400, "Throttling"), "refused", "throttled"),
        (error(503, "RequestLimitExceeded"), "refused", "throttled"),
        (error(500, "RequestLimitExceeded"), "unknown", "throttled"),
        (error(503, "Throttling"), "unknown", "throttled"),
        (error(503, "Unavailable"), "unknown", "unknown"),
        (error(400, "VpcLimitExceeded"), "refused", "invalid"),
    ],
)
def test_a_failed_write_was_sent_once(run, server, reply, outcome, fault):
    server.script["CreateVpc"] = [reply]
    result = run(CREATE)
    assert verdict(result) == (outcome, fault)
    assert len(server.requests("CreateVpc")) == 1
    assert result["message"].startswith("CreateVpc: ")
    assert not set(result["message"]) & set("<\n")


def test_a_write_past_its_deadline_is_not_sent(run, server):
    assert verdict(run(CREATE | {"deadline": 1})) == ("refused", "unsent")
    assert not server.requests("CreateVpc")


def test_a_silent_server_times_out(run, server):
    server.script["GetCallerIdentity"] = [HANG] * 3
    result = run(CONNECT, timeout="200ms")
    assert result["outcome"] == "refused"
    assert server.url in result["message"]


def test_a_read_outlasts_throttling_and_a_server_error(run, server):
    server.script["GetUser"] = [error(400, "Throttling"), (503, PAGE), error(404, "NoSuchEntity")]
    result = run(READ)
    assert (result["outcome"], result["found"]["presence"]) == ("done", "absent")
    assert len(server.requests("GetUser")) == 3


@pytest.mark.parametrize("body", [PAGE, ""])
def test_a_proxys_404_is_no_absence(run, server, body):
    server.script["GetUser"] = [(404, body)]
    assert verdict(run(READ)) == ("refused", "invalid")


def test_a_huge_reply_is_refused(run, server):
    server.script["GetCallerIdentity"] = [(200, " " * (65 << 20))]
    assert "is too large" in run(CONNECT)["message"]


@pytest.mark.parametrize(
    ("settings", "scope"),
    [
        ({}, "us-east-1"),
        ({"AWS_REGION": "eu-west-1"}, "us-east-1"),
        ({"AWS_REGION": "us-gov-east-1"}, "us-gov-west-1"),
    ],
)
def test_iam_signs_for_its_partition(run, server, settings, scope):
    server.script["GetUser"] = [error(404, "NoSuchEntity")]
    run(READ, **settings)
    assert f"/{scope}/iam/" in server.requests("GetUser")[0]["Authorization"]


def test_the_account_is_asked_once_but_a_failure_is_not_kept(run, server):
    server.script["GetCallerIdentity"] = [error(403, "InvalidClientTokenId", "Bad token.")]
    refused, first, second = run([CONNECT] * 5, [CONNECT] * 5, [CONNECT])
    assert {result["message"] for result in refused} == {
        "GetCallerIdentity: InvalidClientTokenId: Bad token; check the AWS credentials"
    }
    assert {result["account"] for result in first + second} == {ACCOUNT}
    assert len(server.seen) == 2


@pytest.mark.parametrize(
    ("identity", "settings", "said"),
    [
        ({"account": "999999999999"}, {}, "use credentials for that account"),
        ({"config": "providerconfig.aws.upbound.io/x"}, {}, "unknown ProviderConfig"),
        ({}, {"AWS_ACCESS_KEY_ID": ""}, "no AWS credentials"),
    ],
)
def test_the_wrong_credentials_touch_nothing(run, server, identity, settings, said):
    tasks = [task | {"identity": task["identity"] | identity} for task in (READ, CREATE)]
    for result in run(tasks, **settings):
        assert verdict(result) == ("refused", "denied")
        assert said in result["message"]
    assert {action for action, _ in server.seen} <= {"GetCallerIdentity"}


def test_an_unreachable_cloud_gives_one_line(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        results = run([READ, CREATE], AWS_ENDPOINT_URL_IAM=url, AWS_ENDPOINT_URL_EC2=url)
        results.append(run(CONNECT, AWS_ENDPOINT_URL=url))
    assert {verdict(result) for result in results} == {("refused", "unsent")}
    [line] = {result["message"] for result in results}
    assert line.startswith(f"cannot reach {url}: ")


def serve_tls(server, folder, name):
    """Gives the server a self-signed certificate, and returns its file."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), "-addext", f"subjectAltName={name}", *files], check=True)
    server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(certificate, key)
    server.url = server.url.replace("http:", "https:")
    return str(certificate)


def test_tls_needs_a_trusted_certificate(run, server, tmp_path):
    bundle = serve_tls(server, tmp_path, "IP:127.0.0.1")
    assert "is not trusted" in run(CONNECT)["message"]
    assert "cannot be read" in run(CONNECT, AWS_CA_BUNDLE=str(tmp_path / "none"))["message"]
    assert not server.seen
    assert run(CONNECT, AWS_CA_BUNDLE=bundle)["account"] == ACCOUNT


def test_tls_needs_the_right_name(run, server, tmp_path):
    bundle = serve_tls(server, tmp_path, "DNS:other.invalid")
    assert verdict(run(CONNECT, AWS_CA_BUNDLE=bundle)) == ("refused", "unsent")
    assert not server.seen
