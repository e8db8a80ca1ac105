"""Compute Engine's networks, and the instance groups of GKE's node pools."""

import ipaddress
import json
import re
from typing import ClassVar

from harness.gcp.api import Api, Collection, patched

LABEL = r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?"
LINKS = {"network", "subnetwork", "natIps", "drainNatIps", "sourceNatActiveIps"}
LINKS |= {"sourceNatDrainIps", "sourceNatActiveRanges", "sourceNatDrainRanges"}
FLOW_LOGS = {"aggregationInterval": "INTERVAL_5_SEC", "flowSampling": 0.5}
FLOW_LOGS |= {"metadata": "EXCLUDE_ALL_METADATA"}
ADDRESS = Collection(
    pattern=LABEL,
    defaults={"addressType": "EXTERNAL", "networkTier": "PREMIUM", "status": "RESERVED"},
)


def without_empty(value):
    if isinstance(value, list):
        return [without_empty(each) for each in value]
    if isinstance(value, dict):
        return {k: without_empty(v) for k, v in value.items() if v not in (None, [], "")}
    return value


class Compute(Api):
    NAME = "compute"
    PROTO = False
    COLLECTIONS: ClassVar = {
        "networks": Collection(
            pattern=LABEL,
            defaults={
                "routingConfig": {"routingMode": "REGIONAL"},
                "networkFirewallPolicyEnforcementOrder": "AFTER_CLASSIC_FIREWALL",
            },
            fixed=("autoCreateSubnetworks", "description"),
            hidden=("params",),
        ),
        "subnetworks": Collection(
            pattern=LABEL,
            defaults={"purpose": "PRIVATE", "stackType": "IPV4_ONLY"},
            required=("network",),
            fixed=("network", "description"),
            hidden=("params",),
        ),
        "firewalls": Collection(
            pattern=LABEL,
            defaults={"direction": "INGRESS", "priority": 1000, "logConfig": {"enable": False}},
            fixed=("network", "direction"),
            hidden=("params",),
        ),
        "routers": Collection(
            pattern=LABEL, required=("network",), fixed=("network",), hidden=("params",)
        ),
        "addresses": ADDRESS,
        "globalAddresses": ADDRESS,
        "routes": Collection(),
        "instanceGroupManagers": Collection(),
        "globalOperations": Collection(),
        "regionOperations": Collection(),
    }

    def invalid(self, condition, message):
        self.check(condition, 400, "invalid", message)

    def resolve(self, link):
        """The URL of an object that exists. A bare name is no link."""
        self.invalid(path := re.search(r"projects/.+/.+", link), f"The URL '{link}' is malformed")
        self.find(path[0])
        return self.link(path[0])

    def _with_urls(self, value, is_link=False):
        if isinstance(value, list):
            return [self._with_urls(each, is_link) for each in value]
        if not isinstance(value, dict):
            return self.resolve(value) if is_link else value
        links = LINKS | ({"name"} if is_link else set()) | {"subnetworks", "nat64Subnetworks"}
        return {name: self._with_urls(each, name in links) for name, each in value.items()}

    def store(self, call, path, new):
        stored = super().store(call, path, self._with_urls(without_empty(new)))
        if "labelFingerprint" in self._schema(call)["properties"]:
            stored["labelFingerprint"] = f"{next(self.serials):012}"
        return stored

    def _page_kind(self, call):
        kind = self.document["schemas"][call.method["response"]["$ref"]]["properties"]["kind"]
        return {"kind": kind["default"], "id": call.path, "selfLink": self.link(call.path)}

    def list(self, call):
        return super().list(call) | self._page_kind(call)

    def patch(self, call):
        running = [each for each in self.operations.running() if each.call.path == call.path]
        for operation in running:  # time passes
            operation.polls_left -= 1
        self.check(not running, 400, "resourceNotReady", f"The resource '{call.path}' is not ready")
        return super().patch(call)

    def delete(self, call):
        self.find(call.path)
        for service in self.gcp.services.values():
            for path, each in service.objects.items():
                is_other = path != call.path and "/routes/default-route-" not in path
                used = is_other and f'{call.path}"' in json.dumps(each, default=str)
                message = f"The resource '{call.path}' is already being used by '{path}'"
                self.check(not used, 400, "resourceInUseByAnotherResource", message)
        return super().delete(call)

    def _list_operations(self, call):
        name, sign, value = re.fullmatch(r'(\w+) (!?=) "?([-\w]+)"?', call.query["filter"]).groups()
        items, place = [], call.path.removesuffix("operations")
        for operation in self.operations.all.values():
            token = {"clientOperationId": operation.call.query.get("requestId")}
            shown = self.operations.show(operation) | without_empty(token)
            if operation.call.path.startswith(place) and (shown.get(name) == value) == (
                sign == "="
            ):
                items.append(shown)
                operation.polls_left -= 1  # time passes
        return self._page_kind(call) | without_empty({"items": items})

    globalOperations_list = regionOperations_list = _list_operations

    def _default_route(self, network):
        return network.replace("/networks/", "/routes/default-route-")

    def networks_insert(self, call):
        self.invalid("autoCreateSubnetworks" in call.body, "Legacy networks are deprecated")
        network = self.create(call)
        route = self._default_route(f"{call.path}/{network['name']}")
        self.objects[route] = {
            "name": route.rpartition("/")[2],
            "network": network["selfLink"],
            "destRange": "0.0.0.0/0",
        }
        return network

    def networks_patch(self, call):
        self.invalid("mtu" not in call.body or len(call.body) == 1, "The MTU must be changed alone")
        return self.patch(call)

    def networks_deleted(self, path):
        self.objects.pop(self._default_route(path), None)

    def subnetworks_stored(self, path, new, old):
        logs = new.get("logConfig", {})
        new["logConfig"] = FLOW_LOGS | logs if logs.get("enable") else {"enable": False}
        had, has = (
            {(each["rangeName"], each.get("ipCidrRange")) for each in ranges}
            for ranges in ((each or {}).get("secondaryIpRanges", []) for each in (old, new))
        )
        self.invalid(had <= has or has <= had, "Cannot add and remove secondary IP ranges at once")

    def subnetworks_patch(self, call):
        self.invalid("fingerprint" in call.body, "Required field 'fingerprint' not specified")
        changed = call.body.keys() - {"fingerprint", "ipv6AccessType", "ipCollection"}
        self.invalid(len(changed) <= 1, "Only one field can be modified in a request")
        self.invalid(not changed & {"ipCidrRange", "privateIpGoogleAccess"}, "It can't be patched")
        return self.patch(call)

    def _set(self, call):
        path = call.path.rpartition("/")[0]
        return self.store(call, path, self.find(path) | call.body)

    subnetworks_setPrivateIpGoogleAccess = _set

    def subnetworks_expandIpCidrRange(self, call):
        old = self.find(call.path.rpartition("/")[0])
        was, wanted = (ipaddress.ip_network(each["ipCidrRange"]) for each in (old, call.body))
        self.invalid(was != wanted and was.subnet_of(wanted), "The new range must be a superset")
        return self._set(call)

    def firewalls_stored(self, path, new, old):
        self.invalid(("allowed" in new) != ("denied" in new), "Give one of allowed and denied")
        if new["direction"] == "EGRESS":
            new.setdefault("destinationRanges", ["0.0.0.0/0"])
        elif not new.keys() & {"sourceTags", "sourceServiceAccounts"}:
            new.setdefault("sourceRanges", ["0.0.0.0/0"])

    def routers_stored(self, path, new, old):
        for key in new.get("md5AuthenticationKeys", []):
            key.pop("key", None)
        if "bgp" in new:
            new["bgp"] = patched({"advertiseMode": "DEFAULT", "keepaliveInterval": 20}, new["bgp"])
        for nat in new.get("nats", []):
            self.invalid("sourceSubnetworkIpRangesToNat" in nat, "A NAT needs its sources")
            manual = nat.get("natIpAllocateOption") == "MANUAL_ONLY"
            self.invalid(manual == ("natIps" in nat), "Addresses go with MANUAL_ONLY")
            nat.setdefault("endpointTypes", ["ENDPOINT_TYPE_VM"])

    def addresses_insert(self, call):
        call.body.pop("labels", None)
        call.body.setdefault("address", f"203.0.113.{next(self.serials) % 250}")
        return self.create(call)

    def addresses_setLabels(self, call):
        old = self.find(call.path.rpartition("/")[0])
        current = call.body.get("labelFingerprint") == old["labelFingerprint"]
        self.check(current, 412, "conditionNotMet", "Labels fingerprint either invalid or stale")
        return self._set(call)

    globalAddresses_insert = addresses_insert
    globalAddresses_setLabels = addresses_setLabels
