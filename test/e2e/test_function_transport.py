"""Calls to composition functions, against gRPC's own Python server and Crossplane's protos."""

import base64
import json
import socket
import struct
import subprocess
import threading
from pathlib import Path

import pytest

from harness.certificates import certify, tls_folder
from harness.compositions import composition, instance, xrd
from harness.functions import StatusError, passing_on
from harness.manifests import manifest
from harness.ports import HOST
from harness.real_functions import real_function
from harness.waiting import wait_until

VALUES = {
    "null": None,
    "zeros": [0, "", False, [], {}, None],
    "text": "naïve ☃",
    "": {"nested": [[1.5, -2e300], {"yes": True}]},
}
RESOURCE = {
    "resource": VALUES,
    "connectionDetails": {"binary": base64.b64encode(b"\0\xff").decode(), "empty": ""},
    "ready": "READY_FALSE",
}
STATE = {"composite": RESOURCE, "resources": {"a": RESOURCE, "bare": {}}}
REQUEST = {
    "meta": {"tag": "t", "capabilities": ["CAPABILITY_CAPABILITIES", "CAPABILITY_CONDITIONS"]},
    "observed": STATE,
    "desired": {"composite": {"resource": {}}},
    "input": {"kind": "Input"},
    "context": VALUES,
    "extraResources": {"old": {"items": [RESOURCE]}},
    "credentials": {"db": {"credentialData": {"data": {"password": "c2VjcmV0"}}}},
    "requiredResources": {"found": {"items": [RESOURCE, {}]}, "none": {}},
    "requiredSchemas": {"s": {"openapiV3": {"type": "object"}}},
}
RESPONSE = {
    "meta": {"tag": "t", "ttl": "1.500s"},
    "desired": STATE,
    "results": [
        {
            "severity": "SEVERITY_WARNING",
            "message": "m",
            "reason": "r",
            "target": "TARGET_COMPOSITE",
        }
    ],
    "context": VALUES,
    "requirements": {
        "extraResources": {"old": {"apiVersion": "v1", "kind": "K", "matchName": "n"}},
        "resources": {
            "some": {"matchLabels": {"labels": {"a": "b", "c": ""}}, "namespace": "ns"},
            "all": {"matchLabels": {}},
        },
        "schemas": {"s": {"apiVersion": "v1", "kind": "K"}},
    },
    "conditions": [
        {
            "type": "Up",
            "status": "STATUS_CONDITION_FALSE",
            "reason": "r",
            "message": "m",
            "target": "TARGET_COMPOSITE_AND_CLAIM",
        }
    ],
    "output": {"a": 1},
}


