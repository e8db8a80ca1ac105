"""IAM's custom roles and service account keys. The accounts themselves are in server.py."""

import base64
import json
from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import require

FAILED = "FAILED_PRECONDITION"


def encoded(data):
    return base64.b64encode(data).decode()


class Iam(Api):
    NAME = "iam"
    COLLECTIONS: ClassVar = {
        "projects.roles": Collection("body.roleId", r"[\w.]{3,64}", wrapper="role"),
        "projects.serviceAccounts.keys": Collection(""),
    }

    def inventory(self):
        return [path for path, each in self.objects.items() if not each.get("deleted")]

    def roles_create(self, call):
        deleted = self.objects.get(f"{call.path}/{call.body['roleId']}", {}).get("deleted")
        require(not deleted, "There is a role with that role_id in a deleted state.", code=FAILED)
        return self.create(call)

    def roles_list(self, call):
        require(call.query.get("view") == "FULL", "This fake lists only with permissions")
        roles = [each for each in self.list(call).get("roles", []) if not each.get("deleted")]
        return {"roles": roles} if roles else {}

    def _live(self, call):
        role = self.find(call.path)
        require(not role.get("deleted"), "The role is already deleted.", code=FAILED)
        return role

    def roles_patch(self, call):
        self._live(call)
        return self.patch(call)

    def roles_delete(self, call):
        return self.store(call, call.path, self._live(call) | {"deleted": True})

    def roles_undelete(self, call):
        role = self.find(call.path)
        self.check_guards(role, call.body)
        require(role.get("deleted"), "The role is not deleted.", code=FAILED)
        return self.store(call, call.path, role | {"deleted": False})

    def _account(self, call):
        require(call.path.split("/")[3] in self.gcp.accounts, "Unknown service account", 404)

    def _add_key(self, call, **members):
        self._account(call)
        path = f"{call.path}/{next(self.serials):040x}"
        times = {
            "validAfterTime": "2020-01-01T00:00:00Z",
            "validBeforeTime": "9999-12-31T23:59:59Z",
        }
        self.objects[path] = {"name": path, "keyType": "USER_MANAGED"} | times | members
        return self.objects[path]

    def keys_create(self, call):
        key = self._add_key(call, keyAlgorithm=call.body.get("keyAlgorithm", "KEY_ALG_RSA_2048"))
        file = json.dumps({"type": "service_account", "private_key": f"PRIVATE-{key['name'][-8:]}"})
        is_binary = call.body.get("privateKeyType") == "TYPE_PKCS12_FILE"
        return key | {"privateKeyData": encoded(b"0\x82\x00\xff" if is_binary else file.encode())}

    def keys_upload(self, call):
        require(base64.b64decode(call.body["publicKeyData"], validate=True), "Not a certificate")
        return self._add_key(call, keyAlgorithm="KEY_ALG_RSA_2048", keyOrigin="USER_PROVIDED")

    def keys_list(self, call):
        self._account(call)
        require(call.query.get("keyTypes") == "USER_MANAGED", "This fake has no keys of Google's")
        return self.list(call)

    def keys_get(self, call):
        form = call.query.get("publicKeyType", "TYPE_NONE")
        public = {} if form == "TYPE_NONE" else {"publicKeyData": encoded(form.encode())}
        return self.find(call.path) | public
