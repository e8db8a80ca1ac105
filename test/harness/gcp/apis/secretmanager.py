"""Secret Manager. Its replies have the project's number in their names."""

import base64
import re
from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import PROJECT, PROJECT_NUMBER, require


def numbered(path):
    return path.replace(f"projects/{PROJECT}/", f"projects/{PROJECT_NUMBER}/")


def locations(secret):
    replicas = secret["replication"].get("userManaged", {}).get("replicas", [])
    return sorted(each["location"] for each in replicas)


class SecretManager(Api):
    NAME = "secretmanager"
    COLLECTIONS: ClassVar = {
        "projects.secrets": Collection(
            "query.secretId", r"[-\w]{1,255}", required=("replication",), hidden=("ttl", "tags")
        ),
        "projects.secrets.versions": Collection("", in_parent=True, goes_with_parent=True),
    }

    def __init__(self, gcp):
        super().__init__(gcp)
        self.payloads = {}  # by version

    def inventory(self):
        return [path for path, each in self.objects.items() if each.get("state") != "DESTROYED"]

    def serve(self, call):
        call.path = re.sub(f"^projects/{PROJECT_NUMBER}/", f"projects/{PROJECT}/", call.path)
        return super().serve(call)

    def secrets_stored(self, path, new, old):
        new["name"] = numbered(path)
        require(len(new["replication"]) == 1, "Give one kind of replication")
        require(not old or locations(old) == locations(new), "Replication can't be changed")
        require(new.get("topics") or not new.get("rotation"), "Rotation needs a topic")
        for version in new.get("versionAliases", {}).values():
            require(f"{path}/versions/{version}" in self.objects, "No such version for the alias")
        if ttl := new.get("ttl"):
            new["expireTime"] = f"2031-01-01T00:00:00.{int(float(ttl[:-1])) % 1000:03}Z"

    def secrets_patch(self, call):
        if "ttl" in call.query["updateMask"].split(",") and not call.body.get("ttl"):
            call.query = call.query | {"updateMask": call.query["updateMask"] + ",expireTime"}
        return self.patch(call)

    def secrets_addVersion(self, call):
        self.find(call.path)
        payload = base64.b64decode(call.body["payload"]["data"], validate=True)
        require(0 < len(payload) <= 65536, "Invalid payload size")
        earlier = [each for each in self.payloads if each.startswith(f"{call.path}/")]
        path = f"{call.path}/versions/{len(earlier) + 1}"
        made = {"name": numbered(path), "state": "ENABLED", "createTime": "2020-01-01T00:00:00Z"}
        self.objects[path], self.payloads[path] = made, payload
        return made

    def versions_list(self, call):
        self.find(call.path.removesuffix("/versions"))
        return self.list(call)

    def _in_state(self, call, *states):
        version = self.find(call.path)
        message = f"Secret Version [{version['name']}] is in {version['state']} state."
        require(version["state"] in states, message, code="FAILED_PRECONDITION")
        return version

    def _move(self, call, **members):
        version = self._in_state(call, "ENABLED", "DISABLED")
        version.pop("scheduledDestroyTime", None)
        version |= members
        return version

    def versions_access(self, call):
        name = self._in_state(call, "ENABLED")["name"]
        data = base64.b64encode(self.payloads[call.path]).decode()
        return {"name": name, "payload": {"data": data}}

    def versions_enable(self, call):
        return self._move(call, state="ENABLED")

    def versions_disable(self, call):
        return self._move(call, state="DISABLED")

    def versions_destroy(self, call):
        if "versionDestroyTtl" in self.find(call.path.rsplit("/", 2)[0]):
            return self._move(call, state="DISABLED", scheduledDestroyTime="2031-01-01T00:00:00Z")
        return self._move(call, state="DESTROYED")
