"""BigQuery's datasets."""

from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import insist

BASIC_ROLES = {"dataOwner": "OWNER", "dataEditor": "WRITER", "dataViewer": "READER"}
DEFAULT_ACCESS = [
    {"role": role, "specialGroup": f"project{role.title()}s"} for role in BASIC_ROLES.values()
]


class BigQuery(Api):
    NAME = "bigquery"
    VERSION = "v2"
    PROTO = False
    COLLECTIONS: ClassVar = {
        "datasets": Collection(
            "body.datasetReference.datasetId",
            r"\w{1,1024}",
            defaults={"location": "US", "maxTimeTravelHours": "168", "access": DEFAULT_ACCESS},
            fixed={"location", "externalDatasetReference"},
        ),
        "tables": Collection("body.tableReference.tableId", in_parent=True, goes_with_parent=True),
    }

    def serve(self, call):
        if any("condition" in each for each in call.body.get("access", [])):
            insist(call.query.get("accessPolicyVersion") == "3", 400, "invalid", "Needs version 3")
        return super().serve(call)

    def datasets_stored(self, path, new, old):
        new["id"], new["creationTime"] = (
            path,
            (old or {}).get("creationTime", str(next(self.serials))),
        )
        new["location"] = (
            new["location"].lower() if "-" in new["location"] else new["location"].upper()
        )
        for name in ("defaultTableExpirationMs", "defaultPartitionExpirationMs"):
            insist(int(new.get(name, 3600000)) >= 3600000, 400, "invalid", f"{name} is too short")
        insist(new["access"], 400, "invalid", "A dataset must have an owner")
        for entry in new["access"]:
            if entry.get("iamMember", "").startswith("group:"):
                entry["groupByEmail"] = entry.pop("iamMember").removeprefix("group:")
            if role := BASIC_ROLES.get(entry.get("role", "").removeprefix("roles/bigquery.")):
                entry["role"] = role
            entry |= {name: entry[name].lower() for name in entry if name.endswith("ByEmail")}

    def datasets_delete(self, call):
        free = call.query.get("deleteContents") == "true" or not self.children(call.path)
        insist(free, 400, "resourceInUse", f"Dataset {call.item} is still in use")
        return self.delete(call)

    def datasets_list(self, call):
        names = [self.objects[path]["datasetReference"] for path in self.children(call.path)]
        datasets = {"datasets": [{"datasetReference": name} for name in names]} if names else {}
        return {"kind": "bigquery#datasetList", "etag": "e"} | datasets

    def tables_list(self, call):
        self.find(call.path.removesuffix("/tables"))
        names = [self.objects[path]["tableReference"] for path in self.children(call.path)]
        tables = {"tables": [{"tableReference": name} for name in names]} if names else {}
        return {"kind": "bigquery#tableList", "etag": "e", "totalItems": len(names)} | tables
