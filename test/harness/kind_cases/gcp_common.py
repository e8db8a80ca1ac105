"""What the cases of GCP's kinds share. Their `parents` and `look` functions are passed the fake."""

from harness.gcp import PROJECT
from harness.gcp_manifests import VIEWER
from harness.kind_cases.common import Case


def in_project(gcp):
    return {"project": PROJECT}


def stored(api, path):
    """`path` is a format string over the inputs and `id`, the external name."""

    def look(gcp, it):
        found = gcp.services[api].objects.get(
            path.format_map({"project": PROJECT, "id": it.id} | it.inputs)
        )
        return [found] if found else []

    return look


def grant(parents, holder):
    return Case(
        parents,
        lambda n: {"role": VIEWER, "member": f"user:ann{n}@example.com"},
        lambda gcp, it: [
            {"role": role}
            for role, member, _ in gcp.grants(holder)
            if member == it.inputs["member"]
        ],
        [({}, {"role": VIEWER})],
    )
