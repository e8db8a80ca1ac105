"""The cases of Compute Engine's networking, and of connections to services."""

from harness.gcp import PROJECT
from harness.kind_cases.common import Case
from harness.kind_cases.gcp_common import in_project, stored

REGION = "us-central1"
GLOBAL = f"projects/{PROJECT}/global"
REGIONAL = f"projects/{PROJECT}/regions/{REGION}"
SERVICE = "servicenetworking.googleapis.com"


def make(gcp, collection, **body):
    """Gives the new object's path."""
    name = gcp.unused("parent")
    gcp.request("POST", f"/compute/v1/{collection}", body | {"name": name})
    return f"{collection}/{name}"


def name_of(path):
    return path.rpartition("/")[2]


def network(gcp):
    return make(gcp, f"{GLOBAL}/networks", autoCreateSubnetworks=False)


def subnetwork(gcp, parent=None):
    parent = parent or network(gcp)
    return make(gcp, f"{REGIONAL}/subnetworks", network=parent, ipCidrRange="10.8.0.0/20")


def peering_range(gcp, parent):
    fields = {"addressType": "INTERNAL", "purpose": "VPC_PEERING", "prefixLength": 16}
    return name_of(make(gcp, f"{GLOBAL}/addresses", network=parent, **fields))


def in_region(gcp):
    return in_project(gcp) | {"region": REGION}


def in_network(gcp):
    return in_project(gcp) | {"network": name_of(network(gcp))}


def in_network_and_region(gcp):
    return in_network(gcp) | {"region": REGION}


def on_router(gcp):
    router = make(gcp, f"{REGIONAL}/routers", network=network(gcp))
    return in_region(gcp) | {"router": name_of(router)}


def with_ranges(gcp):
    parent = network(gcp)
    return {"network": parent, "reservedPeeringRanges": [peering_range(gcp, parent)]}


def look_at_nat(gcp, it):
    router = gcp.services["compute"].objects[f"{REGIONAL}/routers/{it.inputs['router']}"]
    return [nat for nat in router.get("nats", []) if nat["name"] == it.inputs["_name"]]


def look_at_connection(gcp, it):
    path = f"{GLOBAL}/networks/{name_of(it.inputs['network'])}/{SERVICE}"
    return stored("servicenetworking", path)(gcp, it)


def same(**members):
    """An edit of fields that the API names as the manifest does."""
    return members, members


def ranges(**blocks):
    listed = [{"rangeName": name, "ipCidrRange": block} for name, block in blocks.items()]
    return {"secondaryIpRange": listed}, {"secondaryIpRanges": listed}


GCP_CASES = {
    "compute.Network": Case(
        in_project,
        lambda n: {"_name": f"core-{n}", "autoCreateSubnetworks": False, "mtu": 1500},
        stored("compute", GLOBAL + "/networks/{_name}"),
        [
            same(mtu=8896, enableUlaInternalIpv6=True),
            ({"routingMode": "GLOBAL"}, {"routingConfig": {"routingMode": "GLOBAL"}}),
            same(networkFirewallPolicyEnforcementOrder="BEFORE_CLASSIC_FIREWALL"),
        ],
    ),
    "compute.Subnetwork": Case(
        in_network_and_region,
        lambda n: (
            {"_name": f"nodes-{n}", "ipCidrRange": f"10.{n}.0.0/24"} | ranges(a="10.64.0.0/16")[0]
        ),
        stored("compute", REGIONAL + "/subnetworks/{_name}"),
        [
            same(privateIpGoogleAccess=True, allowSubnetCidrRoutesOverlap=True),
            ranges(b="10.65.0.0/16"),
            ({"logConfig": {"flowSampling": 1}}, {}),
            ({"logConfig": None}, {"logConfig": {"enable": False}}),
        ],
    ),
    "compute.Firewall": Case(
        in_network,
        lambda n: {
            "_name": f"web-{n}",
            "allow": [{"protocol": "tcp", "ports": ["80", "443"]}],
            "sourceRanges": ["10.0.0.0/8"],
        },
        stored("compute", GLOBAL + "/firewalls/{_name}"),
        [
            same(sourceRanges=["10.1.0.0/16"], priority=0, targetTags=["web"]),
            ({"allow": [{"protocol": "tcp"}]}, {"allowed": [{"IPProtocol": "tcp"}]}),
        ],
    ),
    "compute.Address": Case(
        in_region,
        lambda n: {"_name": f"egress-{n}", "description": "for NAT"},
        stored("compute", REGIONAL + "/addresses/{_name}"),
    ),
    "compute.GlobalAddress": Case(
        in_project,
        lambda n: {"_name": f"front-{n}", "description": "for the site"},
        stored("compute", GLOBAL + "/addresses/{_name}"),
    ),
    "compute.Router": Case(
        in_network_and_region,
        lambda n: {"_name": f"edge-{n}", "description": "a"},
        stored("compute", REGIONAL + "/routers/{_name}"),
        [same(description="b")],
    ),
    "compute.RouterNAT": Case(
        on_router,
        lambda n: {
            "_name": f"nat-{n}",
            "natIpAllocateOption": "AUTO_ONLY",
            "sourceSubnetworkIpRangesToNat": "ALL_SUBNETWORKS_ALL_IP_RANGES",
            "udpIdleTimeoutSec": 40,
        },
        look_at_nat,
        [same(udpIdleTimeoutSec=50, logConfig={"enable": True, "filter": "ERRORS_ONLY"})],
    ),
    "servicenetworking.Connection": Case(
        with_ranges, lambda n: {"service": SERVICE}, look_at_connection
    ),
}
