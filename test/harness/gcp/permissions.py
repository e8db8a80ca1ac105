"""The permission that Google asks of each call, worked out without refold's rules."""

from fnmatch import fnmatchcase

from harness.life import Life

PREFIXES = {"cloudresourcemanager": "resourcemanager", "sql": "cloudsql"}
VERBS = {"insert": "create", "patch": "update"}
# By a pattern of the method's id. The first that fits counts, and None needs no permission.
EXCEPTIONS = {
    "artifactregistry.*.operations.get": None,
    "container.*.nodePools.[gl]*": "container.clusters.get",
    "container.*.nodePools.*": "container.clusters.update",
    "container.*.clusters.set*": "container.clusters.update",
    "dns.resourceRecordSets.create": "dns.changes.create",
    "iam.*.keys.upload": "iam.serviceAccountKeys.create",
    "iam.*.keys.*": "iam.serviceAccountKeys.{verb}",
    "secretmanager.*.addVersion": "secretmanager.versions.add",
    "servicenetworking.*.connections.list": "servicenetworking.services.get",
    "servicenetworking.*.deleteConnection": "servicenetworking.services.deleteConnection",
    "servicenetworking.*.connections.*": "servicenetworking.services.addPeering",
    "sql.operations.get": "cloudsql.instances.get",
}


def needed_by(method):
    api, *_, resource, verb = method.split(".")
    usual = f"{PREFIXES.get(api, api)}.{resource}.{{verb}}"
    name = next((name for like, name in EXCEPTIONS.items() if fnmatchcase(method, like)), usual)
    return name and name.format(verb=VERBS.get(verb, verb))


class LeastPrivilegedGcpLife(Life):
    """A life in which each command makes only the calls that `refold permissions` provides for."""

    def __init__(self, refold, site, kind):
        super().__init__(refold, site, kind)
        self.allowed = set()

    def printed(self, *flags):
        return set(self.refold.run("permissions", "--cloud", "gcp", *flags).stdout.split())

    def run(self, *args, status=0):
        if "-f" in args:
            self.allowed = self.printed("-f", args[args.index("-f") + 1])
        calls = self.site.builder.calls
        before = len(calls)
        writes = super().run(*args, status=status)
        needed = {needed_by(call.method["id"]) for call in calls[before:] if call.method}
        assert needed - {None} <= self.allowed, "refold permissions lacks some"
        return writes

    def hold_still(self):
        self.allowed = self.printed("--read-only")
        super().hold_still()
        self.allowed = self.printed()
