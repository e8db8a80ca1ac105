"""Cloud DNS."""

import ipaddress
import shlex
from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import insist

SERVERS = [f"ns-cloud-a{n}.googledomains.com." for n in (1, 2)]
NETWORKS = "https://www.googleapis.com/compute/v1/projects/"


def valid(condition, message):
    insist(condition, 400, "invalid", message)


def respelled(type_, datum):
    if type_ == "TXT":
        return " ".join(f'"{text}"' for text in shlex.split(datum))
    return str(ipaddress.ip_address(datum)) if type_ in ("A", "AAAA") else datum.lower()


class Dns(Api):
    NAME = "dns"
    PROTO = False
    COLLECTIONS: ClassVar = {
        "managedZones": Collection(
            pattern=r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?",
            defaults={"visibility": "public", "nameServers": SERVERS, "cloudLoggingConfig": {}},
            required=("dnsName", "description"),
            fixed={"dnsName", "visibility", "nameServers"},
        ),
        "resourceRecordSets": Collection(goes_with_parent=True),
        "changes": Collection(),
    }

    def managedZones_stored(self, path, new, old):
        valid(new["dnsName"].endswith("."), "Invalid value for dnsName")
        private = {"privateVisibilityConfig", "forwardingConfig", "peeringConfig"} & new.keys()
        valid(new["visibility"] == "private" or not private, "Only for private zones")
        networks = new.get("privateVisibilityConfig", {}).get("networks", [])
        if "peeringConfig" in new:
            networks = [*networks, new["peeringConfig"]["targetNetwork"]]
        valid(all(each["networkUrl"].startswith(NETWORKS) for each in networks), "Invalid network")
        if "forwardingConfig" in new:
            valid(new["forwardingConfig"].get("targetNameServers"), "A target is required")
        for type_, data in () if old else (("NS", SERVERS), ("SOA", [f"{SERVERS[0]} 1 2 3 4 5"])):
            records = {"name": new["dnsName"], "type": type_, "ttl": 21600, "rrdatas": data}
            self.objects[f"{path}/rrsets/{new['dnsName']}/{type_}"] = records

    def managedZones_update(self, call):
        valid(call.body.get("id") == self.find(call.path)["id"], "The id is required")
        return self.update(call)

    def _is_apex(self, path):
        zone, _, rest = path.partition("/rrsets/")
        return rest in [f"{self.find(zone)['dnsName']}/{type_}" for type_ in ("NS", "SOA")]

    def managedZones_delete(self, call):
        self.find(call.path)
        empty = all(map(self._is_apex, self.children(call.path)))
        insist(empty, 400, "containerNotEmpty", "It cannot be deleted because it is not empty")
        for path in [*self.children(call.path), call.path]:
            del self.objects[path]

    def _checked(self, zone, records):
        name, type_ = records["name"], records["type"]
        valid(f".{name}".endswith("." + self.find(zone)["dnsName"]), f"{name} is not in the zone")
        policy = records.get("routingPolicy", {})
        valid(bool(records.get("rrdatas")) != bool(policy), "Give rrdatas or a routing policy")
        valid(len(policy.keys() & {"geo", "wrr", "primaryBackup"}) == bool(policy), "One policy")
        data = [respelled(type_, each) for each in records.get("rrdatas", [])]
        return f"{zone}/rrsets/{name}/{type_}", records | {"rrdatas": data[::-1]}

    def resourceRecordSets_create(self, call):
        path, records = self._checked(call.path.removesuffix("/rrsets"), call.body)
        insist(path not in self.objects, 409, "alreadyExists", "The resource already exists")
        types = {each.rpartition("/")[2] for each in self.children(path.rpartition("/")[0])}
        alone = not types or "CNAME" not in {*types, records["type"]}
        insist(alone, 400, "cnameResourceRecordSetConflict", "A CNAME must be alone")
        self.objects[path] = records
        return records

    def resourceRecordSets_list(self, call):
        self.find(call.path.removesuffix("/rrsets"))
        return {"rrsets": [self.objects[path] for path in self.children(call.path)]}

    def resourceRecordSets_delete(self, call):
        self.find(call.path)
        valid(not self._is_apex(call.path), "The zone must have exactly one such set at its apex")
        del self.objects[call.path]
        return {}

    def changes_create(self, call):
        zone = call.path.removesuffix("/changes")
        [old], [new] = call.body["deletions"], call.body["additions"]
        path, records = self._checked(zone, new)
        insist(self.find(path) == old, 412, "conditionNotMet", "Precondition not met")
        self.objects[path] = records
        return {"id": str(next(self.serials)), "status": "pending"}
