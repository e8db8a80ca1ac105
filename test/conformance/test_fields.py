"""The kinds against the facts in Crossplane's CRDs."""

import json
import re
import subprocess

import pytest
import yaml

from harness.tasks import KIND_PATHS, kind_file

KINDS = sorted(KIND_PATHS)
REFUSED = "refold does not support this field yet"
# A manifest with every field has values that can't go together, or that are no real ones.
TOLERATED = re.compile(f"{REFUSED}|one of|can't be given with|must end in .fifo")
SCALARS = {"string": "dGV4", "number": 1, "integer": 1, "boolean": True}
TEXTS = {
    "region": "us-east-1",
    ".*[cC]idr(s|Blocks?|Ipv[46]|Range)?": "10.0.0.0/16",
    ".*ternalIpv6(Prefix|Range)": "fd20::/48",
    ".*[pP]olicy": "{}",
    "eventPattern|input|pattern|routingRules": "{}",
    "ipProtocol": "tcp",
    "containerDefinitions": "[{}]",
    "refreshPeriod": "5m",
    "throughput": "125",
}


def upstream_versions(shared, kind):
    """(apiVersion, facts) of the cluster-scoped, namespaced and older CRDs."""
    file = kind_file(kind)
    groups = (file["group"], file["group"].replace(".upbound", ".m.upbound"))
    crds = [
        json.loads(path.read_text())
        for group in groups
        for path in (shared / "upstream").glob(f"**/fields/**/{group}_{file['kind']}.json")
    ]
    if not crds:
        pytest.skip(f"the conformance data has no CRD for {kind}")
    return [(f"{crd['group']}/{v}", facts) for crd in crds for v, facts in crd["versions"].items()]


def sample(node, name=""):
    if node["t"] == "object":
        return {key: sample(member, key) for key, member in node.get("f", {}).items()}
    if node["t"] == "array":
        return [sample(node["of"], name)]
    if node["t"] == "map":
        return {"key": sample(node["of"])}
    if "enum" in node:
        return node["enum"][0]
    texts = [text for pattern, text in TEXTS.items() if re.fullmatch(pattern, name)]
    return texts[0] if texts and node["t"] == "string" else SCALARS[node["t"]]


def problems(build, documents):
    text = yaml.safe_dump_all(documents)
    command = [build / "refold", "validate", "-f", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == (2 if done.stderr else 0)
    return done.stderr.splitlines()


@pytest.mark.sampled(20)
@pytest.mark.parametrize("kind", KINDS)
def test_each_field_is_supported_or_refused_by_name(build, shared, kind):
    for api_version, facts in upstream_versions(shared, kind):
        manifest = {
            "apiVersion": api_version,
            "kind": kind_file(kind)["kind"],
            "metadata": {"name": "sample"} | ({"namespace": "n"} if ".m." in api_version else {}),
            "spec": {"forProvider": sample(facts["forProvider"])},
        }
        assert [line for line in problems(build, [manifest]) if not TOLERATED.search(line)] == []


@pytest.mark.parametrize("kind", KINDS)
def test_no_field_is_invented(shared, kind):
    versions = upstream_versions(shared, kind)
    theirs = {name for _, facts in versions for name in facts["forProvider"]["f"]}
    file = kind_file(kind)
    ours = {name for name, field in file["fields"].items() if not field.get("internal")}
    assert (ours | set(file.get("unsupported", []))) - theirs == set()


@pytest.mark.parametrize("kind", KINDS)
def test_references_lead_to_the_same_kinds(shared, kind):
    fields = kind_file(kind)["fields"]
    for _, facts in upstream_versions(shared, kind):
        for theirs in facts.get("references", []):
            if theirs["field"] in fields and theirs.get("top", True):
                assert fields[theirs["field"]]["ref"]["to"] == theirs["to"]
