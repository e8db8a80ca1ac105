"""Any of Google's APIs, served from its discovery document by Google's design conventions.

A subclass lists its collections, and may add these methods. RESOURCE is a collection's last name.

    RESOURCE_VERB(call)              replaces a method. It returns the object, never an operation
    RESOURCE_stored(path, new, old)  checks and completes `new`. `old` is None in a create
    RESOURCE_deleted(path)           runs before a delete, and may refuse it
"""

import base64
import copy
import itertools
import re
import uuid
from dataclasses import dataclass, field
from typing import ClassVar

from harness.gcp import discovery
from harness.gcp.operations import Operations
from harness.gcp.protocol import insist, require

CREATION_TIMES = ("createTime", "creationTimestamp", "creationTime")
GUARDS = ("etag", "fingerprint")


@dataclass
class Collection:
    id: str = "body.name"  # where a create names the object: "query.X" or "body.X.Y". "" generates
    pattern: str = r"[^/]+"  # of that name
    wrapper: str = ""  # the member of a create's body that holds the object
    defaults: dict = field(default_factory=dict)  # merged under each stored object, at any depth
    required: tuple = ()  # paths
    fixed: set | tuple = ()  # paths that no update can change
    hidden: tuple = ()  # members that are input only
    in_parent: bool = False  # the path's owner must exist
    goes_with_parent: bool = False  # otherwise it keeps its parent from being deleted


def at(value, path):
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def put(value, path, member):
    *above, last = path.split(".")
    for name in above:
        value = value.setdefault(name, {})
    value[last] = member


