"""Cloud SQL's instances, databases and users."""

from typing import ClassVar

from harness.gcp.api import Api, Collection, at, labelled, patched
from harness.gcp.apis.compute import without_empty

SETTINGS = {
    "activationPolicy": "ALWAYS",
    "availabilityType": "ZONAL",
    "connectorEnforcement": "NOT_REQUIRED",
    "dataDiskSizeGb": "10",
    "dataDiskType": "PD_SSD",
    "edition": "ENTERPRISE",
    "storageAutoResize": True,
    "storageAutoResizeLimit": "0",
    "ipConfiguration": {"ipv4Enabled": True},
    "backupConfiguration": {"enabled": False, "startTime": "03:00"},
}
ADMINISTRATORS = {
    "MYSQL": ("root", "%"),
    "POSTGRES": ("postgres", ""),
    "SQLSERVER": ("sqlserver", ""),
}


class Sql(Api):
    """A user is under its instance's path, as users/NAME@HOST."""

    NAME = "sqladmin"
    PROTO = False
    COLLECTIONS: ClassVar = {
        "instances": Collection(
            pattern=r"[a-z][-a-z0-9]*",
            defaults={"state": "RUNNABLE", "settings": SETTINGS},
            required=("region", "databaseVersion", "settings.tier"),
            fixed=("region", "settings.collation"),
            hidden=("rootPassword", "replicaConfiguration"),
        ),
        "databases": Collection(defaults={"charset": "UTF8"}, goes_with_parent=True),
        "users": Collection(goes_with_parent=True),
        "operations": Collection(),
    }

    def invalid(self, condition, message):
        self.check(condition, 400, "invalid", f"Invalid request: {message}.")

    def serve(self, call):
        if self._resource(call) != "operations" and call.path.count("/") >= 3:
            self._admit(call, "/".join(call.path.split("/")[:4]))
        return super().serve(call)

    def _admit(self, call, path):
        instance = self.objects.get(path)
        if call.path == path:
            self.check(instance, 404, "instanceDoesNotExist", "The instance does not exist.")
        else:
            self.check(instance, 403, "notAuthorized", "The client is not authorized.")
            runs = instance["settings"]["activationPolicy"] == "ALWAYS"
            self.check(runs, 400, "invalid", "Invalid request since instance is not running.")
        running = self.operations.running(path) if call.writes else []
        for operation in running:  # time passes
            operation.polls_left -= 1
        message = "Operation failed because another operation was already in progress."
        self.check(not running, 409, "operationInProgress", message)

    def store(self, call, path, new):
        return super().store(call, path, without_empty(new))

    def instances_insert(self, call):
        instance = self.create(call)
        name, host = ADMINISTRATORS[instance["databaseVersion"].split("_")[0]]
        user = {"name": name, "host": host, "password": call.body.get("rootPassword")}
        self.objects[f"{call.path}/{instance['name']}/users/{name}@{host}"] = without_empty(user)
        return instance

    def instances_stored(self, path, new, old):
        settings, project = labelled(new["settings"], "userLabels"), path.split("/")[1]
        settings["settingsVersion"] = str(next(self.serials))
        size, was = (int(at(each, "settings.dataDiskSizeGb") or 0) for each in (new, old))
        self.invalid(size >= was, "The disk size cannot decrease")
        for period in settings.get("denyMaintenancePeriods", []):
            for end in ("startDate", "endDate"):
                period[end] = "-".join(str(int(n)) for n in f"0-{period[end]}".split("-")[-3:])
        standby = at(new, "replicationCluster.failoverDrReplicaName")
        if standby and ":" not in standby:
            new["replicationCluster"]["failoverDrReplicaName"] = f"{project}:{standby}"
        addresses = {"PRIMARY": "203.0.113.9"} if settings["ipConfiguration"]["ipv4Enabled"] else {}
        if network := settings["ipConfiguration"].get("privateNetwork"):
            connections = self.gcp.services["servicenetworking"].objects
            connected = f"{network}/servicenetworking.googleapis.com" in connections
            self.invalid(connected, "Incorrect Service Networking config: NETWORK_NOT_PEERED")
            addresses["PRIVATE"] = "10.9.0.3"
        new["ipAddresses"] = [{"type": k, "ipAddress": v} for k, v in addresses.items()]
        new["connectionName"] = f"{project}:{new['region']}:{new['name']}"
        new["serverCaCert"] = {"cert": "a certificate", "commonName": "Server CA"}
        if not old and "masterInstanceName" in new:
            self.find(f"projects/{project}/instances/{new['masterInstanceName']}")
            new["masterInstanceName"] = f"{project}:{new['masterInstanceName']}"

    def instances_patch(self, call):
        old, given = self.find(call.path), dict(call.body.get("settings", {}))
        version = given.pop("settingsVersion", None)
        current = version in (None, old["settings"]["settingsVersion"])
        self.check(current, 412, "staleData", "The settings have changed meanwhile.")
        alone = not call.body.keys() & {"databaseVersion", "maintenanceVersion"}
        self.invalid(alone or len(call.body) == 1, "An upgrade can't go with other changes")
        self.invalid("collation" not in given, "The collation can't be in an update")
        stopped = old["settings"]["activationPolicy"] == "NEVER"
        self.invalid(not stopped or set(given) == {"activationPolicy"}, "The instance is stopped")
        return self.patch(call)

    def instances_deleted(self, path):
        protected = self.objects[path]["settings"].get("deletionProtectionEnabled")
        self.invalid(not protected, "The instance is protected")

    def _user_path(self, call, name, host):
        is_mysql = self.find(call.path.removesuffix("/users"))["databaseVersion"].startswith(
            "MYSQL"
        )
        name = name.partition("@")[0] if is_mysql else name
        return f"{call.path}/{name}@{host or '%' if is_mysql else ''}"

    def users_list(self, call):
        hidden = {"password": None, "databaseRoles": None}
        users = [patched(user, hidden) for user in self.list(call).get("items", [])]
        return without_empty({"kind": "sql#usersList", "items": users})

    def users_insert(self, call):
        """As on MySQL, it succeeds for a user who exists."""
        path = self._user_path(call, call.body["name"], call.body.get("host"))
        name, _, host = path.rpartition("/")[2].rpartition("@")
        user = self.given(call) | {"name": name, "host": host}
        user["type"] = None if user.get("type") == "BUILT_IN" else user.get("type")
        self.objects[path] = without_empty(user)

    def users_update(self, call):
        path = self._user_path(call, call.query["name"], call.query.get("host"))
        user = self.find(path)
        kept = [] if call.query.get("revokeExistingRoles") else user.get("databaseRoles", [])
        roles = kept + [value for name, value in call.pairs if name == "databaseRoles"]
        changes = {"name": user["name"], "databaseRoles": roles}
        self.objects[path] = without_empty(user | self.given(call) | changes)

    def users_delete(self, call):
        path = self._user_path(call, call.query["name"], call.query.get("host"))
        self.find(path)
        del self.objects[path]