class Client:
    """One process of test/tools/function_calls.c, which knows the function "fn"."""

    def __init__(self, build, address, **options):
        options = {"addresses": {"fn": address}, "timeout": 60_000} | options
        self.process = subprocess.Popen(
            [build / "tools/function_calls", json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def call_all(self, requests, name="fn"):
        calls = [{"name": name, "request": request} for request in requests]
        print(json.dumps(calls), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def call(self, request=None, name="fn"):
        return self.call_all([request or {}], name)[0]


@pytest.fixture
def client(build):
    made = []

    def make(address, **options):
        made.append(Client(build, address, **options))
        return made[-1]

    yield make
    for each in made:
        each.process.communicate()
        assert each.process.returncode == 0


def tagged(tag, size=0):
    return {"meta": {"tag": str(tag)}, "context": {"padding": "x" * size}}


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_every_field_arrives_as_crossplanes_protos_read_it(functions, client, version):
    server = functions("fn", lambda _: RESPONSE, version=version)
    assert client(server.address).call(REQUEST) == {"response": RESPONSE}
    assert server.calls == [REQUEST]


def test_calls_share_one_connection_and_overlap(functions, client):
    together = threading.Barrier(4)

    def answer(request):
        together.wait(60)
        return passing_on(request)

    server = functions("fn", answer)
    calling = client(server.address.replace("127.0.0.1", "localhost"))
    requests = [tagged(n, size=n * 3000) for n in range(40)]
    for _ in range(2):
        assert [reply["response"] for reply in calling.call_all(requests)] == requests
    assert len(set(server.peers)) == 1


def test_a_connection_is_made_again_after_a_failure(functions, client):
    server = functions("fn")
    calling = client(server.address)
    assert "response" in calling.call()
    server.stop()
    server.start()
    assert "response" in calling.call(), "a restart between two calls costs neither"
    server.stop()
    assert calling.call() == {
        "error": f"function fn at {server.address}: cannot connect: Connection refused; "
        "start it, or correct --function",
        "lasts": False,
    }
    server.start()
    assert "response" in calling.call()


def test_plan_lets_go_of_a_function_that_stops_while_it_reads(refold, functions, proxy):
    """A socket that its peer has closed stays readable, so the loop would spin on it."""
    desired = {"resources": {"ada": {"resource": manifest("iam.User", "ada")}}}
    server = functions("fn", lambda request: passing_on(request, desired=desired))
    half_closed = f":{int(server.address.split(':')[1]):04X} 08 "
    closed = []

    def restart():
        server.stop()
        server.start()
        sockets = Path("/proc/net/tcp")
        closed.append(wait_until(lambda: half_closed not in sockets.read_text(), "the close"))

    made = composition("XThing")
    del made["spec"]["resources"]
    step = {"step": "only", "functionRef": {"name": "fn"}}
    made["spec"] |= {"mode": "Pipeline", "pipeline": [step]}
    given = "\n---\n".join(map(json.dumps, [xrd("XThing"), made, instance("XThing", "one")]))
    proxy.when("GetUser").hold_request(restart)
    assert "create User/ada" in refold.run("plan", "-f", "-", *server.flags, stdin=given).stdout
    assert closed


def test_a_call_ends_at_its_deadline_and_its_connection_is_not_trusted_again(functions, client):
    release = threading.Event()
    server = functions("fn", lambda _: release.wait(60) and {})
    calling = client(server.address, timeout=2000)
    reply = calling.call()
    release.set()
    assert "no answer in time" in reply["error"]
    assert not reply["lasts"]
    assert calling.call() == {"response": {}}
    assert len(set(server.peers)) == 2


@pytest.mark.parametrize(
    ("status", "words", "lasts"),
    [
        ("UNAVAILABLE", "it failed with UNAVAILABLE: 100% naïve text;", False),
        ("UNKNOWN", "it failed with UNKNOWN: ", False),
        ("INVALID_ARGUMENT", "it failed with INVALID_ARGUMENT: ", True),
        ("UNIMPLEMENTED", "it is not a composition function", True),
    ],
)
def test_a_status_says_whether_another_try_may_work(functions, client, status, words, lasts):
    def answer(_):
        raise StatusError(status, "100% naïve\ntext")

    server = functions("fn", answer)
    reply = client(server.address).call()
    assert words in reply["error"]
    assert reply["lasts"] == lasts
    assert len(server.calls) == 1


def test_an_error_too_long_for_a_header_is_not_blamed_on_the_address(functions, client):
    def answer(_):
        raise StatusError("INTERNAL", "x" * 70_000)

    server = functions("fn", answer)
    calling = client(server.address)
    assert "an error message over 64 KiB does; see its log" in calling.call()["error"]
    server.answer = passing_on
    assert "response" in calling.call()


def test_a_name_without_an_address_gets_a_reply(functions, client):
    reply = client(functions("fn").address).call(name="other")
    assert "pass --function other=HOST:PORT" in reply["error"]
    assert reply["lasts"]


def test_messages_are_limited_to_four_mebibytes(functions, client):
    server = functions("fn")
    calling = client(server.address)
    fits, too_large = tagged(1, size=(4 << 20) - 100), tagged(2, size=4 << 20)
    assert calling.call(fits) == {"response": fits}
    assert "the request is over the limit of 4 MiB" in calling.call(too_large)["error"]
    server.answer = lambda request: too_large if request["meta"]["tag"] == "2" else {}
    refused, other = calling.call_all([tagged(2), tagged(3)])
    assert "its response is over the limit of 4 MiB" in refused["error"]
    assert refused["lasts"]
    assert other == {"response": {}}
    assert len(set(server.peers)) == 1


def field(number, body):
    """A length-delimited field of protobuf."""
    size, length = len(body), b""
    while size > 127:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + length + bytes([size]) + body


def context_with(value):
    return field(4, field(1, field(1, b"key") + field(2, value)))


def nested_lists(depth):
    value = b""
    for _ in range(depth):
        value = field(6, field(1, value))
    return context_with(value)


def test_a_response_that_refold_cannot_hold_is_refused(functions, client):
    cases = [
        (nested_lists(64), "nests more than 64 deep"),
        (nested_lists(20_000), "nests more than 64 deep"),
        (context_with(field(3, b"cut\0short")), "a NUL or invalid UTF-8"),
        (context_with(field(3, b"\xff")), "a NUL or invalid UTF-8"),
        (context_with(b"\x11" + struct.pack("<d", float("nan"))), "infinite or NaN"),
        (context_with(b"") * 2, "sets context twice"),
        (field(4, field(1, field(1, b"key")) * 2), "the same key twice"),
        (context_with(b"")[:-1], "is not a RunFunctionResponse"),
    ]
    server = functions("fn", lambda request: cases[int(request["meta"]["tag"])][0])
    calling = client(server.address)
    replies = calling.call_all(map(tagged, range(len(cases))))
    for reply, (_, words) in zip(replies, cases, strict=True):
        assert words in reply["error"]
        assert reply["lasts"]
    server.answer = lambda _: nested_lists(63)
    assert json.dumps(calling.call()["response"]).count("[") == 63


def test_what_a_newer_function_adds_is_no_error(functions, client):
    server = functions("fn", lambda _: field(15, b"new") + field(3, b"\x08\x09"))
    assert client(server.address).call() == {"response": {"results": [{"severity": 9}]}}


def test_a_server_of_another_protocol_is_named_as_such(client):
    with socket.create_server((HOST, 0)) as listener:

        def refuse():
            with listener.accept()[0] as peer:
                peer.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
                while peer.recv(4096):
                    pass

        threading.Thread(target=refuse, daemon=True).start()
        reply = client(f"{HOST}:{listener.getsockname()[1]}").call()
    assert "it doesn't speak HTTP/2" in reply["error"]


@pytest.fixture(scope="module")
def authorities(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(name) for name in ("ours", "strangers")]
    for folder in folders:
        certify(folder, "ca")
    return folders


@pytest.mark.parametrize(("host", "names"), [(HOST, f"IP:{HOST}"), ("localhost", "DNS:localhost")])
def test_mutual_tls(functions, client, authorities, tmp_path, host, names):
    ours, _ = authorities
    folder = tls_folder(tmp_path / "server", ours, ours, names)
    server = functions("fn", tls=folder, version="v1beta1")
    own = str(tls_folder(tmp_path / "client", ours, ours))
    requests = [tagged(n, size=10**n) for n in range(7)]
    replies = client(server.address.replace(HOST, host), tls=own).call_all(requests)
    assert [reply["response"] for reply in replies] == requests
    assert len(set(server.peers)) == 1

    unnamed = server.address.replace(HOST, "localhost" if host == HOST else HOST)
    assert "mismatch" in client(unnamed, tls=own).call()["error"]
    assert "pass --function-tls" in client(server.address).call()["error"]
    assert len(server.calls) == len(requests)


def test_each_side_must_trust_the_other_and_renewed_files_are_read(
    functions, client, authorities, tmp_path
):
    ours, strangers = authorities
    server = functions("fn", tls=tls_folder(tmp_path / "server", ours, ours, f"IP:{HOST}"))
    own = tls_folder(tmp_path / "client", ours, strangers)
    calling = client(server.address, tls=str(own))
    assert "its certificate is refused" in calling.call()["error"]
    tls_folder(own, strangers, ours)
    assert "trusts the tls.crt" in calling.call()["error"]
    assert server.calls == []
    tls_folder(own, ours, ours)
    assert "response" in calling.call()

    cleartext = functions("fn")
    assert "serves TLS" in client(cleartext.address, tls=str(own)).call()["error"]
    assert cleartext.calls == []


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--function fn", 'with both a name and an address, not "fn"'),
        ("--function Fn=localhost:9443", "NAME of lower-case letters"),
        ("--function =localhost:9443", "NAME=HOST:PORT"),
        ("--function fn=localhost", "a host and a port"),
        ("--function fn=localhost:94430", "NAME=HOST:PORT"),
        ("--function fn=http://localhost:9443", "no scheme"),
        ("--function fn=fn.invalid:9443", "would get secrets in clear"),
        ("--function fn=fn.invalid:9443 --function-insecure", None),
        ("--function a=[::1]:9443,b=localhost:9443", None),
        ("--function-tls absent", "cannot use absent/ca.crt: No such file"),
    ],
)
def test_the_flags_are_checked_before_anything_is_made(refold, flags, complaint):
    """No Composition exists, so nothing is called or looked up."""
    words = ("worker", "--once", *flags.split())
    stderr = refold.run(*words, status=2 if complaint else 0).stderr
    assert (complaint or "") in stderr
    assert Path(refold.log).exists() == (not complaint)


def test_calls_that_were_never_sent_end_at_their_deadline(client, authorities, tmp_path):
    ours, _ = authorities
    own = str(tls_folder(tmp_path / "client", ours, ours))
    with socket.create_server((HOST, 0)) as silent:
        calling = client(f"{HOST}:{silent.getsockname()[1]}", tls=own, timeout=100)
        for reply in calling.call_all([{}] * 3):
            assert "no connection was made in time" in reply["error"]


def test_grpcs_go_server_takes_many_calls_and_survives_doctor(refold, client):
    template = "apiVersion: v1\nkind: K\nmetadata: {annotations: {%s: child}}\nspec: {size: %d}"
    annotation = "gotemplating.fn.crossplane.io/composition-resource-name"
    composite = {"resource": {"apiVersion": "example.org/v1", "kind": "XThing"}}
    requests = [
        {
            "observed": {"composite": composite},
            "input": {
                "apiVersion": "gotemplating.fn.crossplane.io/v1beta1",
                "kind": "GoTemplate",
                "source": "Inline",
                "inline": {"template": template % (annotation, n)},
            },
        }
        for n in range(1000)
    ]
    with real_function("go-templating") as address:
        assert f"fn answers at {address}" in refold.run("doctor", f"--function=fn={address}").stdout
        replies = client(address).call_all(requests)
    children = [reply["response"]["desired"]["resources"]["child"] for reply in replies]
    assert [child["resource"]["spec"]["size"] for child in children] == list(range(1000))
