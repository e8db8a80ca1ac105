"""The cases of Cloud SQL's instances, databases and users."""

from harness.gcp import PROJECT
from harness.kind_cases.common import Case
from harness.kind_cases.gcp_common import in_project, stored
from harness.kind_cases.gcp_compute import REGION, in_region, same

INSTANCES = f"projects/{PROJECT}/instances"
TIER = {"tier": "db-f1-micro"}


def in_instance(gcp):
    name = gcp.unused("parent")
    body = {"name": name, "region": REGION, "databaseVersion": "MYSQL_8_0", "settings": TIER}
    gcp.request("POST", f"/v1/{INSTANCES}", body)
    return in_project(gcp) | {"instance": name}


def look_at_instance(gcp, it):
    found = stored("sqladmin", INSTANCES + "/{_name}")(gcp, it)
    return [each | each["settings"] for each in found]


def look_at_user(gcp, it):
    user = f"{it.inputs['_name'].partition('@')[0]}@{it.inputs.get('host', '%')}"
    return stored("sqladmin", INSTANCES + "/{instance}/users/" + user)(gcp, it)


GCP_CASES = {
    "sql.DatabaseInstance": Case(
        in_region,
        lambda n: {
            "_name": f"orders-{n}",
            "databaseVersion": "MYSQL_8_0",
            "deletionProtection": False,
            "settings": TIER | {"userLabels": {"team": "a"}},
        },
        look_at_instance,
        [
            (
                {"settings": {"tier": "db-g1-small", "diskSize": 20, "userLabels": {"tier": "b"}}},
                {"tier": "db-g1-small", "dataDiskSizeGb": "20"},
            ),
            same(databaseVersion="MYSQL_8_4"),
        ],
    ),
    "sql.Database": Case(
        in_instance,
        lambda n: {"_name": f"shop{n}", "charset": "utf8", "collation": "utf8_general_ci"},
        stored("sqladmin", INSTANCES + "/{instance}/databases/{_name}"),
        [same(charset="utf8mb4", collation="utf8mb4_bin")],
    ),
    "sql.User": Case(
        in_instance,
        lambda n: {"_name": f"app{n}", "passwordSecretRef": "first-password"},
        look_at_user,
        [
            ({"passwordSecretRef": "second-password"}, {"password": "second-password"}),
            same(databaseRoles=["reader", "writer"]),
            same(passwordPolicy={"allowedFailedAttempts": 5, "enableFailedAttemptsCheck": True}),
        ],
    ),
}
