"""The fake's HTTP server, with its sign-in, service accounts and IAM policies."""

import base64
import copy
import functools
import itertools
import json
import re
import threading
import time
from collections import Counter
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from harness.gcp.api import Api
from harness.gcp.apis import api_classes
from harness.gcp.discovery import check_value, routes
from harness.gcp.protocol import (
    NOT_FOUND_PAGE,
    PROJECT,
    PROJECT_NUMBER,
    Call,
    ReplyError,
    refusal,
    require,
)

TOKEN = "ya29.given-token"
TOKEN_URI = "https://oauth2.googleapis.com/token"
USER = {"client_id": "id.apps", "client_secret": "s3cret+&", "refresh_token": "1//refresh"}
# A service, then the path of a resource in its discovery document.
RESOURCES = (
    ("iam", "projects", "serviceAccounts"),
    ("cloudresourcemanager", "projects"),
    ("pubsub", "projects", "topics"),
    ("pubsub", "projects", "subscriptions"),
    ("storage", "buckets"),
    ("storage", "objects"),
)


@functools.cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def key_file():
    pem = private_key().private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {
        "type": "service_account",
        "project_id": PROJECT,
        "private_key_id": "k1",
        "private_key": pem.decode(),
        "client_email": f"refold@{PROJECT}.iam.gserviceaccount.com",
        "token_uri": TOKEN_URI,
    }


def multipart(headers, data):
    """An upload's metadata and its bytes."""
    kind, _, boundary = headers["Content-Type"].partition("; boundary=")
    require(kind == "multipart/related", "Not multipart")
    before, *parts, end = (b"\r\n" + data).split(b"\r\n--" + boundary.encode())
    require(not before and len(parts) == 2 and end.strip() == b"--", "Bad multipart body")
    return [part.partition(b"\r\n\r\n")[2] for part in parts]


