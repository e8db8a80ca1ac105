"""Service Usage. `objects` holds the enabled services."""

from typing import ClassVar

from harness.gcp.api import Api, Collection, page
from harness.gcp.protocol import PROJECT_NUMBER, require

DEPENDS_ON = {"container.googleapis.com": "compute.googleapis.com"}


class ServiceUsage(Api):
    NAME = "serviceusage"
    COLLECTIONS: ClassVar = {"services": Collection(), "operations": Collection()}

    def routes(self):
        """Its patterns fit any parent, and so would other APIs' paths."""
        return [route for route in super().routes() if "batch" not in route[1]["id"]]

    def services_get(self, call):
        _, project, _, service = call.path.split("/")
        self.gcp.known_project(project)
        require(service.endswith(".googleapis.com"), "Not found or permission denied", 403)
        return {
            "name": f"projects/{PROJECT_NUMBER}/services/{service}",
            "config": {"name": service},
            "state": "ENABLED" if call.path in self.objects else "DISABLED",
        }

    def services_list(self, call):
        require(call.query["filter"] == "state:ENABLED", "This fake lists only enabled services")
        return page(call, "services", list(self.objects.values()), "pageSize")

    def services_enable(self, call):
        self.objects[call.path] = self.services_get(call) | {"state": "ENABLED"}
        return {"service": self.objects[call.path]}

    def services_disable(self, call):
        parent, _, service = call.path.rpartition("/")
        failed = "FAILED_PRECONDITION"
        require(call.path in self.objects, f"{service} is not currently enabled", code=failed)
        users = {f"{parent}/{user}" for user, used in DEPENDS_ON.items() if used == service}
        users &= self.objects.keys()
        free = not users or call.body.get("disableDependentServices")
        require(free, f"The service {service} is depended on by {sorted(users)}", code=failed)
        for path in [*users, call.path]:
            del self.objects[path]
        return {"service": self.services_get(call)}
