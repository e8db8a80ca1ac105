"""The cases of GKE's clusters and node pools."""

from harness.gcp import PROJECT
from harness.kind_cases.common import Case
from harness.kind_cases.gcp_common import in_project, stored
from harness.kind_cases.gcp_compute import name_of, same

ZONE = "us-central1-a"
CLUSTERS = f"projects/{PROJECT}/locations/{ZONE}/clusters"


def in_cluster(gcp):
    cluster = {"name": gcp.unused("parent"), "initialNodeCount": 1, "ipAllocationPolicy": {}}
    gcp.request("POST", f"/v1/{CLUSTERS}", {"cluster": cluster})
    return in_project(gcp) | {"cluster": cluster["name"], "location": ZONE}


def look_at_cluster(gcp, it):
    found = stored("container", CLUSTERS + "/{_name}")(gcp, it)
    return [each | {"labels": each.get("resourceLabels", {})} for each in found]


def look_at_pool(gcp, it):
    path = f"{CLUSTERS}/{name_of(it.inputs['cluster'])}/nodePools/{it.inputs['_name']}"
    groups = gcp.services["compute"].objects
    return [
        pool | pool["config"] | groups[pool["instanceGroupUrls"][0].partition("/v1/")[2]]
        for pool in stored("container", path)(gcp, it)
    ]


GCP_CASES = {
    "container.Cluster": Case(
        in_project,
        lambda n: {
            "_name": f"main-{n}",
            "location": ZONE,
            "deletionProtection": False,
            "removeDefaultNodePool": True,
            "releaseChannel": {"channel": "REGULAR"},
        },
        look_at_cluster,
        [
            same(releaseChannel={"channel": "STABLE"}, verticalPodAutoscaling={"enabled": True}),
            ({"enableLegacyAbac": True}, {"legacyAbac": {"enabled": True}}),
        ],
    ),
    "container.NodePool": Case(
        in_cluster,
        lambda n: {"_name": f"pool-{n}", "nodeCount": 1, "nodeConfig": {"labels": {"tier": "a"}}},
        look_at_pool,
        [
            ({"nodeCount": 3}, {"targetSize": 3}),
            (
                {"nodeConfig": {"labels": {"tier": "b"}, "machineType": "e2-standard-4"}},
                {"labels": {"tier": "b"}, "machineType": "e2-standard-4"},
            ),
        ],
    ),
}