class Gcp:
    def __init__(self):
        self.accounts = {}  # by e-mail address
        self.policies = {}  # by project id or e-mail address
        self.services = {api.NAME: api(self) for api in api_classes()}  # by their documents' names
        self.resources = RESOURCES  # those that are served without an Api
        self._names = Counter()
        self.calls: list[Call] = []
        self.tokens = {TOKEN}
        self.token_life = 3599
        # Run around each API call. They may raise ReplyError.
        self.before: Callable[[Call], object] = lambda _: None
        self.after: Callable[[Call], object] = lambda _: None
        self._serials = itertools.count(10**20)
        self._lock = threading.RLock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.gcp = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        self.put_policy(PROJECT, [])
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def calls_to(self, verb):
        return [call for call in self.calls if call.verb == verb]

    @property
    def writes(self):
        return [call for call in self.calls if call.writes]

    def put_policy(self, holder, bindings):
        etag = base64.b64encode(str(next(self._serials)).encode()).decode()
        self.policies[holder] = {"etag": etag, "bindings": copy.deepcopy(bindings)}

    def grants(self, holder=PROJECT):
        """(role, member, the condition's title), sorted."""
        return sorted(
            (each["role"], member, each.get("condition", {}).get("title", ""))
            for each in self.policies.get(holder, {}).get("bindings", [])
            for member in each["members"]
        )

    def unused(self, name):
        """The name, and from the second time on with a number."""
        self._names[name] += 1
        return name if self._names[name] == 1 else f"{name}{self._names[name]}"

    def request(self, verb, url, body=None):
        """A call by hand, which no hook or record sees. Its operation ends at once."""
        headers = {"Content-Type": "application/json"}
        data = json.dumps(body or {}).encode()
        with self._lock:
            call, schemas, owner = self._route(verb, urlsplit(url), headers, data)
            reply = self._act(call, schemas, owner)
            for operation in owner.operations.running() if isinstance(owner, Api) else ():
                operation.polls_left *= operation.call is not call
            return copy.deepcopy(reply)

    def answer(self, verb, url, headers, data):
        if url.path == "/token" or url.path.startswith("/computeMetadata/"):
            return self._sign_in(url.path, headers, dict(parse_qsl(data.decode())))
        return self._serve(*self._route(verb, url, headers, data))

    def _routes(self, path):
        for service, *names in self.resources:
            owner = self.services.get(service)
            for route in routes(service, "v1", ".".join(names)):
                yield *route, None if isinstance(owner, Api) else owner
        # With one host for all, only an operation's name tells whose it is.
        apis = [each for each in self.services.values() if isinstance(each, Api)]
        for api in sorted(apis, key=lambda api: f"/operation-{api.NAME}-" not in path):
            yield from ((*route, api) for route in api.routes())

    def _route(self, verb, url, headers, data):
        media, path = None, url.path
        if path.startswith("/upload/"):
            path, (data, media) = path.removeprefix("/upload"), multipart(headers, data)
        path = path if path.startswith(("/storage/", "/dns/")) else unquote(path)
        for pattern, method, schemas, owner in self._routes(path):
            if method["httpMethod"] == verb and (match := pattern.fullmatch(path)):
                parts, query = match.groups() or [""], dict(parse_qsl(url.query))
                name, body = method["id"].split(".")[-1], json.loads(data or "{}")
                call = Call(name, parts[0], query, body, dict(headers), method=method, media=media)
                call.pairs = parse_qsl(url.query)
                call.item = unquote(parts[-1])
                call.path = re.sub(r"^.*?/(?=projects/)|:[a-zA-Z]+$", "", unquote(path), count=1)
                call.path = call.path.removesuffix(f":{name}")
                return call, schemas, owner
        raise ReplyError(404, NOT_FOUND_PAGE)

    def _serve(self, call, schemas, owner):
        with self._lock:
            self.calls.append(call)
            headers = {name.lower(): value for name, value in call.headers.items()}
            token = headers.get("authorization", "").removeprefix("Bearer ")
            require(token in self.tokens, "Request had invalid authentication credentials.", 401)
            known = {"alt", "uploadType", *call.method.get("parameters", ())}
            require(set(call.query) <= known, "Unknown query parameter")
            if call.body:
                require("request" in call.method, "This method takes no body")
                is_json = headers.get("content-type") == "application/json"
                require(is_json or call.media is not None, "Not JSON")
                check_value(call.body, call.method["request"], schemas)
            self.before(call)
            reply = self._act(call, schemas, owner)
            call.status = 200
            self.after(call)
            return copy.deepcopy(reply)

    def _act(self, call, schemas, owner):
        if isinstance(owner, Api):
            reply = owner.serve(call)
        else:
            resource = call.method["id"].split(".")[-2] if owner else ""
            name = f"{resource}_{call.verb.replace('IamPolicy', '_policy')}"
            reply = getattr(owner or self, name)(call)
        if "response" in call.method and not isinstance(reply, bytes):
            check_value(reply, call.method["response"], schemas)
        return reply

    def _sign_in(self, path, headers, form):
        if path != "/token":
            if headers.get("Metadata-Flavor") != "Google":
                raise ReplyError(403, "Missing Metadata-Flavor:Google header.")
            if path == "/computeMetadata/v1/project/project-id":
                return PROJECT
            if path != "/computeMetadata/v1/instance/service-accounts/default/token":
                raise ReplyError(404, NOT_FOUND_PAGE)
        elif form.get("grant_type") == "urn:ietf:params:oauth:grant-type:jwt-bearer":
            self._check_assertion(form["assertion"])
        elif form != {"grant_type": "refresh_token", **USER}:
            text = f"Token {form.get('refresh_token')} has been expired or revoked."
            raise ReplyError(400, {"error": "invalid_grant", "error_description": text})
        token = f"ya29.{next(self._serials)}"
        self.tokens.add(token)
        self.calls.append(Call("token", path, {}, form, dict(headers), 200))
        return {"access_token": token, "expires_in": self.token_life, "token_type": "Bearer"}

    def _check_assertion(self, assertion):
        form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        public = private_key().public_key().public_bytes(*form)
        try:
            claims = jwt.decode(assertion, {"k1": public}, audience=TOKEN_URI)
        except ValueError as error:
            reply = {"error": "invalid_grant", "error_description": str(error)}
            raise ReplyError(400, reply) from error
        require(claims["iss"] == key_file()["client_email"], "Unknown account")
        require(claims["exp"] - claims["iat"] <= 3600 and claims["exp"] > time.time(), "Bad times")
        require(claims["scope"].endswith("/auth/cloud-platform"), "Bad scope")

    def known_project(self, name):
        project = name.removeprefix("projects/")
        require(project in self.policies, "The caller does not have permission", 403)
        return project

    def _get(self, call):
        if "/" not in call.target:
            project = self.known_project(call.target)
            return {"name": "Example", "projectId": project, "projectNumber": PROJECT_NUMBER}
        _, project, _, email = call.target.split("/")
        account = self.accounts.get(email)
        require(account or project != "-", "Permission denied (or it may not exist).", 403)
        found = account and project in ("-", account["projectId"])
        require(found, "Unknown service account", 404)
        return account

    def _list(self, call):
        project, start = self.known_project(call.target), int(call.query.get("pageToken", 0))
        end = start + min(int(call.query.get("pageSize", 20)), 100)
        accounts = [each for each in self.accounts.values() if each["projectId"] == project]
        page = {"accounts": accounts[start:end], "nextPageToken": accounts[end:] and str(end)}
        return {name: value for name, value in page.items() if value}

    def _create(self, call):
        project, name = self.known_project(call.target), call.body["accountId"]
        require(re.fullmatch(r"[a-z][-a-z0-9]{4,28}[a-z0-9]", name), f"Invalid account ID {name}")
        email = f"{name}@{'.'.join(reversed(project.split(':')))}.iam.gserviceaccount.com"
        require(email not in self.accounts, f"Service account {name} already exists.", 409)
        given = call.body.get("serviceAccount", {})
        require(set(given) <= {"displayName", "description"}, "Only two fields can be set")
        self.accounts[email] = {key: value for key, value in given.items() if value} | {
            "name": f"projects/{project}/serviceAccounts/{email}",
            "projectId": project,
            "email": email,
            "uniqueId": str(next(self._serials)),
            "oauth2ClientId": str(next(self._serials)),
            "etag": "MDEwMjE5MjA=",
        }
        self.put_policy(email, [])
        return self.accounts[email]

    def _patch(self, call):
        account, mask = self._get(call), call.body.get("updateMask", "").split(",")
        require(set(mask) <= {"displayName", "description"}, "Invalid update mask")
        for name in mask:
            account.pop(name, None)
            if value := call.body["serviceAccount"].get(name):
                account[name] = value
        return {name: account[name] for name in ("name", *mask) if name in account}

    def _disable(self, call):
        self._get(call)["disabled"] = True
        return {}

    def _enable(self, call):
        self._get(call).pop("disabled", None)
        return {}

    def _delete(self, call):
        email = self._get(call)["email"]
        del self.accounts[email], self.policies[email]
        return {}

    def _holder(self, call):
        if call.target.startswith("b/"):
            return call.target
        return self._get(call)["email"] if "/" in call.target else self.known_project(call.target)

    def _show(self, holder, version):
        policy = copy.deepcopy(self.policies[holder]) | {"version": 1}
        for binding in policy["bindings"]:
            if "condition" in binding and version == 3:
                policy["version"] = 3
            elif binding.pop("condition", None):
                binding["role"] += "_withcond_2b17cc25d2cd9e2c54d8"
        return {name: value for name, value in policy.items() if value}

    def _get_policy(self, call):
        return self.get_policy_of(self._holder(call), call)

    def _set_policy(self, call):
        return self.set_policy_of(self._holder(call), call)

    def get_policy_of(self, holder, call):
        self.policies.setdefault(holder, {"etag": "ACAB", "bindings": []})
        in_body = call.body.get("options", {}).get("requestedPolicyVersion", 1)
        version = int(call.query.get("options.requestedPolicyVersion", in_body))
        return self._show(holder, version)

    def set_policy_of(self, holder, call):
        self.policies.setdefault(holder, {"etag": "ACAB", "bindings": []})
        policy = call.body["policy"]
        old, bindings = self.policies[holder], copy.deepcopy(policy.get("bindings", []))
        require("etag" in policy, "Google would overwrite blindly; this fake refuses")
        if policy["etag"] != old["etag"]:
            raise refusal(409, f"There were concurrent policy changes: {old['etag']}", "ABORTED")
        conditional = any("condition" in each for each in bindings + old["bindings"])
        require(policy.get("version") == 3 or not conditional, "Conditions need version 3")
        known = {member for each in old["bindings"] for member in each["members"]}
        for binding in bindings:
            require(binding.get("members"), "A binding must have members")
            require(
                re.fullmatch(r"(projects/[^/]+/)?roles/[\w.]+", binding["role"]),
                "Role is not supported",
            )
            binding["members"] = [m if m in known else self._admit(m) for m in binding["members"]]
        self.put_policy(holder, bindings)
        return self._show(holder, policy.get("version"))

    def _admit(self, member):
        """Google respells a new member's address."""
        if member in ("allUsers", "allAuthenticatedUsers"):
            return member
        kind, _, address = member.partition(":")
        require(kind in ("user", "group", "domain", "serviceAccount"), f"Invalid member {member}")
        if address.endswith(".iam.gserviceaccount.com"):
            require(address.lower() in self.accounts, f"Service account {address} does not exist.")
        return f"{kind}:{address.lower()}"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Killed clients reset their connections. Other errors are answered with a 400."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            body = self.server.gcp.answer(self.command, urlsplit(self.path), self.headers, data)
            status, body = (204, "") if body is None else (200, body)
        except ReplyError as reply:
            status, body = reply.status, reply.body
        except (LookupError, AttributeError, TypeError, ValueError) as error:
            status, body = 400, refusal(400, repr(error)).body
        if not status:
            self.close_connection = True
            return
        text = isinstance(body, str)
        data = (body if text else json.dumps(body, indent=2)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if text else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