def patched(old, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    new = (old or {}) | {key: patched((old or {}).get(key), each) for key, each in patch.items()}
    return {key: each for key, each in new.items() if each is not None}


def labelled(resource, member="labels"):
    for key, value in resource.get(member, {}).items():
        valid = re.fullmatch(r"[a-z][-\w]{0,62}=[-\w]{0,63}", text := f"{key}={value}")
        require(valid and text.islower(), f"Invalid label {text}")
    return resource


def page(call, name, items, size):
    start = int(call.query.get("pageToken", 0))
    end = start + min(int(call.query.get(size, 100)), 100)
    reply = {name: items[start:end], "nextPageToken": items[end:] and str(end)}
    return {key: value for key, value in reply.items() if value}


def camel_case(path):
    return re.sub(r"_(\w)", lambda match: match[1].upper(), path)


class Api:
    NAME = ""  # of the discovery document
    VERSION = "v1"
    COLLECTIONS: ClassVar[dict] = {}  # by the resource's dotted path in the document
    PROTO = True  # replies omit zero values, errors have a `status`, and `name` is the whole path

    def __init__(self, gcp):
        self.gcp = gcp
        self.objects = {}  # by path, from "projects/" on
        self.operations = Operations(self)
        self.serials = itertools.count(1)
        self._replies = {}  # by requestId

    @property
    def document(self):
        return discovery.document(self.NAME, self.VERSION)

    def routes(self):
        for resource in self.COLLECTIONS:
            yield from discovery.routes(self.NAME, self.VERSION, resource)

    def inventory(self):
        """The paths of the objects that haven't been deleted."""
        return list(self.objects)

    def check(self, condition, status, reason, message, code=None):
        """Refuses in the API's style of error."""
        if self.PROTO:
            require(condition, message, status, code)
        insist(condition, status, reason, message)

    def serve(self, call):
        if request_id := call.query.get("requestId"):
            require(uuid.UUID(request_id).int, "The request ID must be a UUID other than zero")
            if request_id in self._replies:
                return self._replies[request_id]()
        own = getattr(self, f"{self._resource(call)}_{call.verb}", None)
        if not own and call.verb == "get" and self._returns_operation(call):
            return self.operations.poll(call)
        result = (own or getattr(self, call.verb))(call)
        if call.writes and self._returns_operation(call):
            operation = self.operations.start(call, result)
            self._replies[request_id] = lambda: self.operations.show(operation)
        else:
            self._replies[request_id] = lambda: result
        return self._replies[request_id]()

    def _returns_operation(self, call):
        return call.method.get("response", {}).get("$ref", "").endswith("Operation")

    def _resource(self, call):
        return call.method["id"].split(".")[-2]

    def _key(self, call):
        return next(k for k in self.COLLECTIONS if k.split(".")[-1] == self._resource(call))

    def _schema(self, call):
        """Of the collection's objects."""
        get = discovery.methods_of(self.document, self._key(call).split("."))["get"]
        return self.document["schemas"][get["response"]["$ref"]]

    def given(self, call, body=None):
        """The object in a request, as the server takes it."""
        body = call.body if body is None else body
        return discovery.accepted(body, self._schema(call), self.document["schemas"])

    def link(self, path):
        root = "https://www.googleapis.com/" + self.document["servicePath"]
        return f"{root}{path}" if self.document["servicePath"] else f"{root}{self.VERSION}/{path}"

    def find(self, path):
        self.check(path in self.objects, 404, "notFound", f"The resource '{path}' was not found")
        return self.objects[path]

    def children(self, path):
        return [each for each in self.objects if each.startswith(f"{path}/")]

    def store(self, call, path, new):
        """Completes the object, checks it against the one that it replaces, and keeps it."""
        collection, schema = self.COLLECTIONS[self._key(call)], self._schema(call)
        old, members = self.objects.get(path), schema["properties"]
        new = patched(copy.deepcopy(collection.defaults), copy.deepcopy(new))
        for name in collection.required:
            self.check(at(new, name), 400, "required", f"Required field '{name}' not specified")
        getattr(self, f"{self._resource(call)}_stored", lambda *_: None)(path, new, old)
        new = {name: each for name, each in labelled(new).items() if name not in collection.hidden}
        if self.PROTO:
            new = discovery.without_defaults(new, schema, self.document["schemas"])
        for name in collection.fixed if old else ():
            self.check(at(new, name) == at(old, name), 400, "invalid", f"{name} is immutable")
        stamp = base64.b64encode(b"%09d" % next(self.serials)).decode()
        self.objects[path] = new | {name: stamp for name in GUARDS if name in members}
        return self.objects[path]

    def _birthmarks(self, call, path):
        members, serial = self._schema(call)["properties"], next(self.serials)
        time = f"2030-01-01T00:00:00.{serial:06}Z"
        marks = dict.fromkeys(CREATION_TIMES, time) | {"selfLink": self.link(path)}
        marks |= {"id": str(10**15 + serial), "kind": members.get("kind", {}).get("default")}
        marks |= {"name": path if self.PROTO else path.rpartition("/")[2]}
        return {name: value for name, value in marks.items() if name in members and value}

    def create(self, call):
        collection = self.COLLECTIONS[self._key(call)]
        self.gcp.known_project(call.path.split("/")[1])
        if collection.in_parent:
            self.find(call.path.rpartition("/")[0])
        request = {"query": call.query, "body": call.body}
        name = at(request, collection.id) if collection.id else str(next(self.serials))
        self.check(re.fullmatch(collection.pattern, name or ""), 400, "invalid", f"Bad name {name}")
        path = f"{call.path}/{name}"
        taken = path in self.objects
        self.check(not taken, 409, "alreadyExists", f"The resource '{path}' already exists")
        body = call.body.get(collection.wrapper, {}) if collection.wrapper else call.body
        return self.store(call, path, self.given(call, body) | self._birthmarks(call, path))

    def insert(self, call):
        return self.create(call)

    def get(self, call):
        return self.find(call.path)

    def list(self, call):
        reply = self.document["schemas"][call.method["response"]["$ref"]]["properties"]
        lists = [name for name, each in reply.items() if "$ref" in each.get("items", {})]
        found = [v for k, v in self.objects.items() if k.rpartition("/")[0] == call.path]
        size = "pageSize" if "pageSize" in call.method["parameters"] else "maxResults"
        kind = {"kind": reply["kind"]["default"]} if "default" in reply.get("kind", {}) else {}
        return kind | page(call, "items" if "items" in lists else lists[0], found, size)

    def check_guards(self, old, body):
        for name in GUARDS:
            current = body.get(name) in (None, old.get(name))
            status = 409 if self.PROTO else 412
            self.check(current, status, "conditionNotMet", f"The {name} is stale", "ABORTED")

    def patch(self, call):
        old, given = self.find(call.path), self.given(call)
        self.check_guards(old, call.body)
        if "updateMask" not in call.method["parameters"]:
            return self.store(call, call.path, patched(old, given))
        require(call.query.get("updateMask"), "An update mask is required")
        new, fixed = copy.deepcopy(old), self.COLLECTIONS[self._key(call)].fixed
        for path in map(camel_case, call.query["updateMask"].split(",")):
            require(self._is_writable(call, path) and path not in fixed, f"Invalid mask: {path}")
            put(new, path, at(given, path))
        return self.store(call, call.path, new)

    def _is_writable(self, call, path):
        member = self._schema(call)
        for name in path.split("."):
            member = discovery.member_of(discovery.resolved(member, self.document["schemas"]), name)
            if not member or discovery.is_output_only(member):
                return False
        return True

    def update(self, call):
        old = self.find(call.path)
        self.check_guards(old, call.body)
        own = {name: old[name] for name in self._birthmarks(call, call.path)}
        return self.store(call, call.path, self.given(call) | own)

    def delete(self, call):
        self.find(call.path)
        getattr(self, f"{self._resource(call)}_deleted", lambda _: None)(call.path)
        going = [key.split(".")[-1] for key, c in self.COLLECTIONS.items() if c.goes_with_parent]
        for child in self.children(call.path):
            goes = child.removeprefix(call.path).split("/")[1] in going
            message = f"The resource '{call.path}' is in use by '{child}'"
            self.check(goes, 400, "containerNotEmpty", message, "FAILED_PRECONDITION")
        for path in [*self.children(call.path), call.path]:
            del self.objects[path]
            self.gcp.policies.pop(path, None)
        return {} if "response" in call.method else None

    def getIamPolicy(self, call):
        self.find(call.path)
        return self.gcp.get_policy_of(call.path, call)

    def setIamPolicy(self, call):
        self.find(call.path)
        return self.gcp.set_policy_of(call.path, call)
