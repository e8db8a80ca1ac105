"""The cases of a project's services, roles and keys, and of its DNS."""

from harness.gcp import PROJECT
from harness.kind_cases.common import Case
from harness.kind_cases.gcp_common import in_project, stored


def on_new_account(gcp):
    body = {"accountId": gcp.unused("holder")}
    account = gcp.request("POST", f"/v1/projects/{PROJECT}/serviceAccounts", body)
    return {"serviceAccountId": account["name"]}


def in_zone(gcp):
    zone = {"name": gcp.unused("parent"), "dnsName": "example.com.", "description": "a parent"}
    gcp.request("POST", f"/dns/v1/projects/{PROJECT}/managedZones", zone)
    return in_project(gcp) | {"managedZone": zone["name"]}


def live_role(gcp, it):
    roles = stored("iam", "projects/{project}/roles/{_name}")(gcp, it)
    return [role for role in roles if not role.get("deleted")]


GCP_CASES = {
    "cloudplatform.ProjectService": Case(
        in_project,
        lambda n: {"service": f"api{n}.googleapis.com", "disableOnDestroy": True},
        stored("serviceusage", "projects/{project}/services/{service}"),
    ),
    "cloudplatform.ProjectIAMCustomRole": Case(
        in_project,
        lambda n: {"_name": f"reader_{n}", "title": "Reader", "permissions": ["iam.roles.get"]},
        live_role,
        [
            ({"permissions": ["iam.roles.list"]}, {"includedPermissions": ["iam.roles.list"]}),
            ({"stage": "ALPHA", "description": "reads"}, {"stage": None, "description": "reads"}),
        ],
    ),
    "cloudplatform.ServiceAccountKey": Case(
        on_new_account,
        lambda n: {"keepers": {"turn": str(n)}},
        stored("iam", "{id}"),
        ids=lambda gcp, it: list(gcp.services["iam"].objects),
    ),
    "dns.ManagedZone": Case(
        in_project,
        lambda n: {"_name": f"zone-{n}", "dnsName": "example.com.", "description": "first"},
        stored("dns", "projects/{project}/managedZones/{_name}"),
        [({"description": "second"}, {"description": "second"})],
    ),
    "dns.RecordSet": Case(
        in_zone,
        lambda n: {"name": f"*.a{n}.example.com.", "type": "A", "ttl": 60, "rrdatas": ["10.0.0.1"]},
        stored("dns", "projects/{project}/managedZones/{managedZone}/rrsets/{name}/{type}"),
        [({"rrdatas": ["10.0.0.2"]}, {"rrdatas": ["10.0.0.2"], "ttl": 60})],
    ),
}
