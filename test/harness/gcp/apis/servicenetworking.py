"""Private connections from a VPC network to a service."""

from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import PROJECT, PROJECT_NUMBER, require


class ServiceNetworking(Api):
    """Its objects are under their network's path and their service."""

    NAME = "servicenetworking"
    COLLECTIONS: ClassVar = {"services.connections": Collection(), "operations": Collection()}

    def _path(self, call, network):
        require(network.startswith(f"projects/{PROJECT_NUMBER}/"), "Give the project's number")
        network = network.replace(PROJECT_NUMBER, PROJECT)
        return f"{network}/{call.target.split('/')[1]}"

    def _store(self, call, path):
        network, _, service = path.rpartition("/")
        compute, ranges = self.gcp.services["compute"], call.body.get("reservedPeeringRanges")
        require(ranges, "A connection needs an allocated range")
        for name in ranges:
            found = compute.objects.get(f"projects/{PROJECT}/global/addresses/{name}", {})
            is_there = found.get("network") == compute.link(network)
            require(is_there, f"Allocated IP range '{name}' not found in network")
        own = {"peering": service.replace(".", "-"), "service": f"services/{service}"}
        compute.objects[network]["peerings"] = [{"name": own["peering"], "state": "ACTIVE"}]
        self.objects[path] = call.body | own
        return self.objects[path]

    def connections_list(self, call):
        found = self.objects.get(self._path(call, call.query["network"]))
        return {"connections": [found]} if found else {}

    def connections_create(self, call):
        path = self._path(call, call.body["network"])
        had = self.objects.get(path, call.body)["reservedPeeringRanges"]
        same = had == call.body["reservedPeeringRanges"]
        require(same, "Cannot modify allocated ranges in CreateConnection", 400)
        return self._store(call, path)

    def connections_patch(self, call):
        path = self._path(call, call.body["network"])
        require(call.query["updateMask"] == "reservedPeeringRanges", "Invalid mask")
        lost = set(self.find(path)["reservedPeeringRanges"]) - set(
            call.body["reservedPeeringRanges"]
        )
        require(not lost or call.query.get("force") == "true", "Removing a range needs force")
        return self._store(call, path)

    def connections_deleteConnection(self, call):
        path = self._path(call, call.body["consumerNetwork"])
        require(call.target.endswith(f"/{self.find(path)['peering']}"), "Unknown peering")
        network = path.rpartition("/")[0]
        for each in self.gcp.services["sqladmin"].objects.values():
            used = each.get("settings", {}).get("ipConfiguration", {}).get("privateNetwork")
            message = "Producer services are still using this connection"
            require(used != network, message, 400, "FAILED_PRECONDITION")
        del self.objects[path], self.gcp.services["compute"].objects[network]["peerings"]
        return {}
